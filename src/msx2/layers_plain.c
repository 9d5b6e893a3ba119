/* The two plain methods: erase every object, then draw every object, a pixel at a time. */
#include "placement.h"

#include <stdbool.h>

static void erase_all(PageContents *page) {
    Placement *slot = page->objects;
    for (uint8_t left = page->count; left; left--, slot++) {
        if (slot->box.top != NOWHERE) {
            layers_area = slot->box;
            layers_copy_foreground(VDP_LMMM | VDP_IMP);
            slot->box.top = NOWHERE;
        }
    }
}

static void redraw(const LayerObject *objects, uint8_t count, bool may_or) {
    PageContents *page = &layers_pages[layers_hidden_page];
    erase_all(page);
    page->count = count < LAYERS_MAX_OBJECTS ? count : LAYERS_MAX_OBJECTS;

    Placement *slot = page->objects;
    for (uint8_t left = page->count; left; left--, slot++) {
        layers_place(objects++);
        if (layers_placed.box.top == NOWHERE) {
            continue;
        }
        *slot = layers_placed;
        layers_area = layers_placed.box;
        /* The palette makes OR right over the foreground, but over another object it would mix colours. */
        if (may_or && layers_find_overlap(page->objects) == slot) {
            layers_copy_image(VDP_LMMM | VDP_OR);
        } else {
            layers_copy_image(VDP_LMMM | VDP_TIMP);
            layers_copy_foreground(VDP_LMMM | VDP_TIMP);
        }
    }
}

void layers_draw_three_step(const LayerObject *objects, uint8_t count) {
    redraw(objects, count, false);
}

void layers_draw_or(const LayerObject *objects, uint8_t count) {
    redraw(objects, count, true);
}
