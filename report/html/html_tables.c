// Writes edges, not rows, since the page hides functions and sums threads by itself.
#include "report/html/html_tables.h"

#include "report/html/document.h"
#include "report/model/section_groups.h"

enum {
    USUAL_SECTIONS = 6,    // of a group: the five that page/siblings.js compares with, and itself
    BUCKETS_PER_EDGE = 8,  // that take as much room
};

// Each is: caller, callee, an amount for each measure, primitive calls, primitive time.
static void write_edges(FILE *out, const GArray *edges) {
    for (guint i = 0; i < edges->len; i++) {
        const struct edge *edge = &g_array_index(edges, struct edge, i);
        fprintf(out, "%s%u,%u", i ? "," : "", edge->caller, edge->callee);
        for (enum measure measure = 0; measure < MEASURES; measure++) {
            document_add_amount(out, edge_amount(edge, measure));
        }
        document_add_amount(out, edge->primitive_calls);
        document_add_amount(out, edge->primitive_ns);
    }
}

// [id, 1 if the longest is a bound, p50, p90, p99, max, short calls, bucket, calls, bucket, ...]
static void write_lengths(FILE *out, const struct row *row) {
    fprintf(out, "[%u,%d", row->function, row_max_is_bound(row));
    for (enum measure measure = MEASURES; measure < ROW_MEASURES; measure++) {
        document_add_amount(out, row_amount(row, measure));
    }
    document_add_amount(out, row->lengths->short_calls);
    for (uint32_t i = 0; i < row->lengths->bucket_count; i++) {
        document_add_amount(out, row->lengths->buckets[i].bucket);
        document_add_amount(out, row->lengths->buckets[i].calls);
    }
    fputs("]", out);
}

// Returns the room that it took, in edges.
static size_t write_table(FILE *out, const char *kind, const struct table *table) {
    fprintf(out, OPEN_BLOCK("table-%s-%u") "{\"edges\":[", kind, table->scope.index);
    write_edges(out, table->edges);
    fputs("],\"lengths\":[", out);
    size_t buckets = 0;
    for (guint i = 0; i < table->rows->len; i++) {
        const struct row *row = table_row(table, i);
        if (!row->lengths) continue;
        if (buckets > 0) fputs(",", out);
        write_lengths(out, row);
        buckets += 1 + row->lengths->bucket_count;
    }
    fputs("]}" CLOSE_BLOCK, out);
    return table->edges->len + buckets / BUCKETS_PER_EDGE;
}

// A thread or a section, with its claim to a place in the file.
struct part {
    struct scope scope;
    uint64_t claim_ns;
};

static int compare_claims(const void *left, const void *right) {
    return COMPARE(((const struct part *)right)->claim_ns, ((const struct part *)left)->claim_ns);
}

static void write_parts(FILE *out, const struct profile *profile, const char *kind, GArray *parts) {
    g_array_sort(parts, compare_claims);
    size_t written = 0;
    for (guint i = 0; i < parts->len && written < HTML_MOST_EDGES; i++) {
        g_autoptr(Table) table = table_new(profile, g_array_index(parts, struct part, i).scope);
        written += write_table(out, kind, table);
    }
}

static void write_threads(FILE *out, const struct profile *profile) {
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    for (uint32_t i = 0; i < profile->threads->len; i++) {
        const GArray *edges = profile_thread(profile, i)->edges;
        struct part part = {{SCOPE_THREAD, i}, 0};
        for (guint j = 0; j < edges->len; j++) {
            part.claim_ns += amount_or_zero(g_array_index(edges, struct edge, j).tottime_ns);
        }
        g_array_append_val(parts, part);
    }
    write_parts(out, profile, "thread", parts);
}

// A slow section is compared with those around its group's median, so these get the claim of the
// group's slowest.
static void promote_usual_sections(const struct profile *profile, GArray *parts) {
    struct tally {
        uint32_t seen;
        uint64_t longest_ns;
    };
    g_autoptr(GPtrArray) groups = section_groups(profile);
    g_autoptr(GHashTable) tallies = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_array_sort(parts, compare_claims);
    for (guint i = 0; i < parts->len; i++) {
        struct part *part = &g_array_index(parts, struct part, i);
        struct section_group *group = groups->pdata[part->scope.index];
        struct tally *tally = g_hash_table_lookup(tallies, group);
        if (!tally) {
            tally = g_memdup2(&(struct tally){0, part->claim_ns}, sizeof *tally);
            g_hash_table_insert(tallies, group, tally);
        }
        int64_t from_median = (int64_t)tally->seen++ - group->count / 2;
        if (ABS(from_median) <= USUAL_SECTIONS / 2) part->claim_ns = tally->longest_ns;
    }
}

static void write_sections(FILE *out, const struct profile *profile, struct scope chosen) {
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(struct part));
    for (uint32_t i = 0; i < profile->sections->len; i++) {
        struct part part = {{SCOPE_SECTION, i}, profile_section(profile, i)->wall_ns};
        g_array_append_val(parts, part);
    }
    promote_usual_sections(profile, parts);
    for (guint i = 0; chosen.kind == SCOPE_SECTION && i < parts->len; i++) {
        struct part *part = &g_array_index(parts, struct part, i);
        if (part->scope.index == chosen.index) part->claim_ns = UINT64_MAX;
    }
    write_parts(out, profile, "section", parts);
}

void html_tables_write(FILE *out, const struct report *report, const struct table *whole) {
    write_table(out, "all", whole);
    // The table of a lone thread is that of the whole run.
    if (report->profile->threads->len > 1) write_threads(out, report->profile);
    write_sections(out, report->profile, report->view.scope);
}
