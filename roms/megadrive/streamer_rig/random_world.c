/* random_world WIDTH HEIGHT REACH OUTPUT.png: a seeded world of noise tiles, in which any wrong one shows.
 * With a REACH of 0, no two cells have the same tile. Otherwise each has a home tile, which squares of REACH
 * by REACH cells share, and shows that of a random place near it, flipped at random and in one of two
 * palettes. */
#include <stb_image_write.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { TILE = 8, COLOURS = 15, NEARBY = 12, CHANNELS = 3 };

/* MurmurHash3's last step. */
static uint32_t mix(uint32_t value) {
    value = (value ^ value >> 16) * 0x85EBCA6BU;
    value = (value ^ value >> 13) * 0xC2B2AE35U;
    return value ^ value >> 16;
}

static void draw_pixel(uint8_t *rgb, int x, int y, int reach) {
    uint32_t column = x / TILE, row = y / TILE, pixel = y % TILE * TILE + x % TILE, line = 0;
    if (reach) {
        uint32_t choice = mix(row << 16 | column);
        column = (column + (choice >> 8) % NEARBY) / reach;
        row = (row + (choice >> 20) % NEARBY) / reach;
        pixel ^= (choice & 1 ? TILE - 1 : 0) | (choice & 2 ? TILE * (TILE - 1) : 0);
        line = choice >> 2 & 1;
    }
    uint32_t colour = mix((row << 12 | column) * TILE * TILE + pixel) % COLOURS;
    rgb[0] = (uint8_t)(colour % 4 * 64);
    rgb[1] = (uint8_t)(colour / 4 * 64);
    rgb[2] = line ? 224 : 32;
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("usage: random_world WIDTH HEIGHT REACH OUTPUT.png\n", stderr);
        return EXIT_FAILURE;
    }
    int width = (int)strtol(argv[1], NULL, 10), height = (int)strtol(argv[2], NULL, 10);
    int reach = (int)strtol(argv[3], NULL, 10);
    uint8_t *pixels = malloc((size_t)width * height * CHANNELS);
    if (!pixels)
        return EXIT_FAILURE;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            draw_pixel(pixels + ((size_t)y * width + x) * CHANNELS, x, y, reach);
    int is_written = stbi_write_png(argv[4], width, height, CHANNELS, pixels, 0);
    free(pixels);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
