// Opens the perf events, or falls back to the sampled clock.
#include "report/commands/fast_option.h"

#include "report/base/error.h"
#include "report/binary/inspection.h"
#include "report/binary/readiness.h"
#include "report/commands/message.h"

// What a script will start cannot be known.
static bool may_have_hooks(const char *program, struct symbolizer *symbolizer) {
    g_autofree char *path = g_find_program_in_path(program);
    g_autoptr(Readiness) readiness = path ? readiness_assess(path, symbolizer, NULL) : NULL;
    return !readiness || readiness->instrumented > 0;
}

// Unlike may_have_hooks, this reads too little to delay the program's start.
static bool has_own_hooks(const char *program) {
    g_autofree char *path = g_find_program_in_path(program);
    g_autoptr(Inspection) binary = path ? inspect_binary(path, NULL) : NULL;
    return binary && binary->calls_hooks;
}

bool fast_option_apply(struct launch_options *options, GError **error) {
    g_autoptr(GError) refusal = NULL;
    options->clock = clock_in_record(RECORD_CLOCK_FAST);
    options->perf_sampler =
        perf_sampler_open(options->symbolizer, has_own_hooks(options->command[0]), &refusal);
    if (options->perf_sampler) return true;
    if (!may_have_hooks(options->command[0], options->symbolizer)) {
        return fail(error,
                    "--fast cannot sample: %s. %s has no hooks to fall back on; if it starts a "
                    "program that has, use --clock sampled",
                    refusal->message, options->command[0]);
    }
    message("using --clock sampled instead of --fast: %s", refusal->message);
    options->clock = clock_in_record(RECORD_CLOCK_SAMPLED);
    return true;
}
