// The tables and views of profile.db.
#include "report/store/schema.h"

// Each table below defines ROW as the struct that holds one of its rows.
#define FIELD(label, member, kind) .name = (label), .offset = offsetof(ROW, member), .type = (kind)
#define NAMED(member, kind) FIELD(#member, member, kind)
#define ADDED_COUNT(label, member) {FIELD(label, member, COLUMN_COUNT), .added = true},

#define ROW struct run
static const struct schema_column run_columns[] = {
    {NAMED(command, COLUMN_TEXT)},
    {NAMED(ending, COLUMN_TEXT)},
    {NAMED(clock, COLUMN_TEXT), .comment = "such as wall or cpu; mixed after some merges"},
    {NAMED(throttle, COLUMN_BOOL), .comment = "1 under --throttle"},
    {NAMED(only, COLUMN_BOOL), .comment = "1 under --only"},
    {NAMED(started, COLUMN_BITS), .comment = "seconds since 1970"},
    {NAMED(wall_ns, COLUMN_COUNT)},
    {NAMED(samples, COLUMN_COUNT)},
    {NAMED(dropped_samples, COLUMN_COUNT), .comment = "taken inside the hooks"},
    {NAMED(repairs, COLUMN_COUNT), .comment = "calls closed without their exit hook"},
    {NAMED(lost_calls, COLUMN_COUNT)},
    {NAMED(evened_out, COLUMN_COUNT), .added = true, .comment = "tallies that did not add up"},
    {NAMED(lost_samples, COLUMN_COUNT), .added = true, .comment = "under --fast"},
    {NAMED(cut_stacks, COLUMN_COUNT), .added = true, .comment = "samples without a whole stack"},
    {NAMED(inlined_calls, COLUMN_COUNT), .added = true,
     .comment = "of functions that were hooked in an inlined copy"},
    {0},
};
#undef ROW

#define ROW struct stored_warning
static const struct schema_column warning_columns[] = {
    {NAMED(message, COLUMN_TEXT)},
    {NAMED(kind, COLUMN_TEXT), .added = true},
    {0},
};
#undef ROW

// Its row is a lone `const char *`.
static const struct schema_column file_columns[] = {
    {.name = "name", .type = COLUMN_TEXT, .comment = "a file that callprof wrote in this folder"},
    {0},
};

#define ROW struct function
static const struct schema_column function_columns[] = {
    {NAMED(func, COLUMN_TEXT)},
    {NAMED(signature, COLUMN_TEXT)},
    {NAMED(linkage, COLUMN_TEXT), .comment = "the name in the symbol table"},
    {NAMED(file, COLUMN_TEXT)},
    {NAMED(line, COLUMN_UINT32), .comment = "0 when unknown"},
    {NAMED(module, COLUMN_TEXT)},
    {NAMED(build_id, COLUMN_TEXT)},
    {FIELD("address", offset, COLUMN_BITS), .comment = "as the module's ELF file states it"},
    {NAMED(throttled, COLUMN_BOOL)},
    {0},
};
#undef ROW

#define ROW struct process
static const struct schema_column process_columns[] = {
    {NAMED(pid, COLUMN_INT32)},
    {NAMED(rank, COLUMN_INT32), .comment = "-1 outside MPI and Slurm"},
    {NAMED(host, COLUMN_TEXT)},
    {NAMED(command, COLUMN_TEXT)},
    {NAMED(ending, COLUMN_TEXT)},
    {NAMED(wall_ns, COLUMN_COUNT)},
    {NAMED(started_ns, COLUMN_BITS), .added = true, .comment = "since 1970; 0 when unknown"},
    {NAMED(has_lengths, COLUMN_BOOL), .added = true, .comment = "1 if each call was timed"},
    {NAMED(timeline_least_ns, COLUMN_BITS), .added = true,
     .comment = "shorter calls may be missing from the timeline; 0 without one"},
    {0},
};
#undef ROW

