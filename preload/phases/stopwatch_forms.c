// Reads a stopwatch: its total, and its three forms of text.
#include "preload/phases/json_text.h"
#include "preload/phases/name_tree.h"
#include "preload/phases/stopwatch.h"
#include "preload/shared/record_layout.h"
#include "preload/system/guard.h"

// A key of the flat form, as a path of the parts between its dots. The phase `a.b` and the phase
// `b` inside `a` thus share one, and no key is written twice.
struct flat_key {
    struct outline outline;
    uint64_t total_ns;
    bool pending;             // it has a total that is yet to be written
    struct flat_key *inward;  // the next part of the key that is being written
};

static struct flat_key no_key;
static struct hash_table *flat_keys = &hash_table_empty;

static uint64_t elapsed_ns(const struct outline *node) {
    return ((const struct lap *)node)->elapsed_ns;
}

static void add_summary(struct text *text, const struct outline *root) {
    const uint64_t hundredth_ns = 10000000;
    for (const struct outline *node = root->first_child; node;) {
        if (node != root->first_child) text_add(text, node->parent == root ? " | " : " ");
        uint64_t hundredths = (elapsed_ns(node) + hundredth_ns / 2) / hundredth_ns;
        plain_add_name(text, node->name);
        text_add_char(text, '=');
        text_add_number(text, hundredths / 100, 10);
        text_add(text, hundredths % 100 < 10 ? ".0" : ".");
        text_add_number(text, hundredths % 100, 10);
        text_add(text, node->first_child ? "s {" : "s");
        size_t finished;
        node = outline_next(node, &finished);
        while (finished--) text_add(text, " }");
    }
}

static void add_elapsed(struct text *text, const struct outline *node) {
    text_add(text, ", \"elapsed_s\": ");
    json_add_seconds(text, elapsed_ns(node));
}

// The key for `name` inside `key`. NULL when memory ran out, now or for `key`.
static struct flat_key *extend_key(struct flat_key *key, const char *name) {
    while (key) {
        struct name part = {name, 0};
        while (name[part.length] && name[part.length] != '.') part.length++;
        struct outline *next = name_tree_find(flat_keys, &key->outline, part);
        if (!next) {
            next = name_tree_prepare(&flat_keys, sizeof *key, part);
            if (next) name_tree_add(flat_keys, &key->outline, next);
        }
        key = (struct flat_key *)next;
        if (!name[part.length]) break;
        name += part.length + 1;
    }
    return key;
}

static void sum_by_key(const struct outline *root) {
    for (struct outline *node = root->first_child; node; node = outline_next(node, NULL)) {
        struct flat_key *outer = node->parent == root ? &no_key : ((struct lap *)node->parent)->key;
        struct flat_key *key = ((struct lap *)node)->key = extend_key(outer, node->name);
        if (!key) continue;
        key->total_ns = saturating_sum(key->pending ? key->total_ns : 0, elapsed_ns(node));
        key->pending = true;
    }
}

static void add_key(struct text *text, struct flat_key *key) {
    key->inward = NULL;
    for (; key != &no_key; key = (struct flat_key *)key->outline.parent) {
        ((struct flat_key *)key->outline.parent)->inward = key;
    }
    for (key = no_key.inward; key; key = key->inward) {
        json_add_name(text, key->outline.name);
        if (key->inward) text_add_char(text, '.');
    }
}

static void add_flat(struct text *text, const struct outline *root) {
    sum_by_key(root);
    text_add_char(text, '{');
    const char *opening = "\"";
    for (struct outline *node = root->first_child; node; node = outline_next(node, NULL)) {
        struct flat_key *key = ((struct lap *)node)->key;
        if (!key || !key->pending) continue;
        key->pending = false;
        text_add(text, opening);
        add_key(text, key);
        text_add(text, "\": ");
        json_add_seconds(text, key->total_ns);
        opening = ", \"";
    }
    text_add_char(text, '}');
}

EXPORT double callprof_stopwatch_total(const callprof_stopwatch *stopwatch) {
    if (!stopwatch) return 0;
    GUARD();
    LOCK();
    struct outline root = {0};
    stopwatch_read(stopwatch, &root);
    uint64_t total_ns = 0;
    for (const struct outline *node = root.first_child; node; node = node->next_sibling) {
        total_ns = saturating_sum(total_ns, elapsed_ns(node));
    }
    return (double)total_ns / 1e9;
}

EXPORT size_t callprof_stopwatch_format(const callprof_stopwatch *stopwatch,
                                        enum callprof_form form, char *buffer, size_t size) {
    struct text text = text_start(buffer, buffer ? size : 0);
    if (!stopwatch) return 0;
    GUARD();
    LOCK();
    struct outline root = {0};
    stopwatch_read(stopwatch, &root);
    if (form == CALLPROF_SUMMARY) add_summary(&text, &root);
    if (form == CALLPROF_TREE) json_add_children(&text, &root, add_elapsed);
    if (form == CALLPROF_FLAT) add_flat(&text, &root);
    return text.length;
}
