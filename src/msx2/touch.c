#include "touch.h"

#include <string.h>

/* Objects are listed by the strip of the screen that holds their left edge. A search then meets two or three
 * of them, where a walk through all would take as long as the engine takes to draw one. */
enum { STRIP_WIDTH = 16 };

typedef struct Entry {
    Box box;
    const struct Entry *next;
} Entry;

static Entry entries[LAYERS_MAX_OBJECTS];
static Entry *free_entry;
static const Entry *strips[SCREEN_WIDTH / STRIP_WIDTH];

/* The most that a listed object reaches to the right of its left edge. */
static uint8_t reach;

void touch_begin(void) {
    memset(strips, 0, sizeof strips);
    free_entry = entries;
    reach = 0;
}

void touch_add(void) {
    uint8_t span = layers_placed.box.right - layers_placed.box.left;
    if (span > reach) {
        reach = span;
    }
    memcpy(free_entry, &layers_placed.box, sizeof(Box));
    const Entry **strip = &strips[layers_placed.box.left / (uint8_t)STRIP_WIDTH];
    free_entry->next = *strip;
    *strip = free_entry++;
}

static bool touch_list(const Entry *entry) {
    do {
        if (OVERLAPS_AREA(entry->box)) {
            return true;
        }
        entry = entry->next;
    } while (entry);
    return false;
}

bool touch_objects(void) {
    static uint8_t left_to_search;
    uint8_t first = 0;
    if (layers_area.left >= reach) {
        first = (uint8_t)(layers_area.left - reach) / (uint8_t)STRIP_WIDTH;
    }
    left_to_search = layers_area.right / (uint8_t)STRIP_WIDTH - first + 1;
    const Entry **strip = &strips[first];
    do {
        const Entry *entry = *strip++;
        if (entry && touch_list(entry)) {
            return true;
        }
    } while (--left_to_search);
    return false;
}

static const uint8_t *first_cell;
static uint8_t cell_left, cell_top;
static Box covered;

static void cover_row(const uint8_t *cell) {
    uint8_t last = layers_area.right & (uint8_t)-LAYERS_CELL;
    for (uint8_t x = cell_left;; x += LAYERS_CELL) {
        if (*cell++ < LAYERS_CELL) {
            if (covered.top == NOWHERE) {
                covered.top = cell_top;
            }
            covered.bottom = cell_top;
            if (x < covered.left) {
                covered.left = x;
            }
            if (x > covered.right) {
                covered.right = x;
            }
        }
        if (x == last) {
            return;
        }
    }
}

static bool shrink_to_foreground(void) {
    covered.top = NOWHERE;
    covered.left = LAST_X;
    covered.right = 0;
    do {
        cover_row(first_cell);
        first_cell += LAYERS_COLUMNS;
        cell_top += LAYERS_CELL;
    } while (cell_top <= layers_area.bottom);

    if (covered.top == NOWHERE) {
        return false;
    }
    covered.bottom += LAYERS_CELL - 1;
    covered.right += LAYERS_CELL - 1;
    layers_intersect(&covered);
    return true;
}

bool touch_foreground(void) {
    cell_left = layers_area.left & (uint8_t)-LAYERS_CELL;
    cell_top = layers_area.top & (uint8_t)-LAYERS_CELL;
    first_cell =
        layers_clearance + cell_top * (LAYERS_COLUMNS / LAYERS_CELL) + cell_left / (uint8_t)LAYERS_CELL;
    uint8_t clearance = *first_cell;
    if ((uint8_t)(layers_area.right - cell_left) < clearance &&
        (uint8_t)(layers_area.bottom - cell_top) < clearance) {
        return false;
    }
    return shrink_to_foreground();
}
