// Matches the options' FUNCs against the modules that processes post on the board.
#include "report/launch/selection.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "preload/shared/processor.h"
#include "report/base/figures.h"
#include "report/model/match.h"
#include "report/model/section_groups.h"
#include "report/record/catalog.h"

enum { MANY_SECTIONS = 2000 };

enum purpose { PURPOSE_ONLY, PURPOSE_SECTION, PURPOSE_TIMER };

struct pattern {
    const char *func;
    enum purpose purpose;
    uint32_t label;  // the place of `func` in the current board's text
    bool matched;
};

struct match {
    uint64_t offset;
    guint pattern;
};

struct selection {
    struct symbolizer *symbolizer;
    bool only;
    GArray *patterns;           // struct pattern
    GHashTable *matches;        // by symbolizer module: an array of struct match, sorted by offset
    GArray *new_matches;        // the one being filled
    GPtrArray *names;           // of every function seen, for suggestions
    uint32_t choice_count;      // on the current board
    uint32_t first_unanswered;  // of its requests
};

static void add_patterns(GArray *patterns, char **funcs, enum purpose purpose) {
    for (; funcs && *funcs; funcs++) {
        struct pattern pattern = {.func = *funcs, .purpose = purpose};
        g_array_append_val(patterns, pattern);
    }
}

struct selection *selection_new(struct symbolizer *symbolizer, struct function_options options) {
    g_autoptr(GArray) patterns = g_array_new(FALSE, FALSE, sizeof(struct pattern));
    add_patterns(patterns, options.only, PURPOSE_ONLY);
    bool only = patterns->len > 0;
    add_patterns(patterns, options.sections, PURPOSE_SECTION);
    add_patterns(patterns, options.timers, PURPOSE_TIMER);
    if (patterns->len == 0) return NULL;
    struct selection *selection = g_new0(struct selection, 1);
    selection->symbolizer = symbolizer;
    selection->only = only;
    selection->patterns = g_steal_pointer(&patterns);
    selection->matches = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    selection->names = g_ptr_array_new();
    return selection;
}

void selection_free(struct selection *selection) {
    g_array_unref(selection->patterns);
    g_hash_table_unref(selection->matches);
    g_ptr_array_unref(selection->names);
    g_free(selection);
}

static struct pattern *pattern_at(const struct selection *selection, guint index) {
    return &g_array_index(selection->patterns, struct pattern, index);
}

void selection_post(struct selection *selection, struct board *board) {
    board->has_choices = true;
    board->only = selection->only;
    selection->choice_count = selection->first_unanswered = 0;
    for (guint i = 0; i < selection->patterns->len; i++) {
        struct pattern *pattern = pattern_at(selection, i);
        pattern->label = board_add_text(board, pattern->func, strlen(pattern->func) + 1);
        board->has_sections |= pattern->purpose == PURPOSE_SECTION;
    }
}

static void match_function(uint64_t offset, const char *func, const char *signature,
                           void *context) {
    struct selection *selection = context;
    g_ptr_array_add(selection->names, (void *)func);
    for (guint i = 0; i < selection->patterns->len; i++) {
        struct pattern *pattern = pattern_at(selection, i);
        if (!func_matches(pattern->func, func, signature)) continue;
        pattern->matched = true;
        struct match match = {offset, i};
        g_array_append_val(selection->new_matches, match);
    }
}

static int compare_offsets(const void *left, const void *right) {
    return COMPARE(((const struct match *)left)->offset, ((const struct match *)right)->offset);
}

static const GArray *matches_in(struct selection *selection, const struct board *board,
                                const struct board_request *request) {
    size_t place = MIN(request->path, BOARD_TEXT_SIZE);
    g_autofree char *path =
        g_strndup(board->text + place, MIN(BOARD_TEXT_SIZE - place, RECORD_PATH_SIZE));
    struct module_identity identity = catalog_identity(path, &request->identity);
    struct symbolizer_module *module = symbolizer_open(selection->symbolizer, &identity);
    GArray *matches = g_hash_table_lookup(selection->matches, module);
    if (matches) return matches;
    matches = selection->new_matches = g_array_new(FALSE, FALSE, sizeof(struct match));
    symbolizer_each_function(module, match_function, selection);
    g_array_sort(matches, compare_offsets);
    g_hash_table_insert(selection->matches, module, matches);
    return matches;
}

static void write_choices(struct selection *selection, struct board *board, const GArray *matches) {
    struct board_choice *choice = NULL;
    for (guint i = 0; i < matches->len; i++) {
        const struct match *match = &g_array_index(matches, struct match, i);
        if (!choice || choice->offset != match->offset) {
            if (selection->choice_count == BOARD_CHOICE_LIMIT) {
                COUNT(board->unanswered);
                return;
            }
            choice = &board->choices[selection->choice_count++];
            choice->offset = match->offset;
        }
        const struct pattern *pattern = pattern_at(selection, match->pattern);
        if (pattern->purpose == PURPOSE_SECTION) choice->section_label = pattern->label;
        if (pattern->purpose == PURPOSE_TIMER) choice->timer_label = pattern->label;
    }
}

void selection_answer(struct selection *selection, struct board *board) {
    uint32_t count = ACQUIRE(board->request_count);
    for (uint32_t i = selection->first_unanswered; i < MIN(count, BOARD_REQUEST_LIMIT); i++) {
        struct board_request *request = &board->requests[i];
        uint32_t state = ACQUIRE(request->state);
        if (state != BOARD_REQUEST_EMPTY && i == selection->first_unanswered)
            selection->first_unanswered++;
        if (state != BOARD_REQUEST_ASKED) continue;
        request->first_choice = selection->choice_count;
        write_choices(selection, board, matches_in(selection, board, request));
        request->choice_count = selection->choice_count - request->first_choice;
        PUBLISH(request->state, BOARD_REQUEST_ANSWERED);
        syscall(SYS_futex, &request->state, FUTEX_WAKE, INT_MAX);
    }
}

char *selection_explain_miss(const struct selection *selection, const char *func) {
    for (guint i = 0; i < selection->patterns->len; i++) {
        if (pattern_at(selection, i)->func == func && pattern_at(selection, i)->matched)
            return NULL;
    }
    g_autofree char *near =
        near_names(func, (const char *const *)selection->names->pdata, selection->names->len);
    if (near) return g_strdup_printf("'%s' matched no function; did you mean %s?", func, near);
    return g_strdup_printf("'%s' matched no function in the instrumented code that ran.", func);
}

static void warn_of_many_sections(const char *func, struct profile *profile) {
    guint count = 0;
    for (guint i = 0; i < profile->sections->len; i++) {
        count += section_is_of_func(profile_section(profile, i), func);
    }
    if (count < MANY_SECTIONS) return;
    g_autofree char *sections = figure_count(count);
    profile_warn(profile, WARNING_MANY_SECTIONS,
                 "--section %s made %s sections, each of which slows the run and gets a file. "
                 "Name a function that is called less often, or use --timer.",
                 func, sections);
}

void selection_warn(const struct selection *selection, struct profile *profile) {
    static const char *const options[] = {"--only", "--section", "--timer"};
    for (guint i = 0; i < selection->patterns->len; i++) {
        const struct pattern *pattern = pattern_at(selection, i);
        g_autofree char *miss = selection_explain_miss(selection, pattern->func);
        if (miss)
            profile_warn(profile, WARNING_UNMATCHED_FUNC, "%s %s", options[pattern->purpose], miss);
        if (pattern->purpose == PURPOSE_SECTION) warn_of_many_sections(pattern->func, profile);
    }
}
