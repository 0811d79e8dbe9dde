// Decides which functions a FUNC on the command line names, and finds names near a mistyped one.
#include "report/model/match.h"

#include <glib.h>
#include <string.h>

#include "symbolizer/coroutine_names.h"

enum { MOST_SUGGESTIONS = 3, LONGEST_COMPARED = 128, FAR = 1000 };

static bool is_word_byte(char byte) {
    return g_ascii_isalnum(byte) || byte == '_' || (byte & 0x80);
}

// The next byte that matters, or 0 at the end. Spaces between two words count as one.
static char next_byte(const char **cursor, char previous) {
    const char *start = *cursor;
    while (g_ascii_isspace(**cursor)) ++*cursor;
    if (*cursor != start && is_word_byte(previous) && is_word_byte(**cursor)) return ' ';
    if (!**cursor) return '\0';
    return *(*cursor)++;
}

static bool same_but_for_spacing(const char *one, const char *other) {
    char previous = '\0';
    do {
        char byte = next_byte(&one, previous);
        if (byte != next_byte(&other, previous)) return false;
        previous = byte;
    } while (previous);
    return true;
}

// What follows the first `::` of `name`; NULL when it has none.
static const char *next_tail(const char *name) {
    const char *separator = strstr(name, "::");
    return separator ? separator + 2 : NULL;
}

static bool matches_whole(const char *pattern, const char *func, const char *signature) {
    for (const char *tail = func; tail; tail = next_tail(tail)) {
        if (same_but_for_spacing(pattern, tail)) return true;
    }
    return same_but_for_spacing(pattern, signature);
}

bool func_matches(const char *pattern, const char *func, const char *signature) {
    if (matches_whole(pattern, func, signature)) return true;
    g_autofree char *coroutine = coroutine_of_func(func);
    if (!coroutine) return false;
    g_autofree char *coroutine_signature = coroutine_of_signature(signature);
    // gcc's parts lack the return type that a template's signature starts with.
    for (const char *space = pattern; (space = strchr(space, ' ')); space++) {
        if (same_but_for_spacing(space, coroutine_signature)) return true;
    }
    return matches_whole(pattern, coroutine, coroutine_signature);
}

// Insertions, deletions and replacements, ignoring letter case. FAR when it must exceed `limit`.
static size_t edit_distance(const char *one, const char *other, size_t limit) {
    size_t one_length = strlen(one), other_length = strlen(other);
    if (other_length > LONGEST_COMPARED || one_length > other_length + limit ||
        other_length > one_length + limit) {
        return FAR;
    }
    size_t costs[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= other_length; j++) costs[j] = j;
    for (size_t i = 0; i < one_length; i++) {
        size_t diagonal = costs[0]++;
        for (size_t j = 0; j < other_length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(one[i]) != g_ascii_tolower(other[j]));
            diagonal = costs[j + 1];
            costs[j + 1] = MIN(replaced, MIN(costs[j], diagonal) + 1);
        }
    }
    return costs[other_length] <= limit ? costs[other_length] : FAR;
}

// Slips of the hand rank first, then names that merely contain the pattern.
static size_t distance_to_name(const char *pattern, const char *name) {
    size_t limit = (strlen(pattern) + 4) / 4;
    size_t best = strcasestr(name, pattern) ? limit + 1 : FAR;
    for (const char *tail = name; tail; tail = next_tail(tail)) {
        size_t distance = edit_distance(pattern, tail, limit);
        best = MIN(best, distance);
    }
    return best;
}

struct candidate {
    const char *name;
    size_t distance;
};

static int compare_candidates(const void *left, const void *right) {
    const struct candidate *one = left, *other = right;
    if (one->distance != other->distance) return one->distance < other->distance ? -1 : 1;
    return strcmp(one->name, other->name);
}

char *near_names(const char *pattern, const char *const *names, size_t count) {
    // A signature with the wrong parameters should still lead to its function.
    g_autofree char *stem = g_strndup(pattern, *pattern ? 1 + strcspn(pattern + 1, "(<") : 0);
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    for (size_t i = 0; i < count && *stem; i++) {
        struct candidate candidate = {names[i], distance_to_name(stem, names[i])};
        if (*names[i] && candidate.distance != FAR) g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_candidates);

    const char *best[MOST_SUGGESTIONS + 1] = {NULL};
    size_t found = 0;
    for (guint i = 0; i < candidates->len && found < MOST_SUGGESTIONS; i++) {
        const char *name = g_array_index(candidates, struct candidate, i).name;
        if (!g_strv_contains(best, name)) best[found++] = name;
    }
    if (found < 2) return g_strdup(best[0]);
    const char *last = g_steal_pointer(&best[found - 1]);
    g_autofree char *others = g_strjoinv(", ", (char **)best);
    return g_strconcat(others, " or ", last, NULL);
}