#define ROW struct stored_thread
#define THREAD_MEASURE(id, member, ...) ADDED_COUNT("path_" #member, paths.member)
static const struct schema_column thread_columns[] = {
    {FIELD("process", thread.process, COLUMN_INDEX), .target = TABLE_PROCESSES},
    {FIELD("tid", thread.tid, COLUMN_INT32), .comment = "0 for `other threads`"},
    {FIELD("name", thread.name, COLUMN_TEXT)},
    {FIELD("path_calls", paths.ncalls, COLUMN_COUNT), .nullable = true,
     .comment = "the sum of its paths' ncalls"},
    {FIELD("path_ns", paths.time_ns, COLUMN_COUNT), .comment = "the sum of its paths' tottime_ns"},
    // clang-format off
    EACH_PATH_MEASURE(THREAD_MEASURE)
    {0},
    // clang-format on
};
#undef ROW

#define ROW struct stored_edge
#define EDGE_MEASURE(id, member, ...) ADDED_COUNT(#member, edge.member)
// clang-format off
#define EDGE_COLUMNS                                                                            \
    {FIELD("caller", edge.caller, COLUMN_ID), .target = TABLE_FUNCTIONS, .optional = true},     \
    {FIELD("callee", edge.callee, COLUMN_ID), .target = TABLE_FUNCTIONS},                       \
    {FIELD("ncalls", edge.ncalls, COLUMN_COUNT), .nullable = true},                             \
    {FIELD("ccalls", edge.ccalls, COLUMN_COUNT), .nullable = true,                              \
     .comment = "while this edge was not open"},                                                \
    {FIELD("tottime_ns", edge.tottime_ns, COLUMN_COUNT), .nullable = true},                     \
    {FIELD("cumtime_ns", edge.cumtime_ns, COLUMN_COUNT), .nullable = true},                     \
    {FIELD("overhead_ns", edge.overhead_ns, COLUMN_COUNT), .nullable = true,                    \
     .comment = "part of tottime_ns"},                                                          \
    {FIELD("primitive_calls", edge.primitive_calls, COLUMN_COUNT), .nullable = true,            \
     .comment = "its share of the callee's ccalls"},                                            \
    {FIELD("primitive_ns", edge.primitive_ns, COLUMN_COUNT), .nullable = true,                  \
     .comment = "its share of the callee's cumtime"},                                           \
    EACH_ADDED_MEASURE(EDGE_MEASURE)
static const struct schema_column edge_columns[] = {
    {FIELD("thread", owner, COLUMN_INDEX), .target = TABLE_THREADS},
    EDGE_COLUMNS
    {0},
};
static const struct schema_column section_edge_columns[] = {
    {FIELD("section", owner, COLUMN_INDEX), .target = TABLE_SECTIONS},
    EDGE_COLUMNS
    {0},
};
// clang-format on
#undef ROW

#define ROW struct via
static const struct schema_column via_columns[] = {
    {NAMED(caller, COLUMN_ID), .target = TABLE_FUNCTIONS, .optional = true},
    {NAMED(callee, COLUMN_ID), .target = TABLE_FUNCTIONS},
    {NAMED(frames, COLUMN_TEXT), .comment = "the uninstrumented frames between the two"},
    {0},
};
#undef ROW

#define ROW struct section
static const struct schema_column section_columns[] = {
    {NAMED(name, COLUMN_TEXT)},
    {NAMED(process, COLUMN_INDEX), .target = TABLE_PROCESSES},
    {NAMED(start_ns, COLUMN_COUNT), .comment = "since the process began"},
    {NAMED(wall_ns, COLUMN_COUNT)},
    {0},
};
#undef ROW

#define ROW struct timer
static const struct schema_column timer_columns[] = {
    {NAMED(parent, COLUMN_INDEX), .target = TABLE_TIMERS, .optional = true},
    {NAMED(name, COLUMN_TEXT)},
    {NAMED(count, COLUMN_COUNT)},
    {NAMED(total_ns, COLUMN_COUNT)},
    {0},
};
#undef ROW

