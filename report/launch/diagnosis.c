// Works out why a run recorded nothing.
#include "report/launch/diagnosis.h"

#include "report/binary/gcc_options.h"
#include "report/binary/readiness.h"

static const char *explain(const struct inspection *binary, const struct board *board) {
    if (binary->is_static) {
        return "is a static binary, which loads no library; link it without -static, and compile "
               "it with " FLAGS_ADVICE;
    }
    if (binary->is_privileged) {
        return "is set-user-ID or set-group-ID, or has capabilities, so the loader ignores "
               "LD_PRELOAD; profile a plain copy";
    }
    if (binary->defines_hooks && !binary->calls_gcc_stubs) {
        return "defines its own __cyg_profile_func_enter, which hides callprof's; build it without";
    }
    if (!board->processes) return "did not load libcallprof.so; is it built for another processor?";
    if (binary->calls_hooks) return "has hooks, but ran no instrumented function";
    return "has no hooks, and ran no other code that has; compile with " FLAGS_ADVICE;
}

char *diagnose_build(const char *program, const struct board *board) {
    g_autofree char *path = g_find_program_in_path(program);
    g_autoptr(Symbolizer) symbolizer = symbolizer_new(false);
    g_autoptr(Readiness) readiness = path ? readiness_assess(path, symbolizer, NULL) : NULL;
    if (!readiness) return NULL;
    if (!board->processes && readiness->hazards->len) {
        const char *sentence = readiness->hazards->pdata[0];
        return g_strndup(sentence, strlen(sentence) - strlen("."));
    }
    for (guint i = 0; board->processes && i < readiness->files->len; i++) {
        const struct checked_file *checked =
            &g_array_index(readiness->files, struct checked_file, i);
        const struct dependency *dependency = checked->dependency;
        if (checked->lost_hooks_at_link)
            return g_strconcat(i ? dependency->name : program, " " LINK_CAUSE, NULL);
        const struct inspection *file = dependency->file;
        if (file && file->calls_exit_hook && !file->calls_hooks) {
            return g_strconcat(dependency->name, " has exit hooks but no entry hooks; " GPROF_CAUSE,
                               NULL);
        }
    }
    return NULL;
}

char *diagnose_partial_build(const char *program) {
    g_autofree char *path = g_find_program_in_path(program);
    g_autoptr(Inspection) binary = path ? inspect_binary(path, NULL) : NULL;
    if (!binary) return NULL;
    g_autoptr(GccOptions) options = gcc_options_read(path);
    if (options->lost_hooks_at_link) return g_strconcat(program, " " LINK_CAUSE, NULL);
    if (!binary->calls_hooks || !options->plain_units) return NULL;
    g_autofree char *others = options->plain_units > 1
                                  ? g_strdup_printf(" and %u more", options->plain_units - 1)
                                  : g_strdup("");
    return g_strdup_printf(
        "%s is only partly instrumented: the calls in %s%s are not counted; see 'callprof check'",
        program, options->first_plain_unit, others);
}

char *diagnose_empty_run(const char *program, const struct board *board) {
    if (board->unrecorded_processes) {
        return g_strdup_printf("the calls are lost, as no record could be written: %s",
                               g_strerror(board->unrecorded_error));
    }
    if (board->records) {
        return g_strdup(
            "the records were deleted during the run; choose a folder that the command leaves "
            "alone");
    }
    g_autofree char *path = g_find_program_in_path(program);
    g_autoptr(Inspection) binary = path ? inspect_binary(path, NULL) : NULL;
    char *flaw = binary && !binary->is_privileged ? diagnose_build(program, board) : NULL;
    if (flaw) return flaw;
    if (binary) return g_strconcat(program, " ", explain(binary, board), NULL);
    return g_strconcat(program,
                       " started nothing that has hooks, or only static binaries, or dropped "
                       "LD_PRELOAD; compile with " FLAGS_ADVICE,
                       NULL);
}
