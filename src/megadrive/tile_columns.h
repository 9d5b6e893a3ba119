/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* The plain way to scroll a wide world through a 64x32 plane: count pixels, and write one column of tiles at
 * every eighth. It is the baseline for scroller.h, and keeps that method's faults: it is right only at 1 px a
 * frame, it scrolls only sideways, and at rest on a tile's edge it writes a column in every frame. */
#ifndef TILE_COLUMNS_H
#define TILE_COLUMNS_H

#include "scroll_map.h"

typedef struct {
    const FlatMap *map;       /* a power of two wide, from 64 columns; at most 32 rows */
    uint16_t plane_table;     /* VRAM address of the plane */
    uint16_t hscroll_address; /* VRAM address of the plane's word in the horizontal scroll table */
    uint16_t tile_base;       /* added to every cell */
    int16_t offset;           /* the camera, in pixels; it wraps at the world's width */
    int16_t count;            /* pixels moved since the last column, -7 to 7 */
    uint16_t column;          /* the world's column that was written last */
} TileColumns;

/* Fills the plane with the world's first 64 columns. Set the first four fields, and zero the rest. */
void tile_columns_fill(TileColumns *columns);

/* Moves the camera right by `pixels`, and writes to the VDP at once. Call it in the vertical blank. */
void tile_columns_scroll(TileColumns *columns, int16_t pixels);

#endif
