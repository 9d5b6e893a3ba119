/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Fills a streamer's queue with the cells and tiles of a column or row. Only streamer.c includes it. */
#ifndef STREAMER_QUEUE_H
#define STREAMER_QUEUE_H

#include "scroll_helpers.h"
#include "stream_load.h"
#include "streamer.h"
#include "tile_cache.h"

enum { BLOCK = STREAM_BLOCK_SIZE, BLOCK_ROW_BYTES = BLOCK * CELL_BYTES };

SCROLLER_INLINE void empty_queue(Streamer *streamer) {
    streamer->loads_end = streamer->loads;
    streamer->strips_end = streamer->strips;
    streamer->cut_loads_end = streamer->cut_loads;
}

/* The address of a cell in the plane, from a pixel of it. Both may run on past its edges. */
SCROLLER_INLINE uint16_t column_offset(uint16_t x) {
    x /= 8 / CELL_BYTES;
    return x & (ROW_BYTES - CELL_BYTES);
}

SCROLLER_INLINE uint16_t row_offset(uint16_t y) {
    y &= (SCROLLER_PLANE_ROWS - 1) * 8;
    return y * (ROW_BYTES / 8);
}

/* A plane starts on an 8 KB boundary, so an offset in it never carries out of the command's first word. */
SCROLLER_INLINE StreamerStrip *add_strip(Streamer *streamer, StreamerStripKind kind, uint16_t offset) {
    StreamerStrip *strip = streamer->strips_end;
    IN_ADDRESS_REGISTER(strip);
    streamer->strips_end = strip + 1;
    strip->kind = kind;
    strip->address = streamer->plane_address + offset;
    return strip;
}

SCROLLER_INLINE StreamerLoads *add_loads(StreamerLoads *run, const StreamLoad *first, uint16_t count) {
    run->first = first;
    run->count = count;
    return run + 1;
}

/* Queues a row in whole blocks, which are quicker, and for which the plane has room. */
SCROLLER_INLINE void queue_row_cells(Streamer *streamer, const StreamSpan *span, uint16_t plane_x,
                                     uint16_t plane_y) {
    uint16_t across = column_offset(plane_x) & -BLOCK_ROW_BYTES;
    StreamerStrip *strip = add_strip(streamer, STREAMER_ROW, row_offset(plane_y) + across);
    strip->turn = (uint16_t)(ROW_BYTES - across) / BLOCK_ROW_BYTES;
    strip->source = at_offset(*(const StreamGridRow *)at_offset(streamer->map->cells, grid_offset(span->y)),
                              grid_offset(span->x));
    strip->offset = (span->y & (BLOCK - 1)) * BLOCK_ROW_BYTES;
    strip->count = (uint16_t)((span->x & (BLOCK - 1)) + span->count + BLOCK - 1) / BLOCK;
}

/* The same for a column that no other band shares. It is as tall as the plane. */
SCROLLER_INLINE void queue_column_cells(Streamer *streamer, int16_t x, uint16_t plane_x) {
    StreamerStrip *strip = add_strip(streamer, STREAMER_COLUMN, column_offset(plane_x));
    strip->source = at_offset(streamer->map->cells, grid_offset(streamer->y.cell));
    strip->offset = (x & (BLOCK - 1)) * CELL_BYTES;
    strip->turn = STREAM_BLOCKS_DOWN - (uint8_t)streamer->y.plane / (BLOCK * 8);
    strip->entry_offset = grid_offset(x);
}

SCROLLER_INLINE void queue_band_cells(Streamer *streamer, const StreamSpan *span, uint16_t plane_x,
                                      uint16_t plane_y) {
    StreamerStrip *strip =
        add_strip(streamer, STREAMER_BAND_COLUMN, row_offset(plane_y) + column_offset(plane_x));
    strip->source = at_offset(streamer->map->cells, grid_offset(span->y));
    strip->offset = (span->y & (BLOCK - 1)) * BLOCK_ROW_BYTES + (span->x & (BLOCK - 1)) * CELL_BYTES;
    strip->turn = SCROLLER_PLANE_ROWS - (uint8_t)plane_y / 8;
    strip->count = span->count;
    strip->entry_offset = grid_offset(span->x);
}

/* Finds one of a line's loads by its position's offset in bytes. The product may not fit a signed word. */
SCROLLER_INLINE const StreamLoad *load_at(const StreamLoad *loads, int16_t position_offset) {
    int16_t half = position_offset * (int16_t)(sizeof *loads / sizeof(int16_t) / 2);
    return at_offset(at_offset(loads, half), half);
}

/* Gives the offset in bytes of a line's first position that is `target` or more. No two are equal, so the
 * fuller the line, the less there is to search. */
SCROLLER_INLINE int16_t find_position(const StreamLine *line, const int16_t *positions, int16_t target) {
    int16_t low = larger(target - line->gaps, 0) * 2, high = smaller(target, line->count) * 2;
    while (low < high) {
        IN_DATA_REGISTER(low);
        IN_DATA_REGISTER(high);
        int16_t middle = (uint16_t)(low + high) >> 1 & -2;
        if (*(const int16_t *)at_offset(positions, middle) < target)
            low = middle + 2;
        else
            high = middle;
    }
    return low;
}

