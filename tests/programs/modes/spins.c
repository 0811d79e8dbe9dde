// Keeps one processor busy for half a second of its time.
#include <time.h>

int main(void) {
    while (clock() < CLOCKS_PER_SEC / 2) continue;
    return 0;
}
