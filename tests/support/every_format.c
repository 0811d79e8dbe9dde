// Writes a profile in each format of the format table.
#include "tests/support/every_format.h"

#include "report/base/output_file.h"
#include "report/exports/exports.h"

static unsigned options_of(const struct view *view) {
    return (view->sort != SORT_CUMTIME ? OPTION_SORT : 0) | (view->top ? OPTION_TOP : 0) |
           (view->match ? OPTION_MATCH : 0) | (view_shows_edges(view) ? OPTION_EDGES : 0) |
           (view->each ? OPTION_BY : 0) | (view->by_rank ? OPTION_BY | OPTION_BY_RANK : 0);
}

static bool has_ranks(const struct profile *profile) {
    for (guint i = 0; i < profile->threads->len; i++) {
        if (profile_process(profile, profile_thread(profile, i)->process)->rank != NO_RANK) {
            return true;
        }
    }
    return false;
}

static bool applies(const struct format *format, const struct profile *profile,
                    const struct view *view) {
    bool of_section = view->scope.kind == SCOPE_SECTION;
    bool is_whole = !options_of(view) && !of_section;
    if (view->lines_of || view->slowest_of) return format_writer(format, view) != NULL;
    if (format->write == trace_write) return is_whole && view_check_timeline(profile, NULL);
    if (format->write == timers_write) return is_whole && profile->timers->len > 0;
    if (format->write_folder) return is_whole;
    if (of_section && format->needs_paths && !format->holds_sections) return false;
    return !(format->refuses & options_of(view)) && (!view->by_rank || has_ranks(profile));
}

static bool write_format(const struct format *format, struct report report, const char *path,
                         GError **error) {
    if (format->write_folder) return format->write_folder(report.profile, path, false, error);
    if (!report.view.top) report.view.top = format->default_top;
    FILE *out = fopen(path, "we");
    if (!out) return fail_to_write(error, path);
    bool written = format_writer(format, &report.view)(out, &report, error);
    return stream_finish(out, path, written ? error : NULL) && written;
}

bool every_format_write(const struct profile *profile, struct view view, const char *folder,
                        GError **error) {
    g_autofree char *list = format_names(FOR_REPORT, LIST_COMMAS);
    g_auto(GStrv) names = g_strsplit(list, ", ", -1);
    for (char **name = names; *name; name++) {
        const struct format *format = format_find(FOR_REPORT, *name);
        if (!applies(format, profile, &view)) continue;
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (!write_format(format, (struct report){.profile = profile, .view = view}, path, error)) {
            g_prefix_error(error, "--format %s: ", *name);
            return false;
        }
    }
    return true;
}
