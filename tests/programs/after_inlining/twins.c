// Two functions with the same code, which the compiler could fold into one.
static volatile int total;

__attribute__((noinline)) static void left(void) {
    total++;
}

__attribute__((noinline)) static void right(void) {
    total++;
}

int main(void) {
    left();
    right();
    right();
}
