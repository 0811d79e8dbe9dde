// Looks measures up by name, and by the table that shows them.
#include "report/model/measure.h"

#include <glib.h>

#include "report/model/clocks.h"

#define FACTS(id, field, ...) [MEASURE_##id] = {.member = #field, __VA_ARGS__},
const struct measure_facts measures[ROW_MEASURES] = {EACH_MEASURE(FACTS)
                                                         EACH_LENGTH_MEASURE(FACTS)};

bool measure_find(const char *name, enum measure *measure) {
    for (enum measure each = 0; each < ROW_MEASURES; each++) {
        if (g_ascii_strcasecmp(name, measures[each].name) == 0 ||
            g_ascii_strcasecmp(name, measures[each].label) == 0) {
            *measure = each;
            return true;
        }
    }
    return false;
}

struct measure_list measures_in(enum measure_place place, enum measure_age age) {
    static const enum measure first_columns[] = {MEASURE_NCALLS, MEASURE_CCALLS, MEASURE_TOTTIME,
                                                 MEASURE_CUMTIME, MEASURE_OVERHEAD};
    struct measure_list list = {0};
    for (size_t i = 0; i < ROW_MEASURES; i++) {
        bool is_first = i < G_N_ELEMENTS(first_columns);
        enum measure measure = is_first ? first_columns[i] : (enum measure)i;
        if (age & (is_first ? MEASURES_FIRST : MEASURES_ADDED) &&
            measures[measure].places & place) {
            list.at[list.count++] = measure;
        }
    }
    return list;
}
