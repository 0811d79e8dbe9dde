// Unwinds stacks that a real program saved from inside callbacks.
#include "symbolizer/unwind.h"
#include "tests/unit/symbolizer_fixture.h"

enum { MAX_FRAMES = 32, MAX_MODULES = 16 };

static const char *const compilers[] = {"gcc -O0", "gcc -O2 -fno-pie -no-pie", "clang -O2"};

static uint64_t next_number(char **at) {
    return g_ascii_strtoull(*at, at, 16);
}

static void build(const char *compiler) {
    shell_ok("gcc -c -fno-asynchronous-unwind-tables -fno-unwind-tables " SAMPLES
             "/no_tables.c && "
             "%s -pthread " SAMPLES "/saves_stack.c no_tables.o -o program",
             compiler);
}

static struct saved_stack save_stack(const char *way) {
    static struct mapped_module modules[MAX_MODULES];
    g_auto(GStrv) lines = g_strsplit(shell_ok("./program %s", way), "\n", MAX_MODULES);
    struct saved_stack stack = {.modules = modules};
    char *at = lines[0];
    stack.ip = next_number(&at);
    stack.sp = next_number(&at);
    stack.fp = next_number(&at);
    for (char **line = lines + 1; *line && **line; line++) {
        struct mapped_module *module = &modules[stack.module_count];
        at = *line;
        module->bias = next_number(&at);
        module->start = next_number(&at);
        module->end = next_number(&at);
        if (!g_file_test(at + 1, G_FILE_TEST_EXISTS)) continue;  // the vDSO
        module->module = open_module(at + 1);
        stack.module_count++;
    }
    char *bytes = NULL;
    ck_assert(g_file_get_contents("stack", &bytes, &stack.size, NULL));
    stack.bytes = (const uint8_t *)keep(bytes);
    return stack;
}

// The frames' names, innermost first, each followed by a space.
static const char *unwind_names(const struct saved_stack *stack, size_t capacity) {
    struct unwound_frame frames[MAX_FRAMES];
    size_t count = unwind_saved_stack(stack, frames, capacity);
    GString *names = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) g_string_append_printf(names, "%s ", frames[i].symbol->func);
    return keep(g_string_free(names, FALSE));
}

// libc's inner functions have names only where its debug file is installed.
static void assert_unwinds_as(const char *way, const char *pattern) {
    struct saved_stack stack = save_stack(way);
    const char *names = unwind_names(&stack, MAX_FRAMES);
    ck_assert_msg(g_regex_match_simple(pattern, names, 0, 0), "%s gave: %s", way, names);
}

START_TEST(callbacks_unwind_through_libc) {
    build(compilers[_i]);
    assert_unwinds_as("qsort",
                      "^compare (\\S+ )*qsort_r (qsort )?main .*__libc_start_main _start $");
    assert_unwinds_as("thread", "^work (start_thread|libc\\S+) \\S+ $");
    assert_unwinds_as("exit", "^clean_up \\S+ exit main ");
#ifdef __x86_64__  // elsewhere the trampoline is in the vDSO, which has no file
    assert_unwinds_as("signal", "^handle <signal> (\\S+ )*raise main ");
#endif
}
END_TEST

START_TEST(unwinding_stops_where_tables_end) {
    build("gcc");
    assert_unwinds_as("bare", "^clean_up call_without_tables $");
}
END_TEST

START_TEST(a_shorter_stack_gives_fewer_frames_but_no_others) {
    build(compilers[_i]);
    struct saved_stack stack = save_stack("qsort");
    const char *whole = unwind_names(&stack, MAX_FRAMES);
    ck_assert_str_eq(unwind_names(&stack, 1), "compare ");
    ck_assert_str_eq(unwind_names(&stack, 0), "");
    for (stack.size = MIN(stack.size, 2048); stack.size > 0; stack.size--) {
        ck_assert(g_str_has_prefix(whole, unwind_names(&stack, MAX_FRAMES)));
    }
    ck_assert_str_eq(unwind_names(&stack, MAX_FRAMES), "compare ");
}
END_TEST

START_TEST(a_rebuilt_program_is_not_unwound) {
    build("gcc");
    struct saved_stack stack = save_stack("qsort");
    build("gcc -O1");
    ck_assert(g_regex_match_simple("^program\\+0x\\w+ $", unwind_names(&stack, MAX_FRAMES), 0, 0));
}
END_TEST

START_TEST(a_scrambled_stack_ends_the_walk) {
    build("gcc -O2");
    struct saved_stack stack = save_stack("signal");
    const uint64_t *words = (const uint64_t *)stack.bytes;
    size_t count = stack.size / sizeof *words;
    g_autofree uint64_t *scrambled = g_new0(uint64_t, count + 1);
    stack.bytes = (const uint8_t *)scrambled;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 1000; round++) {
        for (size_t i = 0; i < count; i++) {
            scrambled[i] = words[g_rand_int(random) % 4 ? i : g_rand_int(random) % count];
        }
        ck_assert(g_str_has_prefix(unwind_names(&stack, MAX_FRAMES), "handle "));
    }
}
END_TEST

SUITE(symbolizer_unwind) {
    add_symbolizer_fixture(tests);
    tcase_add_loop_test(tests, callbacks_unwind_through_libc, 0, G_N_ELEMENTS(compilers));
    tcase_add_test(tests, unwinding_stops_where_tables_end);
    tcase_add_loop_test(tests, a_shorter_stack_gives_fewer_frames_but_no_others, 0,
                        G_N_ELEMENTS(compilers));
    tcase_add_test(tests, a_rebuilt_program_is_not_unwound);
    tcase_add_test(tests, a_scrambled_stack_ends_the_walk);
}
