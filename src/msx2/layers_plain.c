/* The two plain methods: erase every object, then draw every object, a pixel at a time. */
#include "slots.h"

/* layers_box is the place of the object in hand. */
static bool covers_another(void) {
    static LayerBox own;
    own = layers_box;
    slots_search_higher();
    for (const uint8_t *found = slots_search_lower(); found != slots_stop; found = slots_search(found)) {
        if (slot_place(found) && layers_box.top <= own.bottom && own.top <= layers_box.bottom &&
            layers_box.left <= own.right && own.left <= layers_box.right) {
            slot_place(slot);
            return true;
        }
    }
    slot_place(slot);
    return false;
}

static void redraw(const LayerObject *objects, uint8_t count, bool may_or) {
    if (count > LAYERS_MAX_OBJECTS) {
        count = LAYERS_MAX_OBJECTS;
    }
    slots_begin(count);
    for (slot = slots_stop + SLOT_SIZE; slot != slots_end; slot += SLOT_SIZE) {
        slot_wake();
        if (slot_place(slot)) {
            layers_aim_at_box();
            layers_copy_foreground(VDP_LMMM | VDP_IMP);
        }
        slot_empty();
    }
    for (slot = slots_stop + SLOT_SIZE; count; count--, objects++, slot += SLOT_SIZE) {
        Placed placed = layers_place(objects);
        if (!placed) {
            continue;
        }
        slot_write(objects, placed);
        layers_aim_at_box();
        /* The palette makes OR right over the foreground, but over another object it would mix colours. */
        if (may_or && !covers_another()) {
            layers_copy_image(VDP_LMMM | VDP_OR);
        } else {
            layers_copy_image(VDP_LMMM | VDP_TIMP);
            layers_copy_foreground(VDP_LMMM | VDP_TIMP);
        }
    }
    slots_finish();
}

void layers_draw_three_step(const LayerObject *objects, uint8_t count) {
    redraw(objects, count, false);
}

void layers_draw_or(const LayerObject *objects, uint8_t count) {
    redraw(objects, count, true);
}
