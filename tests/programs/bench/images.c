// Saves an image in one of two formats. `bytewise` is the faster, but makes millions of tiny calls,
// and `blockwise` polls a slow device. Neither sleeps, so a busy machine slows both alike.
// Usage: images bytewise|blockwise
#include <string.h>
#include <time.h>

static volatile unsigned char device;

static inline void put_byte(unsigned char byte) {
    device = byte;
}

static void save(const char *format) {
    if (strcmp(format, "bytewise") == 0) {
        for (int i = 0; i < 10000000; i++) put_byte((unsigned char)i);
    } else {
        for (clock_t end = clock() + CLOCKS_PER_SEC / 8; clock() < end;) continue;
    }
}

int main(int argc, char **argv) {
    if (argc == 2) save(argv[1]);
}
