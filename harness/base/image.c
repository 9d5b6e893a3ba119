#include "base/image.h"

#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"

enum { SWATCHES_IN_ROW = 16 };

GfImage *gf_image_new(int width, int height) {
    GfImage *image = gf_alloc(1, sizeof *image + (size_t)width * (size_t)height * sizeof *image->pixels);
    *image = (GfImage){width, height, (uint32_t *)(image + 1)};
    return image;
}

GfImage *gf_image_copy(const GfImage *image) {
    GfImage *copy = gf_image_new(image->width, image->height);
    memcpy(copy->pixels, image->pixels, gf_image_area(image) * sizeof *image->pixels);
    return copy;
}

GfImage *gf_image_crop(const GfImage *image, GfRect area, GfError *error) {
    if (area.x < 0 || area.y < 0 || area.width < 1 || area.height < 1 || area.width > image->width - area.x ||
        area.height > image->height - area.y) {
        gf_error(error, "the area %dx%d at (%d, %d) is not inside the %dx%d picture", area.width, area.height,
                 area.x, area.y, image->width, image->height);
        return NULL;
    }
    GfImage *part = gf_image_new(area.width, area.height);
    for (int y = 0; y < area.height; y++)
        memcpy(&part->pixels[y * area.width], &image->pixels[(area.y + y) * image->width + area.x],
               (size_t)area.width * sizeof *image->pixels);
    return part;
}

void gf_image_free(GfImage *image) {
    free(image);
}

bool gf_image_equal(const GfImage *a, const GfImage *b) {
    if (a->width != b->width || a->height != b->height)
        return false;
    size_t area = gf_image_area(a);
    if (memcmp(a->pixels, b->pixels, area * sizeof *a->pixels) == 0)
        return true;
    for (size_t i = 0; i < area; i++)
        if (!gf_same_pixel(a->pixels[i], b->pixels[i]))
            return false;
    return true;
}

void gf_pack_image(GByteArray *out, const GfImage *image) {
    GF_PACK(out, *image);
    gf_pack(out, image->pixels, gf_image_area(image) * sizeof *image->pixels);
}

GfImage *gf_unpack_image(GfUnpacker *in) {
    GfImage size;
    GF_UNPACK(in, size);
    GfImage *image = gf_image_new(size.width, size.height);
    gf_unpack(in, image->pixels, gf_image_area(image) * sizeof *image->pixels);
    return image;
}

uint64_t gf_image_hash(const GfImage *image) {
    return gf_hash_more((uint64_t)image->width, image->pixels, gf_image_area(image) * sizeof *image->pixels);
}

bool gf_image_is_blank(const GfImage *image) {
    for (size_t i = 1, area = gf_image_area(image); i < area; i++)
        if (image->pixels[i] != image->pixels[0])
            return false;
    return true;
}

bool gf_image_is_opaque(const GfImage *image) {
    uint32_t all = GF_OPAQUE;
    for (size_t i = 0, area = gf_image_area(image); i < area; i++)
        all &= image->pixels[i];
    return all == GF_OPAQUE;
}

void gf_image_fill(GfImage *image, GfRect area, uint32_t pixel) {
    int right = (int)GF_MIN((int64_t)area.x + area.width, image->width);
    int bottom = (int)GF_MIN((int64_t)area.y + area.height, image->height);
    for (int y = GF_MAX(area.y, 0); y < bottom; y++)
        for (int x = GF_MAX(area.x, 0); x < right; x++)
            image->pixels[y * image->width + x] = pixel;
}

GfImage *gf_image_of_palette(const uint32_t *colours, int count) {
    int rows = (count + SWATCHES_IN_ROW - 1) / SWATCHES_IN_ROW;
    GfImage *image = gf_image_new(SWATCHES_IN_ROW * GF_SWATCH_SIZE, rows * GF_SWATCH_SIZE);
    for (int i = 0; i < count; i++) {
        int x = i % SWATCHES_IN_ROW * GF_SWATCH_SIZE, y = i / SWATCHES_IN_ROW * GF_SWATCH_SIZE;
        gf_image_fill(image, (GfRect){x, y, GF_SWATCH_SIZE, GF_SWATCH_SIZE}, colours[i] | GF_OPAQUE);
    }
    return image;
}
