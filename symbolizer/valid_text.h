// Makes any bytes into valid UTF-8, without losing them.
#ifndef CALLPROF_VALID_TEXT_H
#define CALLPROF_VALID_TEXT_H

// A new copy of `text` in which bytes that are not UTF-8 have become \xNN. g_utf8_make_valid would
// give different names the same replacement character.
char *text_make_valid(const char *text);

#endif
