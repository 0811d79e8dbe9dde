// The program that scripts/demo profiles: it trains a small neural network to tell two classes of
// points apart. One function does far more work than it needs to, and the profile shows which.
// Each episode is a section, its stages are phases, and a stopwatch times it for the log.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "callprof.h"

enum { SAMPLES = 8192, FEATURES = 32, HIDDEN = 64, BATCH_SIZE = 32 };
enum { EPOCHS = 2, EPISODES = 4, BATCHES_PER_EPISODE = 256 };
static const double LEARNING_RATE = 0.01;

struct sample {
    double features[FEATURES];
    double label;
};

struct scaling {
    double mean[FEATURES], deviation[FEATURES];
};

struct network {
    double hidden_weights[HIDDEN][FEATURES];
    double output_weights[HIDDEN];
};

// What the network computed for one sample.
struct activations {
    double hidden[HIDDEN];
    double probability;
};

static struct sample data_set[SAMPLES];

// The class depends on whether the first two features have the same sign, which no line separates.
static void generate_data(void) {
    for (struct sample *sample = data_set; sample < data_set + SAMPLES; sample++) {
        for (int f = 0; f < FEATURES; f++) sample->features[f] = (drand48() - 0.5) * (f + 1);
        sample->label = sample->features[0] * sample->features[1] > 0;
    }
}

static void randomize_weights(struct network *network) {
    for (int h = 0; h < HIDDEN; h++) {
        for (int f = 0; f < FEATURES; f++) network->hidden_weights[h][f] = (drand48() - 0.5) / 4;
        network->output_weights[h] = (drand48() - 0.5) / 4;
    }
}

static struct scaling measure_features(void) {
    struct scaling scaling;
    for (int f = 0; f < FEATURES; f++) {
        double sum = 0;
        double squares = 0;
        for (int s = 0; s < SAMPLES; s++) {
            sum += data_set[s].features[f];
            squares += data_set[s].features[f] * data_set[s].features[f];
        }
        scaling.mean[f] = sum / SAMPLES;
        scaling.deviation[f] = sqrt(squares / SAMPLES - scaling.mean[f] * scaling.mean[f]);
    }
    return scaling;
}

static struct sample scaled(struct sample sample, const struct scaling *scaling) {
    for (int f = 0; f < FEATURES; f++) {
        sample.features[f] = (sample.features[f] - scaling->mean[f]) / scaling->deviation[f];
    }
    return sample;
}

static void load_batch(struct sample batch[BATCH_SIZE]) {
    CALLPROF_TIMED;
    struct scaling scaling = measure_features();
    for (struct sample *sample = batch; sample < batch + BATCH_SIZE; sample++) {
        *sample = scaled(data_set[lrand48() % SAMPLES], &scaling);
    }
}

static struct activations forward(const struct network *network, const struct sample *sample) {
    struct activations result;
    double score = 0;
    for (int h = 0; h < HIDDEN; h++) {
        double sum = 0;
        for (int f = 0; f < FEATURES; f++) {
            sum += network->hidden_weights[h][f] * sample->features[f];
        }
        result.hidden[h] = sum > 0 ? sum : 0;
        score += network->output_weights[h] * result.hidden[h];
    }
    result.probability = 1 / (1 + exp(-score));
    return result;
}

static void backward(struct network *network, const struct sample *sample,
                     const struct activations *activations) {
    double step = LEARNING_RATE * (sample->label - activations->probability);
    for (int h = 0; h < HIDDEN; h++) {
        if (activations->hidden[h] == 0) continue;
        for (int f = 0; f < FEATURES; f++) {
            network->hidden_weights[h][f] +=
                step * network->output_weights[h] * sample->features[f];
        }
        network->output_weights[h] += step * activations->hidden[h];
    }
}

static void train_batch(struct network *network, const struct sample batch[BATCH_SIZE]) {
    CALLPROF_TIMED;
    for (const struct sample *sample = batch; sample < batch + BATCH_SIZE; sample++) {
        struct activations activations = forward(network, sample);
        backward(network, sample, &activations);
    }
}

static void train(struct network *network) {
    CALLPROF_TIMED;
    for (int i = 0; i < BATCHES_PER_EPISODE; i++) {
        struct sample batch[BATCH_SIZE];
        load_batch(batch);
        train_batch(network, batch);
    }
}

// Returns the accuracy.
static double evaluate(const struct network *network) {
    CALLPROF_TIMED;
    struct scaling scaling = measure_features();
    int correct = 0;
    for (int s = 0; s < SAMPLES; s++) {
        struct sample sample = scaled(data_set[s], &scaling);
        correct += (forward(network, &sample).probability > 0.5) == (sample.label > 0.5);
    }
    return (double)correct / SAMPLES;
}

static void run_episode(struct network *network, int epoch, int episode) {
    callprof_stopwatch *stopwatch = callprof_stopwatch_new();
    callprof_stopwatch_bind(stopwatch);
    callprof_section_begin("train_epoch_%d_episode_%d", epoch, episode);
    train(network);
    double accuracy = evaluate(network);
    callprof_section_end();

    // The flat form adds up the batches, which the other two forms list one by one.
    char timings[256];
    callprof_stopwatch_format(stopwatch, CALLPROF_FLAT, timings, sizeof timings);
    callprof_stopwatch_free(stopwatch);
    printf("episode %d.%d: accuracy %.1f%% %s\n", epoch, episode, 100 * accuracy, timings);
}

int main(void) {
    static struct network network;
    callprof_phase_begin("setup");
    callprof_disable();  // making up data is no part of the work that is being profiled
    generate_data();
    callprof_enable();
    randomize_weights(&network);
    callprof_phase_end();

    for (int epoch = 0; epoch < EPOCHS; epoch++) {
        CALLPROF_PHASE("epoch");
        for (int episode = 0; episode < EPISODES; episode++) run_episode(&network, epoch, episode);
    }
}
