#include "base/png.h"

#include <glib.h>
#include <png.h>

#include "base/colour_table.h"
#include "base/image.h"
#include "base/memory.h"

/* zlib's last level that makes no second search for a longer match, which doubles the time. */
enum { STORED_LEVEL = 3, QUICK_LEVEL = 1 };

typedef struct {
    png_structp png;
    png_infop info;
    GByteArray *file;
} Encoding;

static void write_bytes(png_structp png, uint8_t *bytes, size_t count) {
    g_byte_array_append(png_get_io_ptr(png), bytes, (guint)count);
}

static void flush_nothing(png_structp png) {
    (void)png;
}

/* With no jump set, libpng aborts on an error. A picture in memory can only give it a lack of memory. */
static Encoding begin(int width, int height, int colour_type, int level) {
    png_structp png = gf_allocated(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL));
    Encoding encoding = {png, gf_allocated(png_create_info_struct(png)), g_byte_array_new()};
    png_set_write_fn(png, encoding.file, write_bytes, flush_nothing);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Pixel art is smaller with no row filter, and is written in half the time. */
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
    png_set_compression_level(png, level);
    png_set_IHDR(png, encoding.info, (uint32_t)width, (uint32_t)height, 8, colour_type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    return encoding;
}

static uint8_t *finish(Encoding *encoding, size_t *size) {
    png_write_end(encoding->png, NULL);
    png_destroy_write_struct(&encoding->png, &encoding->info);
    *size = encoding->file->len;
    return g_byte_array_free(encoding->file, false);
}

static Encoding begin_true_colour(int width, int height, bool is_opaque, int level) {
    Encoding encoding = begin(width, height, is_opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, level);
    png_structp png = encoding.png;
    png_write_info(png, encoding.info);
    bool is_little_endian = G_BYTE_ORDER == G_LITTLE_ENDIAN;
    if (is_little_endian)
        png_set_bgr(png);
    if (is_opaque)
        png_set_filler(png, 0, is_little_endian ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
    else if (!is_little_endian)
        png_set_swap_alpha(png);
    return encoding;
}

static void write_rows(const Encoding *encoding, const GfImage *rows) {
    for (int y = 0; y < rows->height; y++)
        png_write_row(encoding->png, (const uint8_t *)&rows->pixels[(size_t)y * rows->width]);
}

static uint8_t *encode_true_colour(const GfImage *image, int level, size_t *size) {
    Encoding encoding = begin_true_colour(image->width, image->height, gf_image_is_opaque(image), level);
    write_rows(&encoding, image);
    return finish(&encoding, size);
}

uint8_t *gf_png_encode(const GfImage *image, size_t *size) {
    return encode_true_colour(image, STORED_LEVEL, size);
}

uint8_t *gf_png_encode_bands(const GfBands *bands, size_t *size) {
    Encoding encoding = begin_true_colour(bands->width, bands->height, bands->is_opaque, STORED_LEVEL);
    for (int index = 0, y = 0; y < bands->height; index++) {
        GF_AUTO GfImage *band = bands->band(bands->user, index);
        write_rows(&encoding, band);
        y += band->height;
    }
    return finish(&encoding, size);
}

static void write_palette(const Encoding *encoding, const GfColourTable *table) {
    png_color colours[GF_TABLE_COLOURS];
    uint8_t alphas[GF_TABLE_COLOURS];
    int with_alpha = 0; /* the entries that follow are opaque */
    for (int i = 0; i < table->count; i++) {
        uint32_t colour = table->colours[i];
        colours[i] = (png_color){colour >> 16, colour >> 8, colour};
        alphas[i] = colour >> 24;
        if (alphas[i] != 0xFF)
            with_alpha = i + 1;
    }
    png_set_PLTE(encoding->png, encoding->info, colours, table->count);
    if (with_alpha)
        png_set_tRNS(encoding->png, encoding->info, alphas, with_alpha, NULL);
    png_set_check_for_invalid_index(encoding->png, 0);
    png_write_info(encoding->png, encoding->info);
}

uint8_t *gf_png_encode_quickly(const GfImage *image, size_t *size) {
    GfColourTable table;
    GF_AUTO uint8_t *indices = gf_alloc(gf_image_area(image), 1);
    if (!gf_index_colours(image, UINT32_MAX, &table, indices))
        return encode_true_colour(image, QUICK_LEVEL, size);
    Encoding encoding = begin(image->width, image->height, PNG_COLOR_TYPE_PALETTE, QUICK_LEVEL);
    write_palette(&encoding, &table);
    for (int y = 0; y < image->height; y++)
        png_write_row(encoding.png, &indices[(size_t)y * image->width]);
    return finish(&encoding, size);
}