#define ROW struct source_line
static const struct schema_column line_columns[] = {
    {NAMED(function, COLUMN_ID), .target = TABLE_FUNCTIONS},
    {NAMED(file, COLUMN_TEXT)},
    {NAMED(line, COLUMN_UINT32), .comment = "0 when unknown"},
    {NAMED(tottime_ns, COLUMN_COUNT)},
    {NAMED(built_ns, COLUMN_BITS),
     .comment = "the module's time stamp, since 1970; 0 when unknown"},
    {0},
};
#undef ROW

#define ROW struct stored_lengths
// clang-format off
#define LENGTH_COLUMNS                                                                          \
    {FIELD("function", lengths.function, COLUMN_ID), .target = TABLE_FUNCTIONS},                \
    {FIELD("short_calls", lengths.short_calls, COLUMN_COUNT), .comment = "below 512 ns"},       \
    {FIELD("short_ns", lengths.short_ns, COLUMN_COUNT), .comment = "their sum"},                \
    {FIELD("longest_ns", lengths.longest_ns, COLUMN_COUNT), .nullable = true},                  \
    {FIELD("longest_is_bound", lengths.longest_is_bound, COLUMN_BOOL)},                         \
    {NAMED(first_bucket, COLUMN_UINT32),                                                        \
     .comment = "bucket b starts at (16 + b % 16) << (b / 16 + 5) ns"},                         \
    {NAMED(counts, COLUMN_TEXT), .comment = "of the buckets from that one on; empty is 0"},
static const struct schema_column length_columns[] = {
    {FIELD("process", owner, COLUMN_INDEX), .target = TABLE_PROCESSES},
    LENGTH_COLUMNS
    {0},
};
static const struct schema_column section_length_columns[] = {
    {FIELD("section", owner, COLUMN_INDEX), .target = TABLE_SECTIONS},
    LENGTH_COLUMNS
    {0},
};
#undef ROW

#define ROW struct row
#define PERCENTILE(id, member, ...) {NAMED(member, COLUMN_COUNT), .nullable = true},
static const struct schema_column percentile_columns[] = {
    {NAMED(function, COLUMN_ID), .target = TABLE_FUNCTIONS},
    EACH_LENGTH_MEASURE(PERCENTILE)
    {0},
};
#undef ROW

// A struct stored_slow_call begins with a struct call, so these columns serve both.
_Static_assert(offsetof(struct stored_slow_call, slow.call) == 0, "the call must come first");
_Static_assert(sizeof(enum call_ending) == sizeof(uint32_t), "an ending is a COLUMN_UINT32");
#define CALL_COLUMN(member, kind) \
    .name = #member, .offset = offsetof(struct call, member), .type = (kind)
#define CALL_COLUMNS                                                                            \
    {CALL_COLUMN(function, COLUMN_ID), .target = TABLE_FUNCTIONS},                              \
    {CALL_COLUMN(process, COLUMN_INDEX), .target = TABLE_PROCESSES},                            \
    {CALL_COLUMN(tid, COLUMN_INT32)},                                                           \
    {CALL_COLUMN(ending, COLUMN_UINT32), .comment = "0 returned, 1 unfinished, 2 cut off"},     \
    {CALL_COLUMN(start_ns, COLUMN_COUNT), .comment = "since the process began"},                \
    {CALL_COLUMN(duration_ns, COLUMN_COUNT)},                                                   \
    {CALL_COLUMN(worktime_ns, COLUMN_COUNT), .nullable = true},                                 \
    {CALL_COLUMN(blocked_ns, COLUMN_COUNT), .nullable = true},                                  \
    {CALL_COLUMN(preempted_ns, COLUMN_COUNT), .nullable = true},
static const struct schema_column timeline_columns[] = {
    CALL_COLUMNS
    {0},
};

