/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Streams a world of any size through one 64x32 plane, on a screen of up to 320x224 that scrolls as a whole.
 * Leaves the other plane, the window and the sprites alone. Loads no tiles or colours, and
 * allocates nothing. */
#ifndef SCROLLER_H
#define SCROLLER_H

#include "scroll_map.h"

typedef enum { SCROLLER_PLANE_A, SCROLLER_PLANE_B } ScrollerPlane;

/* A world stops the camera at its edges, unless it wraps. To wrap, its size must be a multiple of 32. */
enum { SCROLLER_WRAP_X = 1, SCROLLER_WRAP_Y = 2 };

typedef struct {
    const ScrollMap *map;
    ScrollerPlane plane;
    uint16_t plane_table;   /* VRAM address of the plane */
    uint16_t hscroll_table; /* VRAM address of the horizontal scroll table */
    uint16_t tile_base;     /* added to every cell: first tile, palette line, priority. 0 is quickest */
    uint16_t wrap;          /* SCROLLER_WRAP_ bits */
} ScrollerDesc;

/* A strip is a column or row 16 pixels thick. A screen touches up to 21 columns of them. */
enum { SCROLLER_STRIPS_ACROSS = 21, SCROLLER_PLANE_ROWS = 32, SCROLLER_ROW_CELLS = 4 * SCROLL_BLOCKS_ACROSS };

typedef struct {
    int32_t camera; /* for the game to read: the last position asked for, stopped at the world's edges */
    uint32_t limit; /* the last position that the camera may take */
    int32_t lap;    /* pixels from the world's first strip to its last */
    uint16_t plane; /* where the camera's strip starts in the plane, in pixels: in the world too, modulo 32 */
    int16_t strip;  /* the world's strip under the camera */
    int16_t strips; /* in the world */
} ScrollerAxis;

/* Words for the VDP's control port: the registers that a run of DMA transfers shares, and each one's own. */
typedef struct {
    uint16_t increment, length_high, source[3];
} ScrollerSetup;

typedef struct {
    uint16_t length;
    uint8_t row, offset; /* the command's first word: a row of strips is 256 bytes of the plane */
    uint16_t mode;
} ScrollerTransfer;

/* Must be in work RAM (3 KB), and must not move after scroller_init. */
typedef struct {
    ScrollerAxis x, y;
    volatile uint16_t ready; /* what scroller_flush has to send */
    int16_t last_strip;
    const uint32_t *pairs;
    const int16_t *const *rows;
    const int16_t *rows_in_plane[SCROLL_BLOCKS_DOWN];
    uint32_t cell_base; /* tile_base, twice */
    uint32_t hscroll_command, vscroll_command;
    uint8_t first_row;

    /* Each setup is sent with the transfers that follow it. */
    ScrollerSetup row_setup;
    ScrollerTransfer row_transfers[4];
    ScrollerSetup column_setup;
    ScrollerTransfer column_transfers[SCROLLER_STRIPS_ACROSS][2];
    uint32_t row_cells[2][SCROLLER_ROW_CELLS / 2];
    uint16_t column_cells[SCROLLER_STRIPS_ACROSS][2][SCROLLER_PLANE_ROWS];
} Scroller;

/* Queues the whole screen for a camera at (x, y). Touches no hardware. */
void scroller_init(Scroller *scroller, const ScrollerDesc *desc, int32_t x, int32_t y);

/* Queues what a camera needs whose top left corner is at (x, y), in pixels. Touches no hardware, so call it
 * at any time in the frame. Up to 16 pixels on each axis cost a column and a row at most. A longer move may
 * be a jump, which redraws the screen. So may a second call before the flush. */
void scroller_move(Scroller *scroller, int32_t x, int32_t y);

/* Sends what is queued, and the scroll position. Call it at the start of the vertical blank, with DMA
 * enabled. It may be called from an interrupt that broke into scroller_move. Leaves the VDP's increment
 * at 2. */
void scroller_flush(Scroller *scroller);

/* The world's tile column at the left of the column of strips that was queued last. */
uint16_t scroller_last_column(const Scroller *scroller);

#endif
