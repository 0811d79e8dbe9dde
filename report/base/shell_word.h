// Spells words as a shell needs them typed. The caller frees the results.
#ifndef CALLPROF_SHELL_WORD_H
#define CALLPROF_SHELL_WORD_H

// Quoted only if need be, and free of control characters.
char *shell_word(const char *text);

// The same for a path, which must not look like an option.
char *shell_path(const char *path);

// The same for a whole command, whose words end with NULL.
char *shell_words(char *const *words);
char *shell_paths(char *const *paths);

#endif