#define ROW struct long_phase
static const struct schema_column phase_columns[] = {
    {NAMED(name, COLUMN_TEXT)},
    {NAMED(process, COLUMN_INDEX), .target = TABLE_PROCESSES},
    {NAMED(tid, COLUMN_INT32)},
    {NAMED(start_ns, COLUMN_COUNT), .comment = "since the process began"},
    {NAMED(duration_ns, COLUMN_COUNT)},
    {0},
};
#undef ROW

#define ROW struct stored_slow_call
#define CALLEE_COLUMNS(number)                                                                  \
    {FIELD("callee" #number, slow.callees[(number) - 1].function, COLUMN_ID),                   \
     .target = TABLE_FUNCTIONS, .optional = true},                                              \
    {FIELD("callee" #number "_ns", slow.callees[(number) - 1].ns, COLUMN_COUNT)},
static const struct schema_column slowest_columns[] = {
    CALL_COLUMNS
    {NAMED(callers, COLUMN_TEXT), .comment = "function ids between commas, outermost first"},
    {FIELD("callers_are_cut", slow.callers_are_cut, COLUMN_BOOL)},
    CALLEE_COLUMNS(1) CALLEE_COLUMNS(2) CALLEE_COLUMNS(3)
    {0},
};
// clang-format on
#undef ROW

#define ROW struct ranked_path
#define PATH_MEASURE(id, member, ...) \
    ADDED_COUNT(#member, path.member) ADDED_COUNT("inclusive_" #member, inclusive.member)
static const struct schema_column path_columns[] = {
    {NAMED(thread, COLUMN_INDEX), .target = TABLE_THREADS},
    {FIELD("parent", path.parent, COLUMN_INDEX), .target = TABLE_PATHS, .optional = true},
    {FIELD("function", path.function, COLUMN_ID), .target = TABLE_FUNCTIONS, .optional = true},
    {FIELD("ncalls", path.ncalls, COLUMN_COUNT), .nullable = true},
    {FIELD("tottime_ns", path.tottime_ns, COLUMN_COUNT)},
    {FIELD("inclusive_calls", inclusive.ncalls, COLUMN_COUNT), .nullable = true,
     .comment = "with all below it"},
    {FIELD("inclusive_ns", inclusive.time_ns, COLUMN_COUNT), .comment = "falls as id rises"},
    // clang-format off
    EACH_PATH_MEASURE(PATH_MEASURE)
    {0},
    // clang-format on
};
#undef ROW

const struct schema_table schema_tables[TABLE_COUNT] = {
    [TABLE_RUN] = {"run", .columns = run_columns},
    [TABLE_WARNINGS] = {"warnings", .columns = warning_columns},
    [TABLE_FILES] = {"files", .columns = file_columns},
    [TABLE_FUNCTIONS] = {"functions", .columns = function_columns},
    [TABLE_PROCESSES] = {"processes", .columns = process_columns},
    [TABLE_THREADS] = {"threads", .columns = thread_columns},
    [TABLE_EDGES] = {"edges", .columns = edge_columns},
    [TABLE_VIAS] = {"vias", .columns = via_columns},
    [TABLE_SECTIONS] = {"sections", .columns = section_columns},
    [TABLE_SECTION_EDGES] = {"section_edges", .columns = section_edge_columns},
    [TABLE_TIMERS] = {"timers", .columns = timer_columns},
    [TABLE_LINES] = {"lines", .columns = line_columns, .added = true},
    [TABLE_LENGTHS] = {"lengths", .columns = length_columns, .added = true},
    [TABLE_SECTION_LENGTHS] = {"section_lengths", .columns = section_length_columns, .added = true},
    [TABLE_PERCENTILES] = {"percentiles", .columns = percentile_columns, .added = true},
    [TABLE_SLOWEST] = {"slowest", .columns = slowest_columns, .added = true},
    [TABLE_PHASES] = {"long_phases", .columns = phase_columns, .added = true},
    [TABLE_TIMELINE] = {"timeline", .columns = timeline_columns, .added = true},
    [TABLE_PATHS] = {"paths", .columns = path_columns},
};

// SQL's sum passes over NULL, which would show a part as the whole.
static void append_total(GString *sql, enum measure measure, enum measure_place place) {
    const struct measure_facts *facts = &measures[measure];
    const char *column = place == IN_FUNCTIONS && facts->share ? facts->share : facts->member;
    if (measure_is_length(measure)) {
        g_string_append_printf(sql, ",\n    %s / 1e9 AS \"%s\"", column, facts->name);
        return;
    }
    if (facts->sums_known) {
        g_string_append_printf(sql, ",\n    sum(%s) AS \"%s\"", column, facts->name);
        return;
    }
    g_string_append_printf(sql, ",\n    CASE count(%s) WHEN count(*) THEN %s(%s)%s END AS \"%s\"",
                           column, facts->is_maximum ? "max" : "sum", column,
                           facts->is_time ? " / 1e9" : "", facts->name);
}

static void append_totals(GString *sql, struct measure_list list, enum measure_place place) {
    for (size_t i = 0; i < list.count; i++) append_total(sql, list.at[i], place);
}

static void append_views(GString *sql) {
    struct measure_list leading = measures_in(IN_CALLERS, MEASURES_FIRST);
    g_string_append(sql, "CREATE VIEW function_totals AS\nSELECT func");
    append_totals(sql, leading, IN_FUNCTIONS);
    g_string_append(sql, ",\n    file, line, module, functions.id AS id, signature");
    append_total(sql, MEASURE_OVERHEAD, IN_FUNCTIONS);
    append_totals(sql, measures_in(IN_FUNCTIONS, MEASURES_ADDED), IN_FUNCTIONS);
    g_string_append(sql,
                    "\nFROM edges JOIN functions ON functions.id = edges.callee\n"
                    "    LEFT JOIN percentiles ON percentiles.function = functions.id\n"
                    "GROUP BY functions.id ORDER BY cumtime DESC;\n"
                    "CREATE VIEW caller_totals AS\n"
                    "SELECT coalesce(above.func, '') AS caller, below.func AS callee");
    append_totals(sql, leading, IN_CALLERS);
    g_string_append(sql, ",\n    edges.caller AS caller_id, edges.callee AS callee_id");
    append_totals(sql, measures_in(IN_CALLERS, MEASURES_ADDED), IN_CALLERS);
    g_string_append(sql,
                    "\nFROM edges JOIN functions AS below ON below.id = edges.callee\n"
                    "    LEFT JOIN functions AS above ON above.id = edges.caller\n"
                    "GROUP BY caller_id, callee_id ORDER BY cumtime DESC;\n");
}

static void append_column(GString *sql, const struct schema_column *column) {
    g_string_append_printf(sql, "    %s %s%s", column->name,
                           column->type == COLUMN_TEXT ? "TEXT" : "INTEGER",
                           column[1].name ? "," : "");
    if (column->type == COLUMN_ID || column->type == COLUMN_INDEX) {
        g_string_append_printf(sql, "  -- %s.id%s", schema_tables[column->target].name,
                               column->optional ? ", or 0 for none" : "");
    } else if (column->comment) {
        g_string_append_printf(sql, "  -- %s", column->comment);
    }
    g_string_append_c(sql, '\n');
}

char *schema_sql(void) {
    GString *sql = g_string_new(NULL);
    g_string_printf(sql, "PRAGMA application_id = %d;\nPRAGMA user_version = %d;\n",
                    SCHEMA_APPLICATION_ID, SCHEMA_VERSION);
    for (const struct schema_table *table = schema_tables; table < schema_tables + TABLE_COUNT;
         table++) {
        g_string_append_printf(sql, "CREATE TABLE %s (\n    id INTEGER PRIMARY KEY,\n",
                               table->name);
        for (const struct schema_column *column = table->columns; column->name; column++) {
            append_column(sql, column);
        }
        g_string_append(sql, ");\n");
    }
    append_views(sql);
    return g_string_free(sql, FALSE);
}
