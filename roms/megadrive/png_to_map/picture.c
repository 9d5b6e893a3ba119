/* From a PNG file to a grid of distinct squares in the console's colours. */
#include "world.h"

#include <stb_ds.h>
#include <string.h>

#include "art_png.h"

enum { MAX_SIDE = 32768, MAX_AREA = 1 << 26, CHANNELS = 4 };

typedef struct {
    ArtPng png;
    uint8_t kept_index[ART_PALETTE_SIZE]; /* each index; or, if it is to be clear, the first of its line */
} Picture;

static uint16_t colour_of(const World *world, const uint8_t *rgba) {
    uint16_t colour = console_colour(rgba[0], rgba[1], rgba[2]);
    return rgba[3] < ART_OPAQUE_FROM || colour == world->options.clear_colour ? CLEAR : colour;
}

static const char *decode_indices(World *world, Picture *picture) {
    ArtPalette palette;
    const char *fault = art_png_decode_indices(&picture->png, &palette);
    if (fault)
        return fault;
    for (int i = 0; i < ART_PALETTE_SIZE; i++) {
        const uint8_t *rgba = palette.colours[i];
        picture->kept_index[i] = colour_of(world, rgba) == CLEAR ? i - i % LINE_COLOURS : i;
        if (i < MAX_LINES * LINE_COLOURS)
            world->palette[i / LINE_COLOURS][i % LINE_COLOURS] = console_colour(rgba[0], rgba[1], rgba[2]);
    }
    return NULL;
}

static void load(World *world, Picture *picture) {
    ArtPng *png = &picture->png;
    const char *path = world->options.input;
    const char *fault = art_png_open(png, path);
    if (fault)
        fail(path, "%s", fault);
    world->width = png->width;
    world->height = png->height;
    if (world->width > MAX_SIDE || world->height > MAX_SIDE || world->width * world->height > MAX_AREA)
        fail(path, "%dx%d is past the limit of %d pixels a side and %d in all; split the world", world->width,
             world->height, MAX_SIDE, MAX_AREA);
    world->keeps_palettes = png->is_indexed && !world->options.sort_colours;
    fault = world->keeps_palettes ? decode_indices(world, picture) : art_png_decode(png, CHANNELS);
    if (fault)
        fail(path, "%s", fault);
}

static uint16_t pixel_at(const World *world, const Picture *picture, int x, int y) {
    if (x >= world->width || y >= world->height)
        return world->keeps_palettes ? 0 : CLEAR;
    size_t at = (size_t)y * world->width + x;
    if (world->keeps_palettes)
        return picture->kept_index[picture->png.bytes[at]];
    return colour_of(world, picture->png.bytes + at * CHANNELS);
}

static int squares_in(const World *world, int pixels) {
    int unit = world->options.flat ? 1 : BLOCK_TILES;
    return (pixels + unit * TILE_SIZE - 1) / (unit * TILE_SIZE) * unit;
}

void read_picture(World *world) {
    Picture picture;
    load(world, &picture);
    world->columns = squares_in(world, world->width);
    world->rows = squares_in(world, world->height);

    struct {
        struct {
            uint16_t pixels[TILE_PIXELS];
        } key;
        int value;
    } *seen = NULL, entry;
    for (int y = 0; y < world->rows * TILE_SIZE; y += TILE_SIZE) {
        for (int x = 0; x < world->columns * TILE_SIZE; x += TILE_SIZE) {
            for (int i = 0; i < TILE_PIXELS; i++)
                entry.key.pixels[i] = pixel_at(world, &picture, x + i % TILE_SIZE, y + i / TILE_SIZE);
            ptrdiff_t at = hmgeti(seen, entry.key);
            entry.value = at < 0 ? (int)arrlen(world->squares) : seen[at].value;
            if (at < 0) {
                Square square = {.x = x, .y = y};
                memcpy(square.pixels, entry.key.pixels, sizeof square.pixels);
                arrput(world->squares, square);
                hmputs(seen, entry);
            }
            arrput(world->grid, entry.value);
        }
    }
    hmfree(seen);
    art_png_close(&picture.png);
}
