/* Pictures in memory and as PNG files. */
#pragma once

#include <stdint.h>

#include "error.h"

#define GF_OPAQUE 0xFF000000U

typedef struct {
    int x, y, width, height;
} GfRect;

typedef struct {
    int width, height;
    /* 0xAARRGGBB, row by row. Alpha is 0 or 255; a clear pixel of a view carries the backdrop's colour. */
    uint32_t *pixels;
} GfImage;

/* A clear picture. */
GF_API GfImage *gf_image_new(int width, int height);
GF_API GfImage *gf_image_copy(const GfImage *image);
/* Fails unless the area lies wholly inside the picture. */
GF_API GfImage *gf_image_crop(const GfImage *image, GfRect area, GfError *error);
GF_API bool gf_image_equal(const GfImage *a, const GfImage *b);
/* Takes NULL too. */
GF_API void gf_image_free(GfImage *image);

/* Reads a PNG of any colour type, up to 2^27 pixels. */
GF_API GfImage *gf_image_load(const char *path, GfError *error);
/* Writes a PNG atomically, making its folder. */
GF_API bool gf_image_save(const GfImage *image, const char *path, GfError *error);
