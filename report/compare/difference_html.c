// Writes a difference as one web page. The scripts in page/ read it as they would a profile whose
// functions are the groups, and whose threads are those of both sides.
#include "report/base/embedded.h"
#include "report/base/error.h"
#include "report/compare/caller_changes.h"
#include "report/compare/difference_report.h"
#include "report/compare/sampling_error.h"
#include "report/formats/sample_notes.h"
#include "report/html/document.h"
#include "report/html/html_data.h"

#define EMBED(name, file) EMBED_TEXT(name, "report/compare/page/" file)

EMBED(diff_page, "diff.html");
EMBED(diff_styles, "diff.css");
EMBED(diff_changes, "changes.js");
EMBED(diff_paths, "path_changes.js");
EMBED(diff_start, "diff.js");

static const char *const scripts[] = {diff_changes, diff_paths, diff_start, NULL};

// The user's own words need not be UTF-8.
static json_t *describe_text(const char *text) {
    g_autofree char *valid = text_make_valid(text);
    return json_string(valid);
}

static json_t *describe_lines(const GPtrArray *lines) {
    json_t *list = json_array();
    for (guint i = 0; lines && i < lines->len; i++)
        json_array_append_new(list, describe_text(lines->pdata[i]));
    return list;
}

static json_t *describe_functions(const struct difference *difference) {
    json_t *list = json_array();
    json_array_append_new(
        list, html_data_function(profile_function(difference->profiles[NEW], NO_FUNCTION)));
    for (guint group = 1; group <= difference->all->len; group++) {
        const struct change *change = difference_group(difference, group);
        struct function function = change->function;
        function.throttled = change->sides[OLD].throttled || change->sides[NEW].throttled;
        json_array_append_new(list, html_data_function(&function));
    }
    return list;
}

// The metric, and the measures that stand beside it.
static struct measure_list choose_measures(enum measure metric) {
    static const enum measure usual[] = {MEASURE_NCALLS, MEASURE_TOTTIME, MEASURE_CUMTIME,
                                         MEASURE_WORKTIME};
    struct measure_list list = {1, {metric}};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++) {
        if (usual[i] != metric) list.at[list.count++] = usual[i];
    }
    return list;
}

static json_t *describe_measures(const struct measure_list *shown) {
    json_t *list = json_array();
    for (size_t i = 0; i < shown->count; i++) {
        const struct measure_facts *facts = &measures[shown->at[i]];
        json_array_append_new(
            list, json_pack("{ss ss sb sb}", "label", facts->label, "title", facts->title, "isTime",
                            facts->is_time, "ofCallers", (facts->places & IN_CALLERS) != 0));
    }
    return list;
}

// An amount or null for each measure; just null where the function is absent.
static json_t *describe_amounts(const struct amounts *amounts, const struct measure_list *shown) {
    if (amounts->functions == 0) return json_null();
    json_t *list = json_array();
    for (size_t i = 0; i < shown->count; i++)
        json_array_append_new(list, document_amount(amounts->of[shown->at[i]]));
    return list;
}

static json_t *describe_change(const struct change *change, const struct measure_list *shown) {
    return json_pack("[iiboo]", change->group, change->caller_group, change->within_error,
                     describe_amounts(&change->sides[OLD], shown),
                     describe_amounts(&change->sides[NEW], shown));
}

static json_t *describe_changes(const GArray *changes, const struct measure_list *shown) {
    json_t *list = json_array();
    for (guint i = 0; i < changes->len; i++) {
        json_array_append_new(list,
                              describe_change(&g_array_index(changes, struct change, i), shown));
    }
    return list;
}

static json_t *describe_listed(const struct difference_report *report) {
    const struct difference *difference = report->difference;
    json_t *list = json_array();
    for (guint i = 0; i < difference->changes->len && (!report->top || i < report->top); i++) {
        json_array_append_new(list, json_integer(difference_change(difference, i)->group));
    }
    return list;
}

static json_t *describe_side(const struct difference_report *report, enum side side) {
    const struct difference *difference = report->difference;
    return json_pack("{so si sf}", "name", describe_text(report->names[side]), "threadCount",
                     difference->profiles[side]->threads->len, "sampleStep",
                     sampling_step_ns(difference, side, MEASURE_TOTTIME));
}

static json_t *describe_difference(const struct difference_report *report) {
    const struct difference *difference = report->difference;
    struct measure_list shown = choose_measures(difference->metric);
    g_autoptr(GArray) pairs = caller_changes_new(difference, false);
    return json_pack(
        "{so ss s[] s[] s[] s[] s[oo] si so so so so so so so so}", "functions",
        describe_functions(difference), "noCaller",
        describe_no_caller(&difference->profiles[NEW]->run), "vias", "processes", "threads",
        "sections", "sides", describe_side(report, OLD), describe_side(report, NEW),
        "samplingErrors", SAMPLING_ERRORS, "measures", describe_measures(&shown), "whole",
        describe_change(&difference->whole, &shown), "changes",
        describe_changes(difference->all, &shown), "listed", describe_listed(report), "pairs",
        describe_changes(pairs, &shown), "renames", describe_lines(difference->renames), "warnings",
        describe_lines(difference->warnings), "verdict", describe_lines(report->verdict));
}

bool difference_write_html(FILE *out, const struct difference_report *report, GError **error) {
    const struct difference *difference = report->difference;
    json_auto_t *description = describe_difference(report);
    if (!description) return fail(error, "there is not enough memory for the HTML page");
    const char *rest = document_begin(out, diff_page, diff_styles);
    document_describe(out, description);
    for (enum side side = OLD; side < SIDES; side++) {
        uint32_t first_thread = side == OLD ? 0 : difference->profiles[OLD]->threads->len;
        if (!html_data_write_paths(out, difference->profiles[side], first_thread,
                                   difference->groups[side], error))
            return false;
    }
    document_end(out, rest, scripts);
    return true;
}
