/* The colours of a picture that has few, for the file formats that store an index for each pixel. */
#pragma once

#include <goldframe/image.h>
#include <stdbool.h>

enum { GF_TABLE_COLOURS = 256 };

typedef struct {
    uint32_t colours[GF_TABLE_COLOURS]; /* in the order in which they first appear */
    int count;
} GfColourTable;

/* Fills in the table, and a byte of `indices` for each pixel. Pixels that agree in the bits of `kept` share
   the entry of the first. False if there are too many colours. */
bool gf_index_colours(const GfImage *image, uint32_t kept, GfColourTable *table, uint8_t *indices);
