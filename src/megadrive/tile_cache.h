/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Hands out slots to tiles as the game runs, for a map with too few slots for a plan. A tile keeps its slot
 * while any cell in the window uses it. Only the streamer calls it, and png_to_map defines one for such a
 * map. */
#ifndef TILE_CACHE_H
#define TILE_CACHE_H

#include "stream_span.h"

struct TileSlot {
    TileSlot *next; /* in its bucket, or among the free */
    uint16_t tile;
    uint16_t users; /* cells */
    uint16_t index; /* in video memory */
};

/* A move brings in up to two columns and two rows. */
enum { TILE_CACHE_BUCKETS = 512, TILE_CACHE_QUEUE = 2 * (STREAM_WINDOW_ROWS + STREAM_MAX_COLUMNS) };

struct TileCache {
    TileSlot *free;
    uint16_t *cells_end;
    StreamLoad *loads_end;
    TileSlot *buckets[TILE_CACHE_BUCKETS];
    uint16_t cells[TILE_CACHE_QUEUE];
    StreamLoad loads[TILE_CACHE_QUEUE];
};

/* Frees every slot. */
void tile_cache_reset(const StreamMap *map);

/* For cells that leave the window. Call it before tile_cache_acquire, which may need their slots. */
void tile_cache_release(const StreamMap *map, const StreamSpan *span);

/* For cells that enter it: appends each to the cache's `cells`, and each missing tile to its `loads`. */
void tile_cache_acquire(const StreamMap *map, const StreamSpan *span);

static inline void tile_cache_empty_queue(TileCache *cache) {
    cache->cells_end = cache->cells;
    cache->loads_end = cache->loads;
}

#endif
