// Turns what a binary and its libraries hold into obstacles and advice.
#include "report/binary/readiness.h"

#include <string.h>
#include <unistd.h>

#include "report/binary/gcc_options.h"
#include "report/binary/hook_calls.h"

enum { MOST_SHOWN_NAMES = 5 };

G_GNUC_PRINTF(2, 3) static void say(GPtrArray *sentences, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(sentences, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

// callprof's own architecture is its library's too.
static bool check_architecture(struct readiness *readiness, const struct inspection *binary,
                               const struct inspection *self) {
    if (architecture_equal(binary->architecture, self->architecture)) return true;
    g_autofree char *theirs = architecture_name(binary->architecture);
    g_autofree char *ours = architecture_name(self->architecture);
    say(readiness->obstacles,
        "%s is built for %s, and this callprof for %s; use a callprof built for the same "
        "processor, or rebuild for this one.",
        binary->path, theirs, ours);
    return false;
}

static void check_loader(struct readiness *readiness, const struct inspection *program) {
    if (program->is_static) {
        say(readiness->obstacles,
            "%s is a static binary, which cannot load libcallprof.so; link it without -static.",
            program->path);
    } else if (strstr(program->interpreter, "ld-musl")) {
        say(readiness->obstacles, "%s uses musl; link it with glibc, which libcallprof.so needs.",
            program->path);
    } else if (access(program->interpreter, F_OK) != 0) {
        say(readiness->obstacles, "%s cannot start, as its loader %s is missing; relink it here.",
            program->path, program->interpreter);
    }
}

static void check_program(struct readiness *readiness, const struct inspection *program) {
    if (program->is_privileged) {
        say(readiness->obstacles,
            "%s is set-user-ID or set-group-ID, or has capabilities, so the loader ignores "
            "LD_PRELOAD; profile a plain copy.",
            program->path);
    } else if (program->changes_user) {
        say(readiness->advice,
            "%s is set-user-ID or set-group-ID, or has capabilities; that is no obstacle for you, "
            "but "
            "other users need a plain copy.",
            program->path);
    }
    if (program->defines_hooks && !program->is_static && !program->calls_gcc_stubs) {
        say(readiness->obstacles,
            "%s defines its own __cyg_profile_func_enter, which hides callprof's; build it "
            "without that definition.",
            program->path);
    }
}

static void report_missing(struct readiness *readiness, const struct dependency *library) {
    if (library->obstacle) {
        say(readiness->obstacles, "%s, which %s needs, cannot be loaded: %s.", library->name,
            library->needed_by->name, library->obstacle);
    } else {
        say(readiness->obstacles,
            "%s, which %s needs, was not found; install it, or add its folder to "
            "LD_LIBRARY_PATH.",
            library->name, library->needed_by->name);
    }
}

static void advise_on_hooks(struct readiness *readiness, const struct dependency *dependency) {
    const struct inspection *file = dependency->file;
    if (dependency_is_system(dependency) || g_strcmp0(file->soname, "libcallprof.so") == 0) return;
    if (file->is_bytecode) {
        say(readiness->advice,
            "%s was compiled with -flto, which hides its hooks; check the linked program.",
            dependency->name);
    } else if (file->calls_exit_hook) {
        say(readiness->advice, "%s has exit hooks but no entry hooks; " GPROF_CAUSE ".",
            dependency->name);
    } else if (!file->defines_hooks) {
        say(readiness->advice,
            "%s is not instrumented; for its functions to get rows, compile it with " FLAGS_ADVICE
            ".",
            dependency->name);
    } else if (file->kind != BINARY_PROGRAM) {
        say(readiness->advice,
            "%s defines __cyg_profile_func_enter itself, so whether it calls the hooks is unknown.",
            dependency->name);
    }
}

static char *list_names(const GPtrArray *names) {
    GString *text = g_string_new(NULL);
    guint shown = MIN(names->len, MOST_SHOWN_NAMES);
    for (guint i = 0; i < shown; i++) {
        g_string_append_printf(text, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    }
    if (names->len > shown) g_string_append_printf(text, " and %u more", names->len - shown);
    return g_string_free(text, FALSE);
}

#define PLAIN_PARTS_ADVICE                                                                        \
    "Their time counts as their callers'; for rows of their own, compile them with " FLAGS_ADVICE \
    "."

static void advise_on_parts(struct readiness *readiness, struct checked_file *checked,
                            struct symbolizer *symbolizer) {
    const char *name = checked->dependency->name;
    g_autoptr(HookCalls) calls =
        hook_calls_survey(checked->dependency->file->real_path, symbolizer);
    checked->has_plain_parts =
        calls->plain_units->len || calls->plain_functions->len || calls->exit_only->len;
    if (calls->plain_units->len && !checked->lost_hooks_at_link) {
        g_autofree char *units = list_names(calls->plain_units);
        say(readiness->advice,
            "In %s, %u of %u source files have no hooks: %s. " PLAIN_PARTS_ADVICE, name,
            calls->plain_units->len, calls->unit_count, units);
    }
    if (calls->plain_functions->len) {
        g_autofree char *functions = list_names(calls->plain_functions);
        say(readiness->advice,
            "In %s, some functions have neither hooks nor debug information: "
            "%s. " PLAIN_PARTS_ADVICE,
            name, functions);
    }
    if (calls->exit_only->len) {
        g_autofree char *functions = list_names(calls->exit_only);
        say(readiness->advice,
            "In %s, some functions have exit hooks but no entry hooks (%s); " GPROF_CAUSE ".", name,
            functions);
    }
    if (calls->resolvers->len) {
        g_autofree char *resolvers = list_names(calls->resolvers);
        say(readiness->hazards,
            "%s has hooks in IFUNC resolvers (%s), which can crash the program while it loads; "
            "give each __attribute__((no_instrument_function)).",
            name, resolvers);
    }
}

// clang's two kinds call the same hooks, and it does not record its options.
static void advise_on_options(struct readiness *readiness, struct checked_file *checked) {
    const struct dependency *dependency = checked->dependency;
    if (dependency_is_system(dependency) && !checked->instrumented) return;
    g_autoptr(GccOptions) options = gcc_options_read(dependency->file->real_path);
    if (dependency->file->calls_gcc_stubs) {
        say(readiness->advice,
            "%s has hooks after inlining: a call that the compiler inlined counts as its caller's "
            "own time.",
            dependency->name);
    }
    if (checked->instrumented && options->hooks_before_inlining) {
        say(readiness->advice,
            "%s has hooks before inlining (-finstrument-functions): inlined calls are counted "
            "too, at a cost. For truer times, compile it with " FLAGS_ADVICE ".",
            dependency->name);
    }
    checked->lost_hooks_at_link = options->lost_hooks_at_link;
    if (checked->lost_hooks_at_link) say(readiness->advice, "%s " LINK_CAUSE ".", dependency->name);
}

static void examine(struct readiness *readiness, struct checked_file *checked,
                    struct symbolizer *symbolizer) {
    const struct inspection *file = checked->dependency->file;
    // A static link takes in the C library's empty hooks only when something calls them.
    checked->instrumented = file->calls_hooks || (file->is_static && file->defines_hooks);
    const char *problem = symbolizer_module_problem(
        symbolizer_open(symbolizer, &(struct module_identity){.path = file->real_path}));
    checked->has_debug_info = !problem;
    readiness->instrumented += checked->instrumented;
    advise_on_options(readiness, checked);
    // The flags include -g, so a file that lacks both needs one piece of advice.
    if (!checked->instrumented) {
        if (!checked->lost_hooks_at_link) advise_on_hooks(readiness, checked->dependency);
    } else if (problem) {
        say(readiness->advice, "%s.", problem);
    }
    if (file->calls_hooks && file->kind != BINARY_OBJECT)
        advise_on_parts(readiness, checked, symbolizer);
}

struct readiness *readiness_assess(const char *path, struct symbolizer *symbolizer,
                                   GError **error) {
    g_autoptr(Inspection) self = inspect_binary("/proc/self/exe", error);
    struct inspection *binary = self ? inspect_binary(path, error) : NULL;
    if (!binary) return NULL;
    struct readiness *readiness = g_new(struct readiness, 1);
    *readiness = (struct readiness){
        .dependencies = dependencies_find(binary, self->interpreter),
        .files = g_array_new(FALSE, FALSE, sizeof(struct checked_file)),
        .obstacles = g_ptr_array_new_with_free_func(g_free),
        .advice = g_ptr_array_new_with_free_func(g_free),
        .hazards = g_ptr_array_new_with_free_func(g_free),
    };
    // That another processor's loader and libraries are not here is no news.
    bool is_native = check_architecture(readiness, binary, self);
    if (binary->kind == BINARY_PROGRAM) {
        if (is_native || binary->is_static) check_loader(readiness, binary);
        check_program(readiness, binary);
    }
    for (guint i = 0; i < readiness->dependencies->len; i++) {
        struct checked_file checked = {.dependency = readiness->dependencies->pdata[i]};
        if (checked.dependency->file) {
            examine(readiness, &checked, symbolizer);
        } else if (is_native) {
            report_missing(readiness, checked.dependency);
        }
        g_array_append_val(readiness->files, checked);
    }
    return readiness;
}

void readiness_free(struct readiness *readiness) {
    if (!readiness) return;
    g_ptr_array_unref(readiness->dependencies);
    g_array_unref(readiness->files);
    g_ptr_array_unref(readiness->obstacles);
    g_ptr_array_unref(readiness->advice);
    g_ptr_array_unref(readiness->hazards);
    g_free(readiness);
}
