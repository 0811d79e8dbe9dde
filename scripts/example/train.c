// The program that scripts/demo profiles: it trains a small neural network to tell two classes of
// points apart. One function does far more work than it needs to, and the profile shows which.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 8192, FEATURES = 32, HIDDEN = 64, BATCH_SIZE = 32, EPOCHS = 8 };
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

static void load_batch(struct sample batch[BATCH_SIZE]) {
    struct scaling scaling = measure_features();
    for (struct sample *sample = batch; sample < batch + BATCH_SIZE; sample++) {
        *sample = data_set[lrand48() % SAMPLES];
        for (int f = 0; f < FEATURES; f++) {
            sample->features[f] = (sample->features[f] - scaling.mean[f]) / scaling.deviation[f];
        }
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

// Returns how many samples were classed correctly before the network learned from them.
static int train_batch(struct network *network, const struct sample batch[BATCH_SIZE]) {
    int correct = 0;
    for (const struct sample *sample = batch; sample < batch + BATCH_SIZE; sample++) {
        struct activations activations = forward(network, sample);
        correct += (activations.probability > 0.5) == (sample->label > 0.5);
        backward(network, sample, &activations);
    }
    return correct;
}

// Returns the accuracy.
static double train_epoch(struct network *network) {
    int correct = 0;
    for (int seen = 0; seen < SAMPLES; seen += BATCH_SIZE) {
        struct sample batch[BATCH_SIZE];
        load_batch(batch);
        correct += train_batch(network, batch);
    }
    return (double)correct / SAMPLES;
}

int main(void) {
    static struct network network;
    generate_data();
    randomize_weights(&network);
    for (int epoch = 1; epoch <= EPOCHS; epoch++) {
        printf("epoch %d: accuracy %.1f%%\n", epoch, 100 * train_epoch(&network));
    }
}
