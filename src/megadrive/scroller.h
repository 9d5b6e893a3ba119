/* Streams a world of any size through one 64x32 plane, on a screen of up to 320x224 that scrolls as a whole.
 * Leaves the other plane, the window and the sprites alone. Loads no tiles or colours, and allocates nothing.
 */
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
    uint16_t tile_base;     /* added to every cell: the first tile's index, with palette and priority bits */
    uint16_t wrap;          /* SCROLLER_WRAP_ bits */
} ScrollerDesc;

/* A strip is a column or row 16 pixels thick. A screen touches up to 21 columns of them. */
enum { SCROLLER_STRIPS_ACROSS = 21, SCROLLER_PLANE_COLUMNS = 64, SCROLLER_PLANE_ROWS = 32 };

typedef struct {
    int32_t camera; /* for the game to read: the last position asked for, stopped at the world's edges */
    uint32_t limit; /* the last position that the camera may take */
    uint32_t start; /* the position at which the camera's strip starts */
    uint16_t shift; /* from a position to its place in the plane: a whole number of blocks */
    int16_t strip;  /* the world's strip under the camera */
    int16_t strips; /* the world's size */
} ScrollerAxis;

/* Must be in work RAM (3 KB), and must not move after scroller_init. */
typedef struct {
    ScrollerAxis x, y;
    uint16_t column; /* for the game to read: the world's tile column that was queued last */

    volatile uint16_t ready; /* what scroller_flush has to send */
    const uint32_t *pairs;
    const int16_t *const *rows;
    uint32_t cell_base; /* tile_base, twice */
    uint32_t plane_command, hscroll_command, vscroll_command, row_command;
    uint32_t row_setup[3], column_setup[3];
    uint32_t column_commands[SCROLLER_STRIPS_ACROSS][2];
    uint32_t row_cells[2][SCROLLER_PLANE_COLUMNS / 2];
    uint16_t column_cells[SCROLLER_STRIPS_ACROSS][2][SCROLLER_PLANE_ROWS];
} Scroller;

/* Queues the whole screen for a camera at (x, y). Touches no hardware. */
void scroller_init(Scroller *scroller, const ScrollerDesc *desc, int32_t x, int32_t y);

/* Queues what a camera needs whose top left corner is at (x, y), in pixels. Touches no hardware, so call it
 * at any time in the frame. Up to 16 pixels on each axis cost a column and a row at most. A longer move may
 * be a jump, which redraws the screen. So may a second call before the flush. */
void scroller_move(Scroller *scroller, int32_t x, int32_t y);

/* Sends what is queued, and the scroll position. Call it at the start of the vertical blank, with DMA
 * enabled. From an interrupt that broke into scroller_move it does nothing. Leaves the VDP's increment at 2.
 */
void scroller_flush(Scroller *scroller);

#endif
