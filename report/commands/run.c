// `callprof run`: profiles a command and its descendants.
#include <unistd.h>

#include "report/base/error.h"
#include "report/base/free_name.h"
#include "report/base/shell_word.h"
#include "report/commands/commands.h"
#include "report/commands/environment.h"
#include "report/commands/fast_option.h"
#include "report/commands/message.h"
#include "report/commands/options.h"
#include "report/folder/folder.h"
#include "report/folder/job.h"
#include "report/folder/outdated.h"
#include "report/formats/first_screen.h"
#include "report/launch/diagnosis.h"
#include "report/launch/interruptions.h"
#include "report/launch/launch.h"
#include "report/store/store.h"

#define DEFAULT_LINGER "2s"
#define READING_NOTICE "callprof: finishing the profile; another Ctrl-C leaves only its records\n"

static const struct usage usage = {
    .name = "run",
    .operands = "-- COMMAND ...",
    .summary =
        "Runs COMMAND, writes one profile of it and its descendants, and exits as it did.\n"
        "FUNC is a function's name, its tail after a ::, or its whole signature.",
    .examples =
        "  callprof run -o prof -- ./app input.txt\n"
        "  callprof run -o prof --fast -- ./app\n"
        "  callprof run -o prof --throttle -- ./app\n"
        "  callprof run -o prof --only parse --only lexer::get -- ./app\n"
        "  callprof run -o prof --section run_episode --timer train -- ./app\n"
        "  mpirun -n 4 callprof run -o job -- ./solver\n"
        "  callprof run -o prof -- ctest\n",
    .takes_command = true,
};

// The command line as it was typed; what was not given is NULL.
struct arguments {
    GStrv command, only, sections, timers;
    char *folder, *clock, *linger;
    gboolean quiet, fast, throttle, decimal_comma;
    struct job job;
};

static void arguments_clear(struct arguments *arguments) {
    g_strfreev(arguments->command);
    g_strfreev(arguments->only);
    g_strfreev(arguments->sections);
    g_strfreev(arguments->timers);
    g_free(arguments->folder);
    g_free(arguments->clock);
    g_free(arguments->linger);
}

typedef struct arguments Arguments;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

static void parse_arguments(struct arguments *given, int argc, char **argv) {
    g_autofree char *usual_clocks = clocks_describe_usual();
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_STRING, &given->folder,
         "The profile's folder (default: callprof-<program>-<pid>)", "DIR"},
        {"quiet", 'q', 0, G_OPTION_ARG_NONE, &given->quiet, "Show only warnings and errors", NULL},
        {"fast", 0, 0, G_OPTION_ARG_NONE, &given->fast,
         "Only count calls, and take times from the kernel's samples; needs no hooks", NULL},
        {"clock", 0, 0, G_OPTION_ARG_STRING, &given->clock, usual_clocks, "CLOCK"},
        {"throttle", 0, 0, G_OPTION_ARG_NONE, &given->throttle,
         "Stop timing functions that prove hot and short", NULL},
        {"only", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given->only,
         "Record FUNC alone; can be repeated", "FUNC"},
        {"section", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given->sections,
         "Write a table for each outermost call of FUNC; can be repeated", "FUNC"},
        {"timer", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given->timers,
         "Make FUNC a phase of the timer tree; can be repeated", "FUNC"},
        {"linger", 0, 0, G_OPTION_ARG_STRING, &given->linger,
         "Wait this long for what COMMAND leaves running (default: " DEFAULT_LINGER ")", "TIME"},
        {"decimal-comma", 0, 0, G_OPTION_ARG_NONE, &given->decimal_comma,
         "In CSV, write 0,25 and put ; between fields", NULL},
        G_OPTION_ENTRY_NULL,
    };
    given->command = options_parse(&usage, entries, argc, argv);
    given->job = job_from_environment();
    given->quiet |= environment_flag("CALLPROF_QUIET");
    given->throttle |= !given->fast && environment_flag("CALLPROF_THROTTLE");
    given->decimal_comma |= environment_flag("CALLPROF_DECIMAL_COMMA");
}

