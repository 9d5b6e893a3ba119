/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Worlds in ROM for streamer.h, as png_to_map --stream writes them. Positions and sizes are in cells, unless
 * they say otherwise. A slot is one tile's room in the video memory that the game lends. */
#ifndef STREAM_MAP_H
#define STREAM_MAP_H

#include "md_types.h"

enum {
    STREAM_WINDOW_COLUMNS = 41, /* the most that a screen touches */
    STREAM_WINDOW_ROWS = 29,
    STREAM_MAX_BANDS = 64,
    STREAM_MAX_SPREAD = 160, /* pixels */
    STREAM_MAX_COLUMNS = STREAM_WINDOW_COLUMNS + STREAM_MAX_SPREAD / 8,
    STREAM_BLOCK_SIZE = 4,     /* each way */
    STREAM_BLOCKS_ACROSS = 16, /* in the plane */
    STREAM_BLOCKS_DOWN = 8,
    STREAM_TILE_WORDS = 16,
    STREAM_TILES_ALIGNMENT = 512, /* bytes: the low byte of a tile's word address is then known in advance */
};

/* rows[y][x] points to a block's 16 words, row after row. Where the world wraps, the grid goes on past its
 * edge with its own start, for a plane less one block, so that nothing that reads it has to test for the
 * wrap. */
typedef const uint16_t *const *StreamGridRow;

/* Rows of the world that scroll sideways together. */
typedef struct {
    int16_t top, bottom; /* its first row, and the one after its last; STREAM_NO_BOTTOM in the last band */
    int16_t columns;     /* in its window: the screen's, and those that its lines may be shifted into */
} StreamBand;

/* Words for the VDP's control port that copy a run of tiles to a run of slots. The source counts from the
 * map's first tile. */
typedef struct {
    uint16_t length, source_low, source_high, source_middle;
    uint16_t address, mode; /* the command */
} StreamLoad;

/* The tiles that may be missing when a column of the world comes into view, or a row. */
typedef struct {
    const int16_t *positions; /* of each load's first tile along the line, rising; and then STREAM_LINE_END */
    const StreamLoad *loads;  /* a column's are of one tile each */
    int16_t count;
    int16_t gaps; /* the line's cells, less `count` */
} StreamLine;

enum { STREAM_LINE_END = 0x7FFF, STREAM_NO_BOTTOM = 0x7FFF };

typedef struct TileCache TileCache;
typedef struct TileSlot TileSlot;

/* Where it can, png_to_map gives each cell its slot in advance, and lists the loads: that is a plan. Where
 * the slots are too few for one, a cache hands them out as the game runs. */
typedef struct {
    const uint16_t *colours; /* for the game to load: 16 words to a palette line */
    uint16_t palette_count, first_palette;
    uint16_t first_tile, slot_count; /* the video memory that it takes */
    uint16_t width, height;          /* pixels */
    int16_t columns, rows;           /* along an axis that does not wrap, these cover every window */
    uint8_t wraps_x, wraps_y;
    uint16_t band_count;
    const StreamBand *bands;
    const uint16_t *tiles;
    const StreamGridRow *cells;                 /* the VDP's words; with a cache, less their slots */
    const StreamGridRow *tile_numbers;          /* NULL if every tile has a slot of its own */
    const uint16_t *first_numbers;              /* the tile that each slot starts with; NULL with a cache */
    const StreamLine *column_loads, *row_loads; /* NULL with a cache, or with no tile_numbers */
    TileCache *cache;                           /* NULL with a plan */
    TileSlot *cache_slots;
} StreamMap;

#endif
