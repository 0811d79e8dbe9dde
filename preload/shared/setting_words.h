// How the value of a CALLPROF_* variable is read, by the library and the command alike.
#ifndef CALLPROF_SETTING_WORDS_H
#define CALLPROF_SETTING_WORDS_H

#include <stdbool.h>

// Compares with a lower-case word, ignoring case and the blanks that an edited script leaves.
static inline bool setting_says(const char *value, const char *word) {
    for (; *value; value++) {
        if ((unsigned char)*value <= ' ') continue;
        bool upper = *value >= 'A' && *value <= 'Z';
        if ((upper ? *value - 'A' + 'a' : *value) != *word++) return false;
    }
    return *word == '\0';
}

static inline bool setting_is_on(const char *value) {
    return setting_says(value, "1") || setting_says(value, "yes") || setting_says(value, "on") ||
           setting_says(value, "true");
}

#endif
