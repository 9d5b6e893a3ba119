#include "base/film.h"

#include <string.h>
#include <zstd.h>

#include "base/image.h"
#include "base/memory.h"
#include "base/png.h"

enum { FASTEST_LEVEL = 1 };

struct GfFilmFrame {
    uint8_t *bytes;
    size_t size;
    int height;
};

static size_t size_of_pixels(const GfImage *picture) {
    return gf_image_area(picture) * sizeof *picture->pixels;
}

/* With room enough and bytes of its own making, zstd fails only for lack of memory. */
static size_t checked(size_t result) {
    if (ZSTD_isError(result))
        gf_allocated(NULL);
    return result;
}

void gf_film_append(GfFilm *film, const GfImage *picture) {
    size_t room = ZSTD_compressBound(size_of_pixels(picture));
    GF_AUTO uint8_t *packed = gf_allocated(malloc(room));
    size_t size =
        checked(ZSTD_compress(packed, room, picture->pixels, size_of_pixels(picture), FASTEST_LEVEL));
    GfFilmFrame frame = {gf_memdup(packed, size), size, picture->height};
    arrput(film->frames, frame);
    film->count++;
    film->width = picture->width;
    film->height += picture->height;
    if (!gf_image_is_opaque(picture))
        film->has_clear_pixels = true;
}

GfImage *gf_film_frame(const GfFilm *film, int index) {
    const GfFilmFrame *frame = &film->frames[index];
    GfImage *picture = gf_image_new(film->width, frame->height);
    checked(ZSTD_decompress(picture->pixels, size_of_pixels(picture), frame->bytes, frame->size));
    return picture;
}

bool gf_film_frames_are_identical(const GfFilm *a, int a_index, const GfFilm *b, int b_index) {
    const GfFilmFrame *first = &a->frames[a_index], *second = &b->frames[b_index];
    return a->width == b->width && first->size == second->size &&
           memcmp(first->bytes, second->bytes, first->size) == 0;
}

void gf_film_clear(GfFilm *film) {
    for (int i = 0; i < film->count; i++)
        free(film->frames[i].bytes);
    arrfree(film->frames);
    *film = (GfFilm){0};
}

static void append_band(const GfImage *band, void *film) {
    gf_film_append(film, band);
}

bool gf_film_decode(GfFilm *film, const uint8_t *png, size_t size, int frame_height, GfError *error) {
    return gf_png_decode_bands(png, size, frame_height, append_band, film, error);
}

static GfImage *give_band(const void *film, int index) {
    return gf_film_frame(film, index);
}

uint8_t *gf_film_encode(const GfFilm *film, size_t *size) {
    GfBands bands = {film->width, film->height, !film->has_clear_pixels, give_band, film};
    return gf_png_encode_bands(&bands, size);
}
