// Checks and applies `--hide`, and says what came of it.
#include "report/commands/hide_option.h"

#include <string.h>

#include "report/base/error.h"
#include "report/commands/message.h"
#include "report/model/hiding.h"
#include "report/model/match.h"

bool hide_option_check(GStrv texts, GError **error) {
    for (; texts && *texts; texts++) {
        if (!**texts) return fail(error, "--hide needs a text, such as std:: or a library's name");
        // The profile's names have been through the same.
        g_autofree char *typed = *texts;
        *texts = text_make_valid(typed);
    }
    return true;
}

static bool is_hidden(GStrv texts, const struct function *function) {
    for (; *texts; texts++) {
        if (hiding_matches(*texts, function)) return true;
    }
    return false;
}

static bool check_shown(GStrv texts, const char *const *funcs, const char *parts,
                        const struct profile *profile, GError **error) {
    for (; funcs && *funcs; funcs++) {
        g_autofree char *func = text_make_valid(*funcs);
        bool is_shown = false;
        for (uint32_t id = 1; !is_shown && id < profile->functions->len; id++) {
            const struct function *function = profile_function(profile, id);
            is_shown = func_matches(func, function->func, function->signature) &&
                       !is_hidden(texts, function);
        }
        if (!is_shown) return fail(error, "--hide hides '%s', so it has no %s", func, parts);
    }
    return true;
}

bool hide_option_check_view(GStrv texts, const struct view *view, const struct profile *profile,
                            GError **error) {
    return !texts || (check_shown(texts, view->callers_of, "callers or callees", profile, error) &&
                      check_shown(texts, view->callees_of, "callers or callees", profile, error) &&
                      check_shown(texts, view->lines_of, "lines", profile, error) &&
                      check_shown(texts, view->slowest_of, "slowest calls", profile, error));
}

// A function's name such as `main` can also be part of a folder's, and then hides far more.
static void tell_if_surprising(const char *text, struct profile *const *profiles, size_t count) {
    bool hides_any = false, leaves_any = false;
    const struct function *by_place = NULL;
    for (size_t i = 0; i < count; i++) {
        for (uint32_t id = 1; id < profiles[i]->functions->len; id++) {
            const struct function *function = profile_function(profiles[i], id);
            bool matches = hiding_matches(text, function);
            hides_any |= matches;
            leaves_any |= !matches;
            if (matches && !g_str_has_prefix(function->func, text)) by_place = function;
        }
    }
    if (!hides_any) {
        message(
            "--hide '%s' hides nothing: no function's name starts with it, and no module or "
            "file holds it",
            text);
    } else if (!leaves_any && by_place) {
        message("--hide '%s' hides every function, as it is also part of '%s'", text,
                strstr(by_place->file, text) ? by_place->file : by_place->module);
    }
}

void hide_option_apply(GStrv texts, struct profile *const *profiles, size_t count) {
    if (!texts) return;
    for (GStrv text = texts; *text; text++) tell_if_surprising(*text, profiles, count);
    bool is_exact = true;
    for (size_t i = 0; i < count; i++) {
        is_exact &= profile_hide(profiles[i], (const char *const *)texts);
    }
    if (is_exact) return;
    message(
        "where call paths were not kept, as in sections, or have no counts, as under --fast, "
        "--hide shares a hidden function's "
        "callees among its callers by time, which is an estimate");
}
