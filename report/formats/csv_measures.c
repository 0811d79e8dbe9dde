// Writes the names and amounts of measures as CSV.
#include "report/formats/csv_measures.h"

void csv_amount(struct csv_writer *csv, enum measure measure, uint64_t amount) {
    if (!is_measured(amount)) {
        csv_empty(csv);
    } else if (measures[measure].is_time) {
        csv_seconds(csv, amount);
    } else {
        csv_integer(csv, amount);
    }
}

char *csv_columns_with(const char *columns, const struct measure_list *added,
                       const char *suffixes) {
    GString *all = g_string_new(columns);
    g_auto(GStrv) endings = suffixes ? g_strsplit(suffixes, ",", -1) : NULL;
    for (size_t i = 0; i < added->count; i++) {
        const char *name = measures[added->at[i]].name;
        if (!endings) g_string_append_printf(all, ",%s", name);
        for (GStrv ending = endings; ending && *ending; ending++) {
            g_string_append_printf(all, ",%s%s", name, *ending);
        }
    }
    return g_string_free(all, FALSE);
}
