// Checks a profile folder, through SQL and the CSV files rather than the product's own reader.
#include "tests/support/profile_checks.h"

#include <check.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <stdbool.h>

#include "tests/support/csv_table.h"
#include "tests/support/shell.h"

static int append_row(void *context, int count, char **cells, char **names) {
    (void)names;
    GString *text = context;
    if (text->len) g_string_append_c(text, '\n');
    for (int i = 0; i < count; i++) {
        g_string_append_printf(text, "%s%s", i ? "|" : "", cells[i] ? cells[i] : "");
    }
    return 0;
}

const char *query_text(const char *folder, const char *sql) {
    g_autofree char *path = g_build_filename(folder, "profile.db", NULL);
    sqlite3 *database = NULL;
    GString *text = g_string_new("");
    bool done = sqlite3_open_v2(path, &database, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK &&
                sqlite3_exec(database, sql, append_row, text, NULL) == SQLITE_OK;
    ck_assert_msg(done, "%s: %s: %s", path, sql, sqlite3_errmsg(database));
    sqlite3_close(database);
    return keep(g_string_free(text, FALSE));
}

uint64_t query_number(const char *folder, const char *sql) {
    return g_ascii_strtoull(query_text(folder, sql), NULL, 10);
}

// Under --fast, an edge that only samples have shown has no count.
static uint64_t calls_in_row(struct csv_table callers, int row) {
    return *csv_cell(callers, row, "ncalls") ? csv_count(callers, row, "ncalls") : 0;
}

static uint64_t edge_calls(struct csv_table callers, const char *caller, const char *callee) {
    uint64_t calls = 0;
    for (int row = 0; row < callers.rows; row++) {
        if (!g_str_equal(csv_cell(callers, row, "callee"), callee)) continue;
        if (g_str_equal(caller, "*") || g_str_equal(csv_cell(callers, row, "caller"), caller)) {
            calls += calls_in_row(callers, row);
        }
    }
    return calls;
}

static uint64_t measure(const char *folder, struct csv_table callers, const char *subject) {
    static const char *const queries[][2] = {
        {"repairs", "SELECT repairs FROM run"},
        {"lost", "SELECT lost_calls FROM run"},
        {"warnings", "SELECT count(*) FROM warnings"},
        {"other_warnings", "SELECT count(*) FROM warnings WHERE kind != 'missed_samples'"},
        {"processes", "SELECT count(*) FROM processes"},
        {"evened_out", "SELECT evened_out FROM run"},
        {"threads", "SELECT count(*) FROM threads"},
        // Samples show processes and threads without hooks too, and patching may be refused.
        {"counted processes",
         "SELECT count(DISTINCT process) FROM threads JOIN edges ON thread = threads.id WHERE "
         "ncalls"},
        {"counted threads", "SELECT count(DISTINCT thread) FROM edges WHERE ncalls"},
        // A busy machine can cost samples, and those may fall in a stripped library or emulator.
        {"counted warnings",
         "SELECT count(*) FROM warnings"
         " WHERE kind NOT IN ('unpatched_hooks', 'missed_samples', 'missing_symbols')"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        if (g_str_equal(subject, queries[i][0])) return query_number(folder, queries[i][1]);
    }
    g_auto(GStrv) ends = g_strsplit(subject, ">", 2);
    ck_assert_msg(g_strv_length(ends) == 2, "'%s' is no subject", subject);
    return edge_calls(callers, ends[0], ends[1]);
}

static const char *describe_edges(struct csv_table callers) {
    GString *text = g_string_new("");
    for (int row = 0; row < callers.rows; row++) {
        g_string_append_printf(text, " %s>%s=%s", csv_cell(callers, row, "caller"),
                               csv_cell(callers, row, "callee"), csv_cell(callers, row, "ncalls"));
    }
    return keep(g_string_free(text, FALSE));
}

static bool lacks_hooks(struct csv_table callers, const char *func) {
    return edge_calls(callers, "*", func) == 0;
}

static void assert_no_other_callers(struct csv_table callers, const char *expectations,
                                    bool only_with_hooks) {
    g_autofree char *words = g_strdelimit(g_strconcat(" ", expectations, NULL), "\n", ' ');
    for (int row = 0; row < callers.rows; row++) {
        // A call that goes on in a child process or a resumed coroutine adds time, but no count.
        if (calls_in_row(callers, row) == 0) continue;
        if (only_with_hooks && lacks_hooks(callers, csv_cell(callers, row, "caller"))) continue;
        const char *callee = csv_cell(callers, row, "callee");
        g_autofree char *named = g_strdup_printf(">%s=", callee);
        g_autofree char *any = g_strdup_printf("*>%s=", callee);
        g_autofree char *edge =
            g_strdup_printf(" %s>%s=", csv_cell(callers, row, "caller"), callee);
        if (strstr(words, named) && !strstr(words, any) && !strstr(words, edge)) {
            ck_abort_msg("%s is unexpected in:%.1500s", edge, describe_edges(callers));
        }
    }
}

struct expectation {
    const char *subject;
    uint64_t low, high;
};

static GArray *parse_expectations(const char *text) {
    GArray *expectations = g_array_new(FALSE, FALSE, sizeof(struct expectation));
    g_auto(GStrv) words = g_strsplit_set(text, " \n", -1);
    for (char **word = words; *word; word++) {
        if (!**word) continue;
        char *range = strrchr(*word, '=');
        ck_assert_msg(range, "'%s' is no expectation", *word);
        struct expectation one = {.subject = keep(g_strndup(*word, range - *word))};
        char *rest = NULL;
        one.low = g_ascii_strtoull(range + 1, &rest, 10);
        one.high = *rest ? g_ascii_strtoull(rest + strlen(".."), NULL, 10) : one.low;
        g_array_append_val(expectations, one);
    }
    return expectations;
}

static void assert_met(const char *folder, struct csv_table callers, struct expectation expected) {
    uint64_t found = measure(folder, callers, expected.subject);
    if (found >= expected.low && found <= expected.high) return;
    ck_abort_msg("%s is %" PRIu64 ", not %" PRIu64 "..%" PRIu64 ", in:%.1500s %.500s",
                 expected.subject, found, expected.low, expected.high, describe_edges(callers),
                 query_text(folder, "SELECT message FROM warnings"));
}

static struct csv_table read_callers(const char *folder) {
    return csv_table_read(keep(g_build_filename(folder, "callers.csv", NULL)));
}

void assert_profile(const char *folder, const char *expectations) {
    struct csv_table callers = read_callers(folder);
    g_autoptr(GArray) all = parse_expectations(expectations);
    for (guint i = 0; i < all->len; i++) {
        assert_met(folder, callers, g_array_index(all, struct expectation, i));
    }
    assert_no_other_callers(callers, expectations, false);
}

static bool is_throttled(const char *folder, const char *func) {
    g_autofree char *sql =
        g_strdup_printf("SELECT count(*) FROM functions WHERE throttled AND func = '%s'", func);
    return query_number(folder, sql) > 0;
}

static bool has_throttled_caller(const char *folder, const char *callee) {
    g_autofree char *sql = g_strdup_printf(
        "SELECT count(*) FROM caller_totals JOIN functions ON id = caller_id"
        " WHERE throttled AND callee = '%s'",
        callee);
    return query_number(folder, sql) > 0;
}

static struct expectation allow_for_throttling(const char *folder, struct expectation expected) {
    if (g_str_equal(expected.subject, "repairs")) expected.low = 0;
    if (!strchr(expected.subject, '>')) return expected;
    g_auto(GStrv) ends = g_strsplit(expected.subject, ">", 2);
    if (is_throttled(folder, ends[1])) expected.low = 0;
    if (is_throttled(folder, ends[0])) expected.subject = keep(g_strconcat("*>", ends[1], NULL));
    if (!g_str_equal(ends[0], "*") && has_throttled_caller(folder, ends[1]))
        expected.high = UINT64_MAX;
    return expected;
}

void assert_throttled_profile(const char *folder, const char *expectations) {
    if (!query_number(folder, "SELECT count(*) FROM functions WHERE throttled")) {
        return assert_profile(folder, expectations);
    }
    struct csv_table callers = read_callers(folder);
    g_autoptr(GArray) all = parse_expectations(expectations);
    for (guint i = 0; i < all->len; i++) {
        assert_met(folder, callers,
                   allow_for_throttling(folder, g_array_index(all, struct expectation, i)));
    }
}

// Those of the edge, and those that came through functions without hooks.
static uint64_t calls_at_most(struct csv_table callers, const char *caller, const char *callee) {
    uint64_t calls = 0;
    for (int row = 0; row < callers.rows; row++) {
        if (!g_str_equal(csv_cell(callers, row, "callee"), callee)) continue;
        const char *found = csv_cell(callers, row, "caller");
        if (g_str_equal(found, caller) || lacks_hooks(callers, found))
            calls += calls_in_row(callers, row);
    }
    return calls;
}

// What all of a callee's edges add up to, since it may have no caller that is not named.
static struct expectation total_for(const GArray *all, const char *callee) {
    struct expectation total = {keep(g_strconcat("*>", callee, NULL)), 0, 0};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < all->len; i++) {
        struct expectation each = g_array_index(all, struct expectation, i);
        if (g_str_equal(each.subject, total.subject)) return each;
        if (!g_str_has_suffix(each.subject, total.subject + 1)) continue;
        if (!g_hash_table_add(seen, (char *)each.subject)) continue;
        total.low += each.low;
        total.high += each.high;
    }
    return total;
}

void assert_counted_profile(const char *folder, const char *expectations) {
    static const char *const counted_otherwise[] = {"processes", "threads", "warnings", NULL};
    struct csv_table callers = read_callers(folder);
    g_autoptr(GArray) all = parse_expectations(expectations);
    for (guint i = 0; i < all->len; i++) {
        struct expectation expected = g_array_index(all, struct expectation, i);
        if (g_str_equal(expected.subject, "repairs")) continue;
        g_auto(GStrv) ends = g_strsplit(expected.subject, ">", 2);
        if (ends[1]) {
            assert_met(folder, callers, total_for(all, ends[1]));
            if (calls_at_most(callers, ends[0], ends[1]) >= expected.low) expected.low = 0;
        } else if (g_strv_contains(counted_otherwise, expected.subject)) {
            expected.subject = keep(g_strconcat("counted ", expected.subject, NULL));
        }
        assert_met(folder, callers, expected);
    }
    assert_no_other_callers(callers, expectations, true);
}

static void assert_none(const char *folder, const char *sql) {
    const char *rows = query_text(folder, sql);
    ck_assert_msg(!*rows, "%s: %s gives %.500s", folder, sql, rows);
}

void assert_totals_are_evened_out(const char *folder) {
    assert_none(folder, "SELECT * FROM function_totals WHERE ccalls > ncalls OR tottime > cumtime");
    assert_none(folder,
                "SELECT * FROM (SELECT sum(ncalls) n, sum(tottime_ns) t FROM edges) e,"
                " (SELECT sum(ncalls) n, sum(tottime_ns) t FROM paths) p,"
                " (SELECT sum(ncalls) n FROM function_totals) f"
                " WHERE e.n != p.n OR e.t != p.t OR e.n != f.n");
    // A hook that is cut short can leave one call's time on only one side.
    assert_none(folder,
                "SELECT * FROM (SELECT sum(tottime_ns) self FROM edges),"
                " (SELECT sum(cumtime_ns) outermost FROM edges WHERE caller = 0)"
                " WHERE abs(self - outermost) > 1000 + outermost / 20");
}

void assert_totals_agree(const char *folder) {
    ck_assert_str_eq(query_text(folder, "SELECT evened_out FROM run"), "0");
    assert_totals_are_evened_out(folder);
}
