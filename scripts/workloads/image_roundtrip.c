// A real C program with long loops: the stb libraries encode and decode PNG and JPEG.
// Usage: image_roundtrip [REPEATS]
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <err.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <stdio.h>
#include <string.h>

#include "workload.h"

enum { WIDTH = 1280, HEIGHT = 960, CHANNELS = 3, JPEG_QUALITY = 90 };

static unsigned char pixels[HEIGHT][WIDTH][CHANNELS];
static unsigned char encoded[2 * sizeof pixels];
static size_t encoded_size;

static void paint_noisy_gradients(void) {
    uint32_t state = 7;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            for (int channel = 0; channel < CHANNELS; channel++) {
                unsigned gradient = (x * (channel + 1) + y * (CHANNELS - channel)) / 8;
                pixels[y][x][channel] = (unsigned char)(gradient + (next_random(&state) >> 29));
            }
        }
    }
}

static void append_encoded(void *context, void *bytes, int size) {
    (void)context;
    if ((size_t)size > sizeof encoded - encoded_size) errx(1, "the encoded image is too large");
    memcpy(encoded + encoded_size, bytes, size);
    encoded_size += size;
}

static void decode_and_discard(void) {
    int width, height, channels;
    unsigned char *decoded =
        stbi_load_from_memory(encoded, (int)encoded_size, &width, &height, &channels, CHANNELS);
    if (!decoded) errx(1, "%s", stbi_failure_reason());
    printf("%dx%d in %zu bytes\n", width, height, encoded_size);
    stbi_image_free(decoded);
    encoded_size = 0;
}

int main(int argc, char **argv) {
    paint_noisy_gradients();
    for (long left = argument_or(argc, argv, 1, 1); left > 0; left--) {
        stbi_write_png_to_func(append_encoded, NULL, WIDTH, HEIGHT, CHANNELS, pixels, 0);
        decode_and_discard();
        stbi_write_jpg_to_func(append_encoded, NULL, WIDTH, HEIGHT, CHANNELS, pixels, JPEG_QUALITY);
        decode_and_discard();
    }
}
