// Drives the sampled clock. Each thread's clock is a word in its record that only the sampler
// advances, so the hooks time calls against it exactly as they would against a real one.
#ifndef CALLPROF_SAMPLER_H
#define CALLPROF_SAMPLER_H

#include <glib.h>
#include <stdint.h>

struct sampler;

struct sampler *sampler_new(void);
void sampler_free(struct sampler *sampler);

// How long to wait before the next sample.
uint64_t sampler_interval_ns(const struct sampler *sampler);

// Takes one sample of each thread in `running`, a set of records' paths.
void sampler_sample(struct sampler *sampler, GHashTable *running);

#endif
