// Three layers of tiny functions under a stage, beside a costly function with a lookalike name.
#include <stdio.h>

static volatile unsigned total;

static void bottom(void) {
    total++;
}

static void middle(void) {
    bottom();
}

static void top(void) {
    middle();
}

static void bottom_line(void) {
    printf("%u\n", total);
}

// Its name is part of `main`.
static void ai(void) {
    total++;
}

static void costly(void) {
    for (int i = 0; i < 10000000; i++) total++;
}

static void stage(void) {
    for (int i = 0; i < 200000; i++) {
        top();
        ai();
    }
}

int main(void) {
    stage();
    costly();
    bottom_line();
    return 0;
}
