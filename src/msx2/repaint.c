#include "repaint.h"

const LayerObject *repaint_object;

/* HMMM writes whole bytes. */
static void widen_box_to_bytes(void) {
    layers_box.left &= (uint8_t)~1;
    layers_box.right |= 1;
}

static void erase_box(void) {
    widen_box_to_bytes();
    layers_aim_at_box();
    layers_copy_foreground(VDP_HMMM);
    mend_after_erase();
    layers_command.source_page = LAYERS_SHEET_PAGE;
}

void repaint_erase(void) {
    slot_wake();
    if (slot_place(slot)) {
        erase_box();
    }
}

static void draw_box(void) {
    widen_box_to_bytes();
    layers_aim_at_box();
    layers_copy_image(VDP_HMMM);
    mend_after_image();
}

void repaint_slot(void) {
    slot_place(slot);
    draw_box();
}

static LayerBox old_box;

/* Widens layers_box over old_box. Returns false, and spoils it, if the margin is too narrow for that. */
static bool widen_box_over_old(void) {
    if (old_box.top < layers_box.top) {
        if (layers_margin < (uint8_t)(layers_box.top - old_box.top)) {
            return false;
        }
        layers_box.top = old_box.top;
    }
    if (layers_box.bottom < old_box.bottom) {
        if (layers_margin < (uint8_t)(old_box.bottom - layers_box.bottom)) {
            return false;
        }
        layers_box.bottom = old_box.bottom;
    }
    if (old_box.left < layers_box.left) {
        if (layers_margin < (uint8_t)(layers_box.left - old_box.left)) {
            return false;
        }
        layers_box.left = old_box.left;
    }
    if (layers_box.right < old_box.right) {
        if (layers_margin < (uint8_t)(old_box.right - layers_box.right)) {
            return false;
        }
        layers_box.right = old_box.right;
    }
    return true;
}

static void keep_still(void) {
    /* Until now nobody has kept it whole, so a command of this picture may have drawn over it. */
    if (!slot[SLOT_RESTING]) {
        repaint_slot();
    }
    slot_rest();
}

static Placed placed;

static void draw_object(void) {
    slot_write(repaint_object, placed);
    draw_box();
}

void repaint_any(void) {
    if (SLOT_POINTER(SLOT_IMAGE)) {
        if (slot_holds(repaint_object)) {
            keep_still();
            return;
        }
        slot_wake();
        slot_place(slot);
        old_box = layers_box;
        placed = layers_place(repaint_object);
        if (placed && widen_box_over_old()) {
            draw_object();
            return;
        }
        layers_box = old_box;
        erase_box();
    }
    if (repaint_object->image) {
        placed = layers_place(repaint_object);
        if (placed) {
            draw_object();
        }
    }
}

void repaint_all(const LayerObject *objects, uint8_t count) {
    for (; count; count--) {
        if (layers_place(objects++)) {
            layers_aim_at_box();
            layers_copy_image(VDP_LMMM | VDP_TIMP);
            widen_box_to_bytes();
            layers_aim_at_box();
            mend_foreground();
        }
    }
}
