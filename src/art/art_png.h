/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Reads PNG files for the three art converters, which run on the host. */
#ifndef ART_PNG_H
#define ART_PNG_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* A pixel whose alpha is below this counts as clear. */
enum { ART_OPAQUE_FROM = 128 };

enum { ART_PALETTE_SIZE = 256 };

/* Red, green, blue and alpha. Entries that the file does not have are opaque black. */
typedef struct {
    uint8_t colours[ART_PALETTE_SIZE][4];
} ArtPalette;

typedef struct {
    int width, height;
    uint8_t *bytes; /* row by row, once it is decoded */
    bool is_indexed;
    FILE *file;
} ArtPng;

/* Each gives NULL, or what is wrong and how to mend it. */

/* Reads only the size, so that a converter can refuse a huge picture before it takes any memory. */
const char *art_png_open(ArtPng *png, const char *path);
/* `channels` is 1 for grey, 3 for RGB, or 4 for RGBA. */
const char *art_png_decode(ArtPng *png, int channels);
/* For a picture that `is_indexed`: decodes each pixel to its index, in one byte. */
const char *art_png_decode_indices(ArtPng *png, ArtPalette *palette);

/* Also takes a zeroed one, and one that failed. */
void art_png_close(ArtPng *png);

#endif
