/* What the harness needs of pictures, beyond the public calls. */
#pragma once

#include <goldframe/image.h>
#include <stddef.h>

#include "base/pack.h"
#include "base/png.h"

/* The one way in which a console's colour level, 0 to `top`, becomes 8 bits. */
static inline uint32_t gf_widen(uint32_t level, uint32_t top) {
    return (level * 255 + top / 2) / top;
}

/* An opaque pixel from a console's levels. */
static inline uint32_t gf_colour(uint32_t red, uint32_t green, uint32_t blue, uint32_t top) {
    return GF_OPAQUE | gf_widen(red, top) << 16 | gf_widen(green, top) << 8 | gf_widen(blue, top);
}

/* Clear pixels are all alike: PNG optimisers rewrite the colour beneath them. */
static inline bool gf_same_pixel(uint32_t a, uint32_t b) {
    return a == b || ((a | b) & GF_OPAQUE) == 0;
}

static inline size_t gf_image_area(const GfImage *image) {
    return (size_t)image->width * (size_t)image->height;
}

/* For telling pictures apart within a run. */
uint64_t gf_image_hash(const GfImage *image);
/* Whether it is all of one colour. */
bool gf_image_is_blank(const GfImage *image);
bool gf_image_is_opaque(const GfImage *image);

/* The struct, and then the pixels. */
void gf_pack_image(GByteArray *out, const GfImage *image);
GfImage *gf_unpack_image(GfUnpacker *in);

/* Fills the part of the area that lies inside the picture. */
void gf_image_fill(GfImage *image, GfRect area, uint32_t pixel);
/* Every console's "palette" view: a square for each colour, 16 to a row. */
enum { GF_SWATCH_SIZE = 8 };
GfImage *gf_image_of_palette(const uint32_t *colours, int count);
