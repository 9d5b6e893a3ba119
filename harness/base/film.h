/* Pictures of one width, in order, each kept compressed. As a PNG they lie from top to bottom. */
#pragma once

#include <goldframe/image.h>
#include <stddef.h>

typedef struct GfFilmFrame GfFilmFrame;

/* It starts zeroed. */
typedef struct {
    int count, width, height; /* the height is that of all its frames */
    bool has_clear_pixels;
    GfFilmFrame *frames; /* an stb_ds array */
} GfFilm;

void gf_film_append(GfFilm *film, const GfImage *picture);
/* A new picture. */
GfImage *gf_film_frame(const GfFilm *film, int index);
/* True only if the two frames are the same in every bit. It unpacks neither. */
bool gf_film_frames_are_identical(const GfFilm *a, int a_index, const GfFilm *b, int b_index);
void gf_film_clear(GfFilm *film);

/* Appends a PNG's picture, cut into frames. The last may be lower than the others. */
bool gf_film_decode(GfFilm *film, const uint8_t *png, size_t size, int frame_height, GfError *error);
/* A PNG file's bytes, which the caller frees. */
uint8_t *gf_film_encode(const GfFilm *film, size_t *size);
