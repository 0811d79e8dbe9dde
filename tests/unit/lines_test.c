// Tests self time by source line, and the text that is shown beside it.
#include "report/model/lines.h"
#include "report/exports/line_shares.h"
#include "tests/support/csv_table.h"
#include "tests/support/fast_profile.h"
#include "tests/support/sample_profile.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static const char *lines_of_work(const char *options) {
    return shell_ok("callprof report p --lines work %s | tr -s ' '", options);
}

START_TEST(lines_csv_has_the_most_time_first_and_sums_a_merge) {
    sample_save(fast_profile(true), "p");
    shell_ok("callprof report p p --format profile -o sum");
    assert_contains(read_file("sum/lines.csv"), "\xef\xbb\xbf");
    struct csv_table table = csv_table_read("sum/lines.csv");
    ck_assert_int_eq(table.rows, 4);
    ck_assert_str_eq(csv_cell(table, 0, "func"), "work");
    ck_assert_uint_eq(csv_count(table, 0, "line"), 4);
    ck_assert_uint_eq(csv_nanoseconds(table, 0, "tottime"), 600000000);
    ck_assert_str_eq(csv_cell(table, 0, "text"), "sum += left * right;");
    ck_assert(g_str_has_suffix(csv_cell(table, 2, "file"), "/inline.h"));
    ck_assert_str_eq(csv_cell(table, 3, "text"), "'-count;");
    table = csv_table_parse(shell_ok("callprof report p --lines work --top 2 --format csv"), ',');
    ck_assert_int_eq(table.rows, 2);
    ck_assert_uint_eq(csv_nanoseconds(table, 1, "tottime"), 120000000);
}

START_TEST(the_text_report_follows_the_source_and_accounts_for_all_self_time) {
    sample_save(fast_profile(true), "p");
    assert_contains(lines_of_work(""),
                    "Lines of work in app.c:3: 500 ms of self time\n self% self line text\n"
                    " 60.0 300 ms app.c:4 sum += left * right;\n 10.0 50.0 ms app.c:5 -count;\n"
                    " 24.0 120 ms inline.h:2 state ^= state << 13;\n 6.0 30.0 ms (no line)\n");
    const char *top = lines_of_work("--top 2");
    assert_lacks(top, "app.c:5");
    assert_contains(top, "1 more");
    assert_contains(shell_ok("callprof report p --lines tiny"), "no sample fell in it");
    assert_contains(shell_ok("callprof report p --lines memcpy"), "None is known");
}

static const char *const savings[] = {
    "sed -i 's/$/\\r/' app.c",
    "tr '\\n' '\\r' <app.c >other && mv other app.c",
    "sed -i '1s/^/\\xef\\xbb\\xbf/; 2s/$/ \\/\\/ caf\\xe9\\x00/' app.c",
    "printf %s \"$(head -5 app.c)\" >other && mv other app.c",
};

START_TEST(the_way_a_source_was_saved_changes_nothing) {
    sample_save(fast_profile(true), "p");
    const char *clean = lines_of_work("");
    shell_ok("%s && touch -d yesterday app.c", savings[_i]);
    ck_assert_str_eq(lines_of_work(""), clean);
}

static const char *const mishaps[][2] = {
    {"touch -d tomorrow app.c", "app.c was changed after the program was built"},
    {"rm app.c", "app.c cannot be read: No such file"},
    {"rm app.c && mkfifo app.c", "app.c holds no text"},
    {"echo short >app.c && touch -d yesterday app.c", "app.c lacks lines"},
};

START_TEST(a_source_that_is_not_the_built_one_gives_times_without_text) {
    sample_save(fast_profile(true), "p");
    shell_ok("%s", mishaps[_i][0]);
    const char *text = lines_of_work("");
    assert_contains(text, "300 ms app.c:4\n");
    assert_contains(text, "state << 13");
    assert_contains(text, mishaps[_i][1]);
}

static const char *const refusals[][2] = {
    {"timed --lines leaf", "callprof run --fast"},
    {"p --lines wrok", "did you mean"},
    {"p --lines work --by thread", "cannot take --by"},
    {"p --lines work --callers work", "leave out"},
    {"p --lines work --format dot", "does not apply to --format dot"},
    {"p --lines work --hide work", "has no lines"},
};

START_TEST(lines_that_cannot_be_shown_are_refused_with_the_reason) {
    sample_save(fast_profile(true), "p");
    sample_save(sample_profile(), "timed");
    struct outcome outcome = shell("callprof report %s", refusals[_i][0]);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, refusals[_i][1]);
}

START_TEST(many_stacks_and_lines_keep_their_totals_in_few_shares) {
    enum { COUNT = 1000, EACH_NS = 1000003 };
    g_autoptr(Profile) profile = profile_new();
    uint32_t id = profile_add_function(profile, &(struct function){.func = "interpret"});
    struct thread *thread = profile_add_thread(profile, 0, 1, "");
    for (uint32_t i = 0; i < COUNT; i++) {
        g_array_append_vals(thread->paths, &(struct path){NO_PARENT, id, .tottime_ns = EACH_NS}, 1);
        profile_add_line(profile, &(struct source_line){id, i + 1, "a.c", .tottime_ns = EACH_NS});
    }
    g_autoptr(LineShares) dealer = line_shares_new(profile);
    uint64_t of_lines[COUNT] = {0}, share_count = 0;
    for (int stack = 0; stack < COUNT; stack++) {
        const GArray *shares = line_shares_take(dealer, id, EACH_NS);
        uint64_t sum_ns = 0;
        for (guint i = 0; i < shares->len; i++) {
            struct line_share share = g_array_index(shares, struct line_share, i);
            if (share.line < COUNT) of_lines[share.line] += share.time_ns;
            sum_ns += share.time_ns;
        }
        ck_assert_uint_eq(sum_ns, EACH_NS);
        share_count += shares->len;
    }
    for (int line = 0; line < COUNT; line++) ck_assert_uint_eq(of_lines[line], EACH_NS);
    ck_assert_uint_lt(share_count, COUNT * COUNT / 4);
}

SUITE(lines) {
    tcase_add_test(tests, lines_csv_has_the_most_time_first_and_sums_a_merge);
    tcase_add_test(tests, the_text_report_follows_the_source_and_accounts_for_all_self_time);
    tcase_add_loop_test(tests, the_way_a_source_was_saved_changes_nothing, 0,
                        G_N_ELEMENTS(savings));
    tcase_add_loop_test(tests, a_source_that_is_not_the_built_one_gives_times_without_text, 0,
                        G_N_ELEMENTS(mishaps));
    tcase_add_loop_test(tests, lines_that_cannot_be_shown_are_refused_with_the_reason, 0,
                        G_N_ELEMENTS(refusals));
    tcase_add_test(tests, many_stacks_and_lines_keep_their_totals_in_few_shares);
}
