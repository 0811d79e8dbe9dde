// A function that is defined in a header.
static inline int twice(int value) {  // is twice
    return 2 * value;
}

int other(int value);
