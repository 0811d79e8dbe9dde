// Names the sections that are worth a look.
#include "report/formats/section_summary.h"

#include "report/base/figures.h"
#include "report/formats/notes.h"
#include "report/model/section_groups.h"
#include "report/model/work.h"

// A section stands out at twice its group's median, which takes three sections to mean anything.
enum { OUTLIER_FACTOR = 2, SMALLEST_GROUP = 3, WIDEST_NAME = 60 };

static char *shown_name(const struct section *section) {
    g_autofree char *clean = terminal_clean(section->name);
    return terminal_shorten(clean, WIDEST_NAME);
}

static const struct section *print_slowest(const struct terminal *terminal,
                                           const struct profile *profile) {
    const struct section *slowest = profile_section(profile, 0);
    for (guint i = 1; i < profile->sections->len; i++) {
        const struct section *section = profile_section(profile, i);
        if (section->wall_ns > slowest->wall_ns) slowest = section;
    }
    g_autofree char *count = figure_counted(profile->sections->len, "section", "sections");
    g_autofree char *name = shown_name(slowest);
    g_autofree char *time = figure_time(slowest->wall_ns);
    terminal_print(terminal, "%s%s '%s' (%s).", count,
                   profile->sections->len > 1 ? "; the slowest is" : ":", name, time);
    return slowest;
}

// The time that a section which stands out took beyond the median; otherwise 0.
static uint64_t excess_ns(const struct section *section, const struct section_group *group) {
    bool stands_out = group->count >= SMALLEST_GROUP &&
                      section->wall_ns / OUTLIER_FACTOR >= group->median_wall_ns;
    return stands_out ? section->wall_ns - group->median_wall_ns : 0;
}

// The slowest section is often just the outermost, so a slow episode needs a line of its own.
static const struct section *print_outlier(const struct terminal *terminal,
                                           const struct profile *profile) {
    g_autoptr(GPtrArray) groups = section_groups(profile);
    const struct section *outlier = NULL;
    const struct section_group *group = NULL;
    for (guint i = 0; i < groups->len; i++) {
        const struct section *section = profile_section(profile, i);
        if (excess_ns(section, groups->pdata[i]) > (outlier ? excess_ns(outlier, group) : 0)) {
            outlier = section;
            group = groups->pdata[i];
        }
    }
    if (!outlier) return NULL;
    g_autofree char *name = shown_name(outlier);
    g_autofree char *time = figure_time(outlier->wall_ns);
    g_autofree char *median = figure_time(group->median_wall_ns);
    terminal_print(terminal, "'%s' took %s; the median of the %u like it is %s.", name, time,
                   group->count, median);
    return outlier;
}

static void print_hottest(const struct terminal *terminal, const struct profile *profile,
                          const struct section *section) {
    struct scope scope = {SCOPE_SECTION, (uint32_t)(section - profile_section(profile, 0))};
    g_autoptr(Table) table = table_new(profile, scope);
    uint64_t work_ns = table_work_ns(table);
    if (!is_measured(work_ns) || work_ns == 0) return;
    table_sort(table, SORT_WORKTIME);
    const struct row *hottest = table_row(table, 0);
    g_autofree char *work = figure_time(work_ns);
    g_autofree char *name = note_func(profile, hottest->function);
    terminal_print(terminal, "Of its %s of work, %u%% is in %s.", work,
                   percent_of(hottest->worktime_ns, work_ns), name);
}

const struct section *section_summary_print(const struct terminal *terminal,
                                            const struct profile *profile) {
    if (profile->sections->len == 0) return NULL;
    const struct section *slowest = print_slowest(terminal, profile);
    const struct section *outlier = print_outlier(terminal, profile);
    const struct section *notable = outlier ? outlier : slowest;
    print_hottest(terminal, profile, notable);
    return notable;
}
