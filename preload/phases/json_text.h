// Writes names, seconds and trees as JSON, with no allocation and no locale.
#ifndef CALLPROF_JSON_TEXT_H
#define CALLPROF_JSON_TEXT_H

#include "preload/phases/outline.h"
#include "preload/system/text.h"

// Adds a name as the inside of a JSON string. As in reports, bytes that are not UTF-8 read \xNN.
void json_add_name(struct text *text, const char *name);
// Adds it as one line of valid UTF-8, in which control characters read \xNN too.
void plain_add_name(struct text *text, const char *name);

// Exact, with no more zeros than it takes to have a decimal place.
void json_add_seconds(struct text *text, uint64_t ns);

// Adds a node's members other than its name and children, each after a comma.
typedef void json_members(struct text *text, const struct outline *node);

// Adds the node's object as far as its children.
void json_begin_node(struct text *text, const struct outline *node, json_members *add_members);
// Adds an array of the root's children, with all their descendants.
void json_add_children(struct text *text, const struct outline *root, json_members *add_members);

#endif
