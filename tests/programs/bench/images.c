// Saves an image in one of two formats. `bytewise` is the faster, but makes millions of tiny calls,
// and `blockwise` waits for a slow device. Usage: images bytewise|blockwise
#include <string.h>
#include <unistd.h>

static volatile unsigned char device;

static inline void put_byte(unsigned char byte) {
    device = byte;
}

static void save(const char *format) {
    if (strcmp(format, "bytewise") == 0) {
        for (int i = 0; i < 10000000; i++) put_byte((unsigned char)i);
    } else {
        usleep(120 * 1000);
    }
}

int main(int argc, char **argv) {
    if (argc == 2) save(argv[1]);
}
