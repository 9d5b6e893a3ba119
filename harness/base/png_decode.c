#include "base/png.h"

#include <glib.h>
#include <png.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/text.h"

enum { MOST_PIXELS = 1 << 27, CHECKED_BAND_HEIGHT = 16 };

typedef struct {
    const uint8_t *next;
    size_t left;
    int band_height;
    GfBandSink sink; /* or NULL */
    void *user;
    GfImage *rows; /* those that were read last */
} Decoding;

static void on_error(png_structp png, const char *reason) {
    gf_error(png_get_error_ptr(png), "the PNG file is damaged (%s)", reason);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *text) {
    (void)png, (void)text;
}

static void read_bytes(png_structp png, uint8_t *bytes, size_t count) {
    Decoding *decoding = png_get_io_ptr(png);
    if (count > decoding->left)
        png_error(png, "it is cut short");
    memcpy(bytes, decoding->next, count);
    decoding->next += count;
    decoding->left -= count;
}

/* Has every kind of file give GfImage's pixels, with no gamma applied. */
static void ask_for_pixels(png_structp png) {
    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    if (G_BYTE_ORDER == G_LITTLE_ENDIAN) {
        png_set_bgr(png);
        png_set_filler(png, 0xFF, PNG_FILLER_AFTER);
    } else {
        png_set_swap_alpha(png);
        png_set_filler(png, 0xFF, PNG_FILLER_BEFORE);
    }
}

static void pass_on_bands(const Decoding *decoding) {
    const GfImage *rows = decoding->rows;
    for (int y = 0; decoding->sink && y < rows->height; y += decoding->band_height) {
        GfImage band = {rows->width, GF_MIN(decoding->band_height, rows->height - y),
                        &rows->pixels[(size_t)y * rows->width]};
        decoding->sink(&band, decoding->user);
    }
}

static bool read_picture(png_structp png, png_infop info, Decoding *decoding, GfError *error) {
    png_read_info(png, info);
    int width = (int)png_get_image_width(png, info), height = (int)png_get_image_height(png, info);
    if ((int64_t)width * height > MOST_PIXELS)
        return gf_error(error, "the picture is %dx%d, and the limit is %s pixels", width, height,
                        GF_GROUPED(MOST_PIXELS));
    ask_for_pixels(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    /* No row of an interlaced file is whole before its last pass. */
    decoding->band_height = GF_MIN(decoding->band_height, height);
    GfImage *rows = decoding->rows = gf_image_new(width, passes > 1 ? height : decoding->band_height);
    for (int left = height; left > 0; left -= rows->height) {
        rows->height = GF_MIN(rows->height, left);
        for (int pass = 0; pass < passes; pass++)
            for (int y = 0; y < rows->height; y++)
                png_read_row(png, (uint8_t *)&rows->pixels[(size_t)y * width], NULL);
        pass_on_bands(decoding);
    }
    return true;
}

static bool try_to_read_picture(png_structp png, png_infop info, Decoding *decoding, GfError *error) {
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_read_fn(png, decoding, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* all that holds no pixels */
    return read_picture(png, info, decoding, error);
}

bool gf_png_has_signature(const uint8_t *bytes, size_t size) {
    return size >= GF_PNG_SIGNATURE_SIZE && png_sig_cmp(bytes, 0, GF_PNG_SIGNATURE_SIZE) == 0;
}

/* The caller frees `rows`. */
static bool decode(Decoding *decoding, GfError *error) {
    if (decoding->left > GF_PNG_FILE_LIMIT || !gf_png_has_signature(decoding->next, decoding->left))
        return gf_error(error, "this is not a PNG file");
    png_structp png =
        gf_allocated(png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning));
    png_infop info = gf_allocated(png_create_info_struct(png));
    bool was_read = try_to_read_picture(png, info, decoding, error);
    png_destroy_read_struct(&png, &info, NULL);
    return was_read;
}

GfImage *gf_png_decode(const uint8_t *bytes, size_t size, GfError *error) {
    Decoding decoding = {.next = bytes, .left = size, .band_height = INT_MAX};
    if (decode(&decoding, error))
        return decoding.rows;
    gf_image_free(decoding.rows);
    return NULL;
}

bool gf_png_decode_bands(const uint8_t *bytes, size_t size, int band_height, GfBandSink sink, void *user,
                         GfError *error) {
    Decoding decoding = {.next = bytes, .left = size, .band_height = band_height, .sink = sink, .user = user};
    bool was_read = decode(&decoding, error);
    gf_image_free(decoding.rows);
    return was_read;
}

bool gf_png_check(const uint8_t *bytes, size_t size, GfError *error) {
    return gf_png_decode_bands(bytes, size, CHECKED_BAND_HEIGHT, NULL, NULL, error);
}

static void hash_band(const GfImage *band, void *user) {
    uint64_t *hash = user;
    size_t area = gf_image_area(band);
    for (size_t i = 0; i < area; i++)
        band->pixels[i] = band->pixels[i] & GF_OPAQUE ? band->pixels[i] : 0; /* as in gf_same_pixel */
    uint64_t of_band = gf_image_hash(band);
    *hash = gf_hash_more(*hash, &of_band, sizeof of_band);
}

bool gf_png_same_picture(const uint8_t *a, size_t a_size, const uint8_t *b, size_t b_size) {
    uint64_t a_hash = 0, b_hash = 0;
    GfError ignored;
    if (!gf_png_decode_bands(a, a_size, CHECKED_BAND_HEIGHT, hash_band, &a_hash, &ignored))
        return false;
    if (!gf_png_decode_bands(b, b_size, CHECKED_BAND_HEIGHT, hash_band, &b_hash, &ignored))
        return false;
    return a_hash == b_hash;
}
