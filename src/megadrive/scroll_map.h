/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Worlds in ROM, as png_to_map writes them. A cell is the VDP's word. */
#ifndef SCROLL_MAP_H
#define SCROLL_MAP_H

#include "md_types.h"

/* What a program loads into video memory before it shows a world. */
typedef struct {
    const uint16_t *tiles;   /* 16 words to a tile */
    const uint16_t *colours; /* 16 words to a palette line */
    uint16_t tile_count;
    uint16_t palette_count;
    uint16_t first_tile, first_palette; /* where the map's cells expect them, before any tile_base */
} ScrollArt;

/* A block is 4x4 cells, stored as quarters: top left, top right, bottom left, bottom right. A quarter is its
 * upper pair of cells and then its lower, each with the left cell in the high word. */
enum {
    SCROLL_BLOCK_SIZE = 32, /* pixels each way */
    SCROLL_BLOCK_PAIRS = 8,
    SCROLL_BLOCKS_ACROSS = 11, /* the most that a screen touches */
    SCROLL_BLOCKS_DOWN = 8,    /* the same, and the height of the plane */
};

/* A world as a grid of shared blocks. The grid goes on past its right and bottom edges with its own start,
 * for a screen less one block, so that nothing that reads it has to test for the wrap. */
typedef struct {
    ScrollArt art;
    const uint32_t *pairs;      /* the middle of the array of distinct blocks */
    const int16_t *const *rows; /* rows[y][x] is where that block starts, in pairs from there */
    uint16_t width, height;     /* pixels */
} ScrollMap;

/* A world as plain cells, row after row (png_to_map --flat). */
typedef struct {
    ScrollArt art;
    const uint16_t *cells;
    uint16_t columns, rows;
} FlatMap;

#endif
