#include "mend.h"

enum { CELL_MASK = (uint8_t)-LAYERS_CELL, TILE = LAYERS_WINDOW & CELL_MASK };

uint8_t mend_overlaps_left;

/* The rectangle that is being mended. */
static uint8_t top, bottom, left, right;

static void take_rectangle(void) {
    left = LOW(layers_command.x);
    right = LOW(layers_command.width) + left - 1;
    top = layers_command.y;
    bottom = LOW(layers_command.height) + top - 1;
}

static uint8_t aim_at_columns(const uint8_t *edge) {
    uint8_t first = *edge++;
    if (first < left) {
        first = left;
    }
    LOW(layers_mend_command.x) = first;
    uint8_t last = right;
    if (*edge < last) {
        last = *edge;
    }
    if (last < first) {
        return 0;
    }
    LOW(layers_mend_command.width) = last - first + 1;
    return 1;
}

/* Aims the command at what a LayerBox shares with the rectangle. Returns 0 if that is nothing. */
static uint8_t aim_at_overlap(const uint8_t *edge) {
    uint8_t first = *edge++;
    if (first < top) {
        first = top;
    }
    uint8_t last = *edge++;
    if (bottom < last) {
        last = bottom;
    }
    if (last < first) {
        return 0;
    }
    LOW(layers_mend_command.height) = last - first + 1;
    layers_mend_command.y = first;
    return aim_at_columns(edge);
}

static uint8_t aim_at_slot(const uint8_t *which) {
    if (!slot_place(which)) {
        return 0;
    }
    return aim_at_overlap(&layers_box.top);
}

static void copy_image(uint8_t operation) {
    layers_mend_command.operation = operation;
    LOW(layers_mend_command.source_x) = LOW(layers_mend_command.x) + layers_to_sheet_x;
    layers_mend_command.source_y = layers_mend_command.y + layers_to_sheet_y;
    layers_mend_command.source_page = LAYERS_SHEET_PAGE;
    vdp_run(&layers_mend_command);
}

/* The search goes down and the drawing must go up, so this draws on its way back. */
static void mend_higher(const uint8_t *found) { /* NOLINT(misc-no-recursion) */
    const uint8_t *next = slots_search(found);
    if (!SAME_SLOT(next, slot)) {
        mend_higher(next);
    }
    if (mend_overlaps_left && aim_at_slot(found)) {
        mend_overlaps_left--;
        copy_image(VDP_LMMM | VDP_TIMP);
    }
}

/* The lowest object in a rectangle has nothing under it, so the quick command can copy it whole. */
static void copy_lowest_image(void) {
    uint8_t odd = LOW(layers_mend_command.x) & 1;
    LOW(layers_mend_command.x) -= odd;
    LOW(layers_mend_command.width) = (LOW(layers_mend_command.width) + odd + 1) & (uint8_t)~1;
    copy_image(VDP_HMMM);
}

static void draw_own_over_command(void) {
    left = LOW(layers_mend_command.x);
    right = LOW(layers_mend_command.width) + left - 1;
    top = layers_mend_command.y;
    bottom = LOW(layers_mend_command.height) + top - 1;
    if (aim_at_slot(slot)) {
        copy_image(VDP_LMMM | VDP_TIMP);
    }
}

static bool is_lowest;

static void draw_lower(const uint8_t *found) {
    take_rectangle();
    if (!mend_overlaps_left || !aim_at_slot(found)) {
        return;
    }
    mend_overlaps_left--;
    if (is_lowest) {
        copy_lowest_image();
    } else {
        copy_image(VDP_LMMM | VDP_TIMP);
    }
    is_lowest = false;
    draw_own_over_command();
}

/* Draws the resting objects under the one in hand. The other lower ones have yet to take their turn. */
static void mend_lower(const uint8_t *found) { /* NOLINT(misc-no-recursion) */
    for (; !SAME_SLOT(found, slots_stop); found = slots_search(found)) {
        if (found[SLOT_RESTING]) {
            mend_lower(slots_search(found));
            draw_lower(found);
            return;
        }
    }
    is_lowest = true;
}

/* Takes what slots_search_higher() gave. */
static void mend_objects(const uint8_t *found) {
    if (!mend_overlaps_left) {
        return;
    }
    if (slots_resting && slots_rest_near()) {
        mend_lower(slots_search_lower());
    }
    if (!SAME_SLOT(found, slot)) {
        take_rectangle();
        mend_higher(found);
    }
}

static void copy_foreground(void) {
    LOW(layers_mend_command.source_x) = LOW(layers_mend_command.x);
    layers_mend_command.source_y = layers_mend_command.y;
    layers_mend_command.source_page = LAYERS_FOREGROUND_PAGE;
    vdp_run(&layers_mend_command);
}

static void mend_boxes(const uint8_t *list) {
    for (; *list != LAYERS_LIST_END; list += sizeof(LayerBox)) {
        layers_mend_command.operation = *list++;
        if (aim_at_overlap(list)) {
            copy_foreground();
        }
    }
}

/* The rectangle lies inside the window of its first cell. A row of windows is 32 pointers. */
static void mend_in_window(void) {
    uint16_t row = (uint8_t)(top & CELL_MASK);
    uint8_t column = (uint8_t)(left & CELL_MASK) >> 2;
    mend_boxes(*(const uint8_t **)((row << 3) + column + (uint16_t)layers_windows));
}

static uint8_t tile_end(uint8_t start, uint8_t end) {
    start &= CELL_MASK;
    return (uint8_t)(end - start) < LAYERS_WINDOW ? end : start + (TILE - 1);
}

static void mend_in_tiles(void) {
    static uint8_t whole_left, whole_right, whole_bottom;
    whole_left = left;
    whole_right = right;
    whole_bottom = bottom;
    /* Each step comes before its test: after one, SDCC 4.5 adds 1 to the difference that it compared. */
    do {
        bottom = tile_end(top, whole_bottom);
        left = whole_left;
        do {
            right = tile_end(left, whole_right);
            mend_in_window();
            left = right + 1;
        } while (right != whole_right);
        top = bottom + 1;
    } while (bottom != whole_bottom);
}

void mend_foreground(void) {
    take_rectangle();
    if ((uint8_t)(right - (left & CELL_MASK)) < LAYERS_WINDOW &&
        (uint8_t)(bottom - (top & CELL_MASK)) < LAYERS_WINDOW) {
        mend_in_window();
    } else {
        mend_in_tiles();
    }
}

void mend_after_image(void) {
    const uint8_t *found = slots_search_higher();
    if (!SAME_SLOT(found, slot) || slots_resting) {
        mend_objects(found);
    }
    /* One look at the map, whose rows are 64 cells of 4x4 pixels, clears most rectangles. */
    uint8_t column = LOW(layers_command.x) >> 2;
    uint16_t row = (uint8_t)(layers_command.y & (uint8_t)-LAYERS_FINE_CELL);
    uint8_t clear = *(const uint8_t *)((row << 4) + column + (uint16_t)layers_clearance);
    if (clear < LOW(layers_command.width) || clear < LOW(layers_command.height)) {
        mend_foreground();
    }
}

void mend_after_erase(void) {
    static uint8_t overlaps_before;
    overlaps_before = mend_overlaps_left;
    slot_empty();
    mend_objects(slots_search_higher());
    if (mend_overlaps_left != overlaps_before) {
        mend_foreground();
    }
}