static bool choose_clock(const char *given, const struct clock **clock, GError **error) {
    const char *typed = given ? given : g_getenv("CALLPROF_CLOCK");
    g_autofree char *name = g_strstrip(g_strdup(typed && *typed ? typed : clocks->option));
    *clock = clock_for_option(name);
    if (*clock) return true;
    g_autofree char *choices = clocks_describe_all();
    return fail(error, "%s needs %s, not '%s'", given ? "--clock" : "CALLPROF_CLOCK", choices,
                name);
}

// Why --fast cannot go with the other options; NULL if it can.
static const char *conflict_with_fast(const struct arguments *given) {
    if (given->clock)
        return "--fast takes its times from the kernel's samples, so it has no --clock";
    if (given->throttle) return "--throttle stops the timing of calls, and --fast times none";
    if (given->only) return "--only chooses the calls to time, and --fast times none; try --hide";
    if (given->sections) {
        return "--section needs the end of each call, which --fast does not see; call "
               "callprof_section_begin in the program instead";
    }
    if (given->timers) {
        return "--timer needs the end of each call, which --fast does not see; call "
               "callprof_phase_begin in the program instead";
    }
    return NULL;
}

static bool exists(const char *path, G_GNUC_UNUSED const void *context) {
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static char *choose_folder(const struct arguments *given) {
    bool in_job = given->job.rank != NO_RANK;
    if (given->folder)
        return in_job ? job_rank_folder(given->job, given->folder) : g_strdup(given->folder);
    // Ranks on different hosts can have the same pid.
    g_autofree char *rank = in_job ? g_strdup_printf("-rank-%d", given->job.rank) : g_strdup("");
    g_autofree char *program = g_path_get_basename(given->command[0]);
    const char *parent = g_getenv("CALLPROF_DIR");
    g_autofree char *name = g_strdup_printf("callprof-%.63s-%d%s", program, getpid(), rank);
    g_autofree char *stem = g_build_filename(parent ? parent : "", name, NULL);
    return free_name(stem, '-', "", exists, NULL);
}

static bool write_profile(const struct arguments *given, const struct launch *launch,
                          const char *folder, GError **error) {
    const char *records = launch->workspace->record_folders[0];
    if (!folder_write_run(launch->profile, folder, records, given->decimal_comma, error))
        return false;
    if (given->job.rank != NO_RANK && given->folder)
        return job_stamp(given->job, given->folder, records, error);
    job_forget(folder);
    return true;
}

static void point_to_other_ranks(const char *shared) {
    if (!shared) {
        fputs("Ranks:   this is rank 0; each has its own folder, and -o DIR gathers them\n",
              stderr);
        return;
    }
    g_autofree char *word = shell_path(shared);
    fprintf(stderr, "Ranks:   this is rank 0; for all, callprof report %s --by rank\n", word);
}

static void show_result(const struct arguments *given, const struct profile *profile,
                        const char *folder) {
    // Rank 0 speaks for the job. The others' warnings are in their profiles.
    if (given->job.rank > 0) return;
    if (given->quiet) return message_warnings(profile);
    g_autofree char *section_list = profile->sections->len > 0 ? folder_section_list(folder) : NULL;
    first_screen_write(stderr, profile, folder, section_list);
    if (profile->sections->len && !profile_has_calls(profile) && !given->only) {
        message(
            "the sections are empty, as no instrumented function ran; compile with the flags that "
            "'callprof flags --after-inlining' prints");
    }
    g_autofree char *gap = diagnose_partial_build(given->command[0]);
    if (gap) message("%s", gap);
    if (given->job.rank == 0) point_to_other_ranks(given->folder);
}

// Whether there is anything to replace an earlier profile with.
static bool holds_anything(const struct profile *profile) {
    return profile_has_calls(profile) || profile->sections->len || profile->timers->len;
}

static void explain_empty_run(const struct arguments *given, const struct launch *launch) {
    if (given->job.rank > 0) return;
    if (launch->profile->processes->len == 0 &&
        clock_named(launch->profile->run.clock)->hooks_only_count) {
        return message("nothing was recorded: %s ended before its first sample, or is set-user-ID",
                       given->command[0]);
    }
    if (launch->profile->processes->len == 0) {
        g_autofree char *cause = diagnose_empty_run(given->command[0], launch->workspace->board);
        return message("nothing was recorded: %s", cause);
    }
    message_warnings(launch->profile);
    g_autofree char *flaw = diagnose_build(given->command[0], launch->workspace->board);
    if (flaw) return message("nothing was recorded: %s", flaw);
    message("nothing was recorded: %s", given->only ? "no function that --only names was called"
                                                    : "no call was made while recording was on");
}

static void keep_records(struct launch *launch, const GError *error) {
    g_autofree char *place = shell_path(workspace_keep(launch->workspace));
    message("%s", error->message);
    message("the calls are kept; read them with: callprof report %s", place);
}

// `fatal` gets the signal to die of, if any.
static int profile_command(const struct arguments *given, const struct launch_options *options,
                           int *fatal) {
    g_auto(Launch) launch = {0};
    g_autoptr(GError) error = NULL;
    bool read = launch_run(&launch, options, &error);
    if (!launch.workspace) return message_unusable(error);
    // From here a closed pipe or a file size limit is an error to report, and not our end.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (read && options->selection) selection_warn(options->selection, launch.profile);
    if (!launch.child.started) {
        message("%s", error->message);
    } else if (read && !holds_anything(launch.profile)) {
        explain_empty_run(given, &launch);
    } else if (read && write_profile(given, &launch, options->folder, &error)) {
        show_result(given, launch.profile, options->folder);
    } else {
        keep_records(&launch, error);
    }
    child_handle_signals(&launch.child);
    *fatal = child_fatal_interruption(&launch.child);
    return child_exit_status(&launch.child);
}

// A lone run that left no profile has not displaced the job that ran in its folder before.
static void outdate_earlier_job(const char *folder) {
    g_autofree char *store = g_build_filename(folder, STORE_FILE_NAME, NULL);
    g_autofree char *first_rank = job_rank_folder((struct job){.rank = 0}, folder);
    if (!g_file_test(store, G_FILE_TEST_EXISTS)) outdated_mark(first_rank);
}

int command_run(int argc, char **argv) {
    g_auto(Arguments) given = {0};
    parse_arguments(&given, argc, argv);
    if (!given.command[0]) return usage_error(&usage, "name the command to run, after --");
    if (given.folder && !*given.folder) return usage_error(&usage, "-o needs a name");
    const char *conflict = given.fast ? conflict_with_fast(&given) : NULL;
    if (conflict) return usage_error(&usage, "%s", conflict);

    g_autoptr(GError) error = NULL;
    g_autofree char *folder = choose_folder(&given);
    g_autoptr(Symbolizer) symbolizer = symbolizer_from_environment();
    g_autoptr(Selection) selection = selection_new(
        symbolizer, (struct function_options){given.only, given.sections, given.timers});
    struct launch_options options = {
        .selection = selection,
        .command = given.command,
        .folder = folder,
        .rank = given.job.rank,
        .throttle = given.throttle,
        .symbolizer = symbolizer,
        .reading_notice = READING_NOTICE,
    };
    const char *linger = given.linger ? given.linger : DEFAULT_LINGER;
    if (!(given.fast || choose_clock(given.clock, &options.clock, &error)) ||
        !option_duration_or_zero("--linger", linger, &options.linger_ns, &error)) {
        return usage_error(&usage, "%s", error->message);
    }
    if (given.fast && !fast_option_apply(&options, &error)) return message_unusable(error);
    G_GNUC_UNUSED g_autoptr(PerfSampler) perf_sampler = options.perf_sampler;
    bool is_new = !g_file_test(folder, G_FILE_TEST_EXISTS);
    if (!folder_prepare(folder, &error)) return message_unusable(error);
    // Should this rank write nothing, an earlier profile must not pass for this job's.
    bool shares_folder = given.job.rank != NO_RANK && given.folder;
    if (shares_folder) job_begin(given.job, given.folder);
    if (given.folder && given.job.rank <= 0) outdated_mark(given.folder);
    int fatal = 0;
    int status = profile_command(&given, &options, &fatal);
    if (shares_folder) job_end(given.job, given.folder);
    if (!shares_folder) outdate_earlier_job(folder);
    if (is_new) rmdir(folder);  // only if it is still empty
    return interruptions_obey(fatal, status);
}
