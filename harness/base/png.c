#include "base/png.h"

#include <stdio.h>
#include <string.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/image.h"
#include "base/inputs.h"
#include "base/memory.h"

GfImage *gf_image_load(const char *path, GfError *error) {
    size_t size;
    GF_AUTO uint8_t *bytes = gf_read_file(path, GF_PNG_FILE_LIMIT, &size, error);
    if (!bytes)
        return NULL;
    GfImage *image = gf_png_decode(bytes, size, error);
    if (!image)
        gf_error_prefix(error, "%s", path);
    return image;
}

static bool is_png_file(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    uint8_t start[GF_PNG_SIGNATURE_SIZE] = {0};
    size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return gf_png_has_signature(start, size);
}

bool gf_image_save(const GfImage *image, const char *path, GfError *error) {
    /* A test may load a picture and save it anew, but no picture may replace its ROM or any other input. */
    GF_AUTO char *target = gf_path_resolve(path);
    if (gf_is_file(target) && !is_png_file(target) && !gf_check_not_input(path, error))
        return false;
    size_t size;
    GF_AUTO uint8_t *bytes = gf_png_encode(image, &size);
    return gf_write_file(path, bytes, size, error);
}

/* The chunks that hold pixels. */
static bool is_essential_chunk(const uint8_t *type) {
    static const char *const types[] = {"IHDR", "PLTE", "tRNS", "IDAT", "IEND"};
    for (size_t i = 0; i < GF_COUNT(types); i++)
        if (memcmp(type, types[i], strlen(types[i])) == 0)
            return true;
    return false;
}

size_t gf_png_strip(uint8_t *bytes, size_t size) {
    enum { TYPE_AT = 4, CHUNK_OVERHEAD = 12 }; /* a length, a type and a checksum */
    size_t from = GF_PNG_SIGNATURE_SIZE, to = from;
    if (!gf_png_has_signature(bytes, size))
        return size;
    while (size - from >= CHUNK_OVERHEAD) {
        size_t length = GF_MIN((size_t)gf_be32(bytes + from) + CHUNK_OVERHEAD, size - from);
        if (is_essential_chunk(bytes + from + TYPE_AT)) {
            memmove(bytes + to, bytes + from, length);
            to += length;
        }
        from += length;
    }
    return to;
}
