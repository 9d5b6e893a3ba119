/* The stages of msx2_art, which turns PNG files into the C that src/msx2/layers.h loads. Each stage that
 * cannot go on says why and ends the program. */
#ifndef ART_H
#define ART_H

#include "layers.h"

#include <stdbool.h>
#include <stdint.h>

enum { PAGE_WIDTH = 256, PAGE_HEIGHT = 256, SCREEN_HEIGHT = 212, PALETTE_SIZE = 16, MAX_IMAGES = 255 };

/* A colour is three octal digits: red, green and blue. */
enum { COLOR_COUNT = 01000, CLEAR = -1 };

typedef struct {
    const char *path;
    int width, height;
    int16_t *pixels; /* colours, or CLEAR */
} Picture;

/* One frame of a picture. */
typedef struct {
    const Picture *picture;
    int frame, width;
    struct {
        int x, y;
    } at[2]; /* its places in the sheet, at an even and an odd x */
} Image;

typedef struct {
    int colors[PALETTE_SIZE]; /* CLEAR where unused */
    uint8_t foreground_index[COLOR_COUNT], object_index[COLOR_COUNT];
} Palette;

typedef struct {
    const char *name;
    bool for_or;
    int margin;
    Picture foreground;
    Image images[MAX_IMAGES];
    int image_count;
    int sheet_height;
    Palette palette;
} Art;

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

void picture_load(Picture *picture, const char *path);

static inline int image_pixel(const Image *image, int x, int y) {
    return image->picture->pixels[y * image->picture->width + image->frame * image->width + x];
}

static inline int smaller(int a, int b) {
    return a < b ? a : b;
}

static inline int larger(int a, int b) {
    return a > b ? a : b;
}

typedef struct {
    LayerBox box;
    bool solid; /* whole bytes, with no clear pixel */
} Patch;

/* Covers the foreground in the window whose top left corner is (x, y). Returns the number of patches. */
enum { MAX_PATCHES = 3 };
int cover_window(const Picture *foreground, int x, int y, Patch patches[MAX_PATCHES]);

void assign_palette(Art *art);
void lay_out_sheet(Art *art);

/* Writes NAME.c and NAME.h. */
void write_sources(const Art *art, const char *folder);

#endif
