#include "art_png.h"

#include <errno.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

/* A PNG is a signature and then chunks, of which the header is first. A chunk is its data's length, its
 * type, the data and a checksum. */
enum { SIGNATURE_BYTES = 8, CHUNK_TYPE = 4, CHUNK_DATA = 8, CHUNK_OVERHEAD = 12 };
enum { COLOUR_TYPE_OFFSET = 25, COLOUR_TYPE_INDEXED = 3, ALPHA = 3 };

static bool has_indexed_header(FILE *file) {
    uint8_t start[COLOUR_TYPE_OFFSET + 1];
    bool is_whole = fread(start, sizeof start, 1, file) == 1;
    fseek(file, 0, SEEK_SET);
    return is_whole && memcmp(start, "\x89PNG", 4) == 0 && start[COLOUR_TYPE_OFFSET] == COLOUR_TYPE_INDEXED;
}

const char *art_png_open(ArtPng *png, const char *path) {
    *png = (ArtPng){.file = fopen(path, "rb")};
    if (!png->file)
        return strerror(errno);
    if (!stbi_info_from_file(png->file, &png->width, &png->height, NULL))
        return "cannot be read as a picture; save it as a PNG";
    png->is_indexed = has_indexed_header(png->file);
    return NULL;
}

static const char *decoding_fault(const ArtPng *png) {
    static char fault[128];
    if (png->bytes)
        return NULL;
    snprintf(fault, sizeof fault, "the picture is damaged (%s); save it again", stbi_failure_reason());
    return fault;
}

const char *art_png_decode(ArtPng *png, int channels) {
    int stored_channels;
    png->bytes = stbi_load_from_file(png->file, &png->width, &png->height, &stored_channels, channels);
    return decoding_fault(png);
}

/* stb_image gives only colours, and reads no checksums. So this takes the palette out of the file's bytes,
 * and leaves one in which each entry is the grey of its own index. */
static void swap_palette_for_greys(uint8_t *file, size_t size, ArtPalette *palette) {
    *palette = (ArtPalette){0};
    for (int i = 0; i < ART_PALETTE_SIZE; i++)
        palette->colours[i][ALPHA] = UINT8_MAX;
    for (size_t at = SIGNATURE_BYTES, length; at + CHUNK_OVERHEAD <= size; at += CHUNK_OVERHEAD + length) {
        uint8_t *chunk = file + at, *data = chunk + CHUNK_DATA;
        length = (size_t)chunk[0] << 24 | chunk[1] << 16 | chunk[2] << 8 | chunk[3];
        if (length > size - at - CHUNK_OVERHEAD)
            return;
        if (memcmp(chunk + CHUNK_TYPE, "PLTE", 4) == 0) {
            for (size_t i = 0; i < length / 3 && i < ART_PALETTE_SIZE; i++) {
                memcpy(palette->colours[i], data + i * 3, 3);
                memset(data + i * 3, (int)i, 3);
            }
        } else if (memcmp(chunk + CHUNK_TYPE, "tRNS", 4) == 0) {
            for (size_t i = 0; i < length && i < ART_PALETTE_SIZE; i++)
                palette->colours[i][ALPHA] = data[i];
        }
    }
}

const char *art_png_decode_indices(ArtPng *png, ArtPalette *palette) {
    long size = fseek(png->file, 0, SEEK_END) == 0 ? ftell(png->file) : -1;
    if (size <= 0 || size > INT32_MAX || fseek(png->file, 0, SEEK_SET) != 0)
        return "cannot be read whole; save it as a plain file of less than 2 GB";
    uint8_t *file = malloc(size);
    if (!file)
        return strerror(errno);
    size_t length = fread(file, 1, size, png->file);
    swap_palette_for_greys(file, length, palette);
    int stored_channels;
    png->bytes = stbi_load_from_memory(file, (int)length, &png->width, &png->height, &stored_channels, 1);
    free(file);
    return decoding_fault(png);
}

void art_png_close(ArtPng *png) {
    if (png->file)
        fclose(png->file);
    stbi_image_free(png->bytes);
    *png = (ArtPng){0};
}
