/* PNG files in memory. A picture that is too large to hold whole goes in bands of rows, from the top. */
#pragma once

#include <goldframe/image.h>
#include <stddef.h>
#include <stdint.h>

#define GF_PNG_FILE_LIMIT ((size_t)256 << 20)
enum { GF_PNG_SIGNATURE_SIZE = 8 };

GfImage *gf_png_decode(const uint8_t *bytes, size_t size, GfError *error);

/* The band is only lent. */
typedef void (*GfBandSink)(const GfImage *band, void *user);
/* The last band may be lower than the others. */
bool gf_png_decode_bands(const uint8_t *bytes, size_t size, int band_height, GfBandSink sink, void *user,
                         GfError *error);
/* Whether both decode, and to equal pictures. */
bool gf_png_same_picture(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size);
/* Whether all of it decodes. */
bool gf_png_check(const uint8_t *bytes, size_t size, GfError *error);

/* Each of these gives a file's bytes, which the caller frees. This one's are RGB, or RGBA if a pixel is
 * clear. */
uint8_t *gf_png_encode(const GfImage *image, size_t *size);
/* The same pixels in a third of the time, with a palette if 256 colours are enough. For what is only shown.
 */
uint8_t *gf_png_encode_quickly(const GfImage *image, size_t *size);

typedef struct {
    int width, height;
    bool is_opaque;
    /* Gives each band in turn, as a new picture. */
    GfImage *(*band)(const void *user, int index);
    const void *user;
} GfBands;
uint8_t *gf_png_encode_bands(const GfBands *bands, size_t *size);

bool gf_png_has_signature(const uint8_t *bytes, size_t size);
/* Drops all from a PNG file but its pixels, in place, and gives the new size. A browser would obey a gamma, a
   colour profile or a rotation, which goldframe does not. Any other file stays as it is. */
size_t gf_png_strip(uint8_t *bytes, size_t size);
