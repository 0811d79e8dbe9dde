// An IFUNC whose resolver gets hooks, as any function does.
static int add_one(int number) {
    return number + 1;
}

static int (*choose(void))(int) {
    return add_one;
}

int bump(int number) __attribute__((ifunc("choose")));

int main(void) {
    return bump(-1);
}