/* Queues the planned loads of a column, from row `from` up to `to`. */
SCROLLER_INLINE void queue_column_loads(Streamer *streamer, const StreamLine *line, int16_t from,
                                        int16_t to) {
    const int16_t *positions = line->positions;
    int16_t first = find_position(line, positions, from), end = find_position(line, positions, to);
    if (first < end)
        streamer->loads_end =
            add_loads(streamer->loads_end, load_at(line->loads, first), (uint16_t)(end - first) / 2);
}

/* Copies a load, with no more than `most` tiles. */
SCROLLER_INLINE StreamLoad *cut_load(Streamer *streamer, const StreamLoad *load, uint16_t most) {
    StreamLoad *cut = streamer->cut_loads_end;
    IN_ADDRESS_REGISTER(cut);
    streamer->cut_loads_end = cut + 1;
    *cut = *load;
    most *= STREAM_TILE_WORDS;
    if (most < (uint8_t)load->length)
        cut->length = MD_REGISTER(MD_DMA_LENGTH_LOW, 0) + most;
    return cut;
}

/* png_to_map ends a load wherever one of these sums would carry. */
SCROLLER_INLINE void skip_tiles(StreamLoad *load, uint16_t count) {
    uint16_t words = count * STREAM_TILE_WORDS;
    load->length -= words;
    load->source_low += words;
    load->address += words + words;
}

/* The same for a row, whose first and last loads may reach out of the window, to slots that are in use. */
SCROLLER_INLINE void queue_row_loads(Streamer *streamer, const StreamLine *line, int16_t from, int16_t to) {
    const int16_t *position = line->positions;
    int16_t first = find_position(line, position, from);
    const StreamLoad *loads = load_at(line->loads, first);
    StreamerLoads *run = streamer->loads_end;
    position = at_offset(position, first);
    if (first) {
        uint16_t skipped = from - position[-1];
        if (skipped < stream_load_tiles(loads - 1)) {
            StreamLoad *cut = cut_load(streamer, loads - 1, to - position[-1]);
            skip_tiles(cut, skipped);
            run = add_loads(run, cut, 1);
        }
    }
    const int16_t *end = position;
    while (*end++ < to)
        IN_ADDRESS_REGISTER(end);
    int16_t last = (const char *)(end - 2) - (const char *)position;
    if (last > 0)
        run = add_loads(run, loads, (uint16_t)last / 2);
    if (last >= 0)
        run = add_loads(run, cut_load(streamer, load_at(loads, last), to - end[-2]), 1);
    streamer->loads_end = run;
}

/* The same for either, where it runs on round the edge of a world that is `size` cells that way. */
static __attribute__((noinline)) void queue_wrapped_loads(Streamer *streamer, const StreamLine *line,
                                                          int16_t from, int16_t to, int16_t size,
                                                          int is_row) {
    for (to = smaller(to, from + size); to > 0; to -= size, from = 0) {
        if (is_row)
            queue_row_loads(streamer, line, from, smaller(to, size));
        else
            queue_column_loads(streamer, line, from, smaller(to, size));
    }
}

SCROLLER_INLINE void queue_planned_loads(Streamer *streamer, const StreamLine *lines, int16_t index,
                                         int16_t from, int16_t count, int16_t size, int is_row) {
    _Static_assert(sizeof(StreamLine) == sizeof(StreamLoad), "load_at finds a line too");
    if (!lines)
        return;
    const StreamLine *line = (const StreamLine *)load_at((const StreamLoad *)lines, index + index);
    int16_t to = from + count;
    if (__builtin_expect(to > size, 0))
        queue_wrapped_loads(streamer, line, from, to, size, is_row);
    else if (is_row)
        queue_row_loads(streamer, line, from, to);
    else
        queue_column_loads(streamer, line, from, to);
}

/* Queues a span through the map's cache, in two strips if it crosses the plane's seam. */
static __attribute__((noinline)) void queue_cached_span(Streamer *streamer, const StreamSpan *span,
                                                        uint16_t plane_x, uint16_t plane_y) {
    TileCache *cache = streamer->map->cache;
    const uint16_t *cells = cache->cells_end;
    const StreamLoad *loads = cache->loads_end;
    tile_cache_acquire(streamer->map, span);
    uint16_t load_bytes = (const char *)cache->loads_end - (const char *)loads;
    if (load_bytes)
        streamer->loads_end = add_loads(streamer->loads_end, loads, load_bytes / (uint16_t)sizeof *loads);

    uint16_t across = column_offset(plane_x), down = row_offset(plane_y), offset = across + down;
    int16_t room =
        span->is_row ? PLANE_COLUMNS - across / CELL_BYTES : SCROLLER_PLANE_ROWS - down / ROW_BYTES;
    for (int16_t left = span->count; left; room = left) {
        StreamerStrip *strip = add_strip(streamer, STREAMER_CACHED, offset);
        strip->source = cells;
        strip->count = smaller(left, room);
        strip->turn = (int16_t)MD_REGISTER(MD_INCREMENT, span->is_row ? CELL_BYTES : ROW_BYTES);
        cells += strip->count;
        left -= strip->count;
        offset = span->is_row ? down : across;
    }
}

#endif
