// C functions of each kind. A comment on the line that defines one gives its expected name.
#include "plain.h"

static int hidden(int value) {  // is hidden
    return value * 3 + twice(value);
}

int visible(int value) {  // is visible
    return hidden(value) + 1;
}

extern int __internal_alias(int) __attribute__((alias("visible")));
extern int an_alias(int) __attribute__((weak, alias("visible")));

int main(int count, char **arguments) {  // is main
    (void)arguments;
    return visible(count) + other(count) == 0;
}
