#include "placement.h"

enum { CELL_MASK = (uint8_t)-LAYERS_CELL, TILE = 2 * LAYERS_CELL };

static void mend_boxes(const LayerBox *box) {
    static uint8_t left_to_try;
    left_to_try = LAYERS_WINDOW_BOXES;
    while (box->top != LAYERS_NOWHERE) {
        if (layers_aim_at_overlap(box)) {
            layers_copy_foreground(VDP_LMMM | VDP_TIMP);
        }
        if (!--left_to_try) {
            return;
        }
        box++;
    }
}

/* layers_area lies inside the window of its first cell. */
static void mend_in_window(void) {
    /* A window takes 16 bytes and a row of them 256, so the cell's corner gives the offset with one shift. */
    static uint16_t offset;
    LOW(offset) = layers_area.left & CELL_MASK;
    HIGH(offset) = layers_area.top >> 4;
    mend_boxes((const LayerBox *)((const uint8_t *)layers_windows + offset));
}

static uint8_t tile_end(uint8_t start, uint8_t end) {
    start &= CELL_MASK;
    return (uint8_t)(end - start) < LAYERS_WINDOW ? end : start + (TILE - 1);
}

static void mend_in_tiles(void) {
    static uint8_t left, right, bottom;
    left = layers_area.left;
    right = layers_area.right;
    bottom = layers_area.bottom;
    /* Each step comes before its test: after one, SDCC 4.5 adds 1 to the difference that it compared. */
    do {
        layers_area.bottom = tile_end(layers_area.top, bottom);
        layers_area.left = left;
        do {
            layers_area.right = tile_end(layers_area.left, right);
            mend_in_window();
            layers_area.left = layers_area.right + 1;
        } while (layers_area.right != right);
        layers_area.top = layers_area.bottom + 1;
    } while (layers_area.bottom != bottom);
}

void layers_mend_foreground(void) {
    enum { ALWAYS_FITS = LAYERS_WINDOW - LAYERS_CELL + 1 };
    if ((uint8_t)(layers_area.right - layers_area.left) < ALWAYS_FITS &&
        (uint8_t)(layers_area.bottom - layers_area.top) < ALWAYS_FITS) {
        mend_in_window();
    } else {
        mend_in_tiles();
    }
}
