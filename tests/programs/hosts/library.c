// A library whose function is named by -DNAME, so that two builds have the same layout.
static int helper(int value) {
    return value + 1;
}

int NAME(int value) {
    return helper(value);
}

__attribute__((constructor)) static void loaded(void) {}
__attribute__((destructor)) static void unloaded(void) {}
