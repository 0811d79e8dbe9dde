// Judges a record's times by the samples that it got.
#include "report/record/sampling.h"

#include "report/model/untimed.h"

// On a busy machine the sampler can be kept waiting, though hardly for this long.
enum { LONGEST_GAP_NS = 500 * 1000 * 1000 };
// Of the longest process so far. A briefer one counts as 0, like any call between two samples.
// Emptying its times would empty those of every function that it shares with its parent.
enum { BRIEF_SHARE = 100 };

static bool was_abandoned(const struct timebase *timebase) {
    uint64_t gap_ns = timebase_span_ns(timebase->header->sampled_until_ns, timebase->end.ns);
    return gap_ns > LONGEST_GAP_NS;
}

void sampling_check(const struct capture *capture, struct profile *profile) {
    const struct timebase *timebase = &capture->timebase;
    if (timebase->header->clock != RECORD_CLOCK_SAMPLED) return;
    bool has_samples = capture->samples > 0;
    if (has_samples && !was_abandoned(timebase)) return;
    if (!has_samples && profile->run.samples > 0 &&
        timebase_wall_ns(timebase) < profile->run.wall_ns / BRIEF_SHARE) {
        profile_warn(profile, WARNING_MISSED_SAMPLES,
                     "The sampler missed a process that lasted under 1%% of the run, so its calls "
                     "add no time.");
        return;
    }
    profile_blank_times(profile);
    if (!has_samples) profile_zero_path_times(profile);
    profile_warn(profile, WARNING_MISSED_SAMPLES,
                 "The sampler missed %s, so the times of its functions are empty. The default "
                 "clock times every call.",
                 has_samples ? "the end of a process" : "a process");
}
