/* The two plain methods: erase every object, then draw every object, a pixel at a time. */
#include "slots.h"

static bool covers_another(const LayerObject *object) {
    slots_reach(object->image);
    if (!slots_near()) {
        return false;
    }
    layers_area_from_command();
    bool covers = slots_next_overlap();
    layers_place(object);
    layers_aim_at_box();
    return covers;
}

static void redraw(const LayerObject *objects, uint8_t count, bool may_or) {
    if (count > LAYERS_MAX_OBJECTS) {
        count = LAYERS_MAX_OBJECTS;
    }
    for (uint8_t left = slots_begin(objects, count); left; left--, slot += SLOT_SIZE) {
        if (layers_place(slot_read())) {
            layers_aim_at_box();
            layers_copy_foreground(VDP_LMMM | VDP_IMP);
        }
        slot_empty();
    }
    for (slots_rewind(); count; count--, objects++, slot += SLOT_SIZE) {
        slot_write(objects);
        if (!layers_place(objects)) {
            continue;
        }
        layers_aim_at_box();
        /* The palette makes OR right over the foreground, but over another object it would mix colours. */
        if (may_or && !covers_another(objects)) {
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
