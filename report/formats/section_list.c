// sections.csv: a row for each section, in order of beginning.
#include "report/formats/csv_measures.h"
#include "report/formats/format.h"
#include "report/model/section_groups.h"

#define SECTION_COLUMNS                                                                        \
    "section,file,pid,start,walltime,vs_median,ncalls,tottime,overhead,hottest,hottest_share," \
    "hottest_id,group"

static bool has_non_ascii_text(const struct profile *profile) {
    for (guint i = 0; i < profile->sections->len; i++) {
        if (!g_str_is_ascii(profile_section(profile, i)->name)) return true;
    }
    for (guint id = 1; id < profile->functions->len; id++) {
        if (!profile_function(profile, id)->ascii) return true;
    }
    return false;
}

// The row with the most self time; that of NO_FUNCTION when no time was recorded.
static struct row hottest_row(const struct table *table) {
    struct row hottest = {0};
    for (guint i = 0; i < table->rows->len; i++) {
        if (amount_or_zero(table_row(table, i)->tottime_ns) > hottest.tottime_ns)
            hottest = *table_row(table, i);
    }
    return hottest;
}

static void write_section(struct csv_writer *csv, const struct report *report, uint32_t index,
                          const struct section_group *group, const struct measure_list *added) {
    const struct profile *profile = report->profile;
    const struct section *section = profile_section(profile, index);
    g_autoptr(Table) table = table_new(profile, (struct scope){SCOPE_SECTION, index});
    struct row hottest = hottest_row(table);
    csv_text(csv, section->name);
    csv_text(csv, report->section_files[index]);
    csv_integer(csv, (uint32_t)profile_process(profile, section->process)->pid);
    csv_seconds(csv, section->start_ns);
    csv_seconds(csv, section->wall_ns);
    csv_ratio(csv, section->wall_ns, group->median_wall_ns);
    csv_amount(csv, MEASURE_NCALLS, table->ncalls);
    csv_amount(csv, MEASURE_TOTTIME, table->tottime_ns);
    csv_amount(csv, MEASURE_OVERHEAD, table->overhead_ns);
    csv_text(csv, profile_function(profile, hottest.function)->func);
    if (is_measured(table->tottime_ns)) {
        csv_ratio(csv, hottest.tottime_ns, table->tottime_ns);
    } else {
        csv_empty(csv);
    }
    csv_integer(csv, hottest.function);
    csv_text(csv, group->name);
    for (size_t i = 0; i < added->count; i++) {
        csv_amount(csv, added->at[i], table_total(table, added->at[i]));
    }
    csv_end_row(csv);
}

bool section_list_write(FILE *out, const struct report *report, G_GNUC_UNUSED GError **error) {
    struct csv_writer csv = {.out = out, .decimal_comma = report->decimal_comma};
    struct measure_list added = measures_in(IN_TOTALS, MEASURES_ADDED);
    g_autofree char *columns = csv_columns_with(SECTION_COLUMNS, &added, NULL);
    csv_header(&csv, columns, has_non_ascii_text(report->profile));
    g_autoptr(GPtrArray) groups = section_groups(report->profile);
    for (guint i = 0; i < groups->len; i++) {
        write_section(&csv, report, i, groups->pdata[i], &added);
    }
    return true;
}
