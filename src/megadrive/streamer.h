/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Streams a world and its tiles through one 64x32 plane, on a screen of up to 320x224. The world may be cut
 * into bands that each scroll sideways on their own. Leaves the other plane, the window, the sprites and the
 * colours alone, and allocates nothing. For a world whose tiles all fit and that scrolls as a whole,
 * scroller.h is quicker. */
#ifndef STREAMER_H
#define STREAMER_H

#include "scroller.h"
#include "stream_map.h"

typedef struct {
    const StreamMap *map;
    ScrollerPlane plane;
    uint16_t plane_table;   /* VRAM address of the plane */
    uint16_t hscroll_table; /* VRAM address of the horizontal scroll table */
    uint16_t by_line;       /* the VDP scrolls by line. Implied by a map with bands */
    uint16_t flush_cycles;  /* the camera moves past 8 px only if the flush stays within this; 0 for 16,000 */
} StreamerDesc;

enum { STREAMER_SCREEN_LINES = 224 };

typedef struct {
    int32_t camera; /* for the game to read: where the next flush shows the world, in pixels */
    uint16_t plane; /* the same in the plane, with which the world shares the low 5 bits */
    int16_t cell;   /* the world's cell under the camera */
    uint32_t limit; /* the last position that the camera may take */
} StreamerAxis;

typedef struct {
    StreamerAxis x;
    /* For the game to set: NULL, or for each of the band's lines from its top, how many pixels right of the
     * band's camera it starts, up to the band's spread. Each move reads it. */
    const uint8_t *shifts;
} StreamerBand;

/* The queue: runs of loads, and cells that the flush copies to the plane. */
typedef struct {
    const StreamLoad *first;
    uint16_t count;
} StreamerLoads;

typedef enum {
    STREAMER_ROW, /* `count` blocks from a grid row's entries, of which `turn` lie before the plane's seam */
    STREAMER_COLUMN,      /* 8 grid rows, of which `turn` lie before the plane's seam */
    STREAMER_BAND_COLUMN, /* `count` cells from grid rows, of which `turn` lie before the plane's seam */
    STREAMER_CACHED,      /* `count` cells from RAM; `turn` sets the VDP's increment */
} StreamerStripKind;

typedef struct {
    uint16_t kind;
    uint16_t address; /* the first word of the VDP's command */
    const void *source;
    int16_t offset; /* bytes into a block */
    int16_t turn, count;
    int16_t entry_offset; /* for a column: bytes into each grid row */
} StreamerStrip;

/* A move is up to two steps. In each, every row may be a band with a column of its own, and a column or the
 * row may be cut where the world or the plane wraps. Either part of the row may start and end in mid-load. */
enum {
    STREAMER_STRIPS = 2 * (STREAM_WINDOW_ROWS + 1 + 2),
    STREAMER_LOAD_RUNS = 2 * (STREAM_WINDOW_ROWS + 2 * 3),
    STREAMER_CUT_LOADS = 2 * 2 * 2,
};

/* Must be in work RAM (3 KB), and must not move after streamer_init. */
typedef struct {
    StreamerAxis y;
    volatile uint16_t ready; /* whether streamer_flush has anything to send */
    const StreamMap *map;
    uint16_t by_line, flush_cycles;
    uint16_t is_whole;                  /* the map has no parallax and no cache */
    uint16_t is_behind;                 /* a camera is short of its target */
    uint16_t plane_address, plane_mode; /* the words of the command that writes its first cell */
    uint32_t hscroll_command, vscroll_command;
    uint16_t tiles_middle, tiles_high; /* bytes of the tiles' word address */
    StreamerLoads *loads_end;
    StreamerStrip *strips_end;
    StreamLoad *cut_loads_end;
    StreamerBand bands[STREAM_MAX_BANDS];
    StreamerLoads loads[STREAMER_LOAD_RUNS];
    StreamerStrip strips[STREAMER_STRIPS];
    StreamLoad cut_loads[STREAMER_CUT_LOADS];
    uint16_t line_scroll[STREAMER_SCREEN_LINES];
} Streamer;

/* In each of these, `x` has a camera for each of the map's bands, from the top. They are the world's pixels
 * at the screen's left edge, and `y` is the one at its top. */

/* Loads the map's first tiles, and jumps. */
void streamer_init(Streamer *streamer, const StreamerDesc *desc, const int32_t *x, int32_t y);

/* Draws the whole screen anew, straight to the VDP, with DMA enabled. That takes several frames, so fade out
 * or turn the display off, and let no interrupt use the VDP meanwhile. */
void streamer_jump(Streamer *streamer, const int32_t *x, int32_t y);

/* Moves each camera towards its target, and queues what it needs. A camera always covers 8 pixels, and up to
 * 16 if the flush has time; the rest waits for the next move. Touches no hardware, so call it at any time in
 * the frame. A second call before the flush does nothing. */
void streamer_move(Streamer *streamer, const int32_t *x, int32_t y);

/* Sends what is queued, and the scroll position. Call it at the start of the vertical blank, with DMA
 * enabled. It may be called from an interrupt that broke into streamer_move. Leaves the VDP's increment
 * at 2. */
void streamer_flush(Streamer *streamer);

#endif
