#include "repaint.h"

#include <string.h>

enum { OVERLAPS_AN_OBJECT = 2 };

const LayerObject *repaint_object;
bool repaint_lists_damage;
uint8_t repaint_overlaps_left;

/* An object writes two rectangles at most. */
static LayerBox damage[2 * LAYERS_MAX_OBJECTS], *damage_end;
static bool wants_damage;

void repaint_begin(uint8_t count) {
    damage_end = damage;
    repaint_lists_damage = wants_damage;
    wants_damage = false;
    repaint_overlaps_left = OVERLAPS_AN_OBJECT * count + 1;
}

void repaint_note_damage(void) {
    layers_area_from_command();
    memcpy(damage_end, &layers_area, sizeof layers_area);
    damage_end++;
}

/* The lowest object in a rectangle has nothing under it, so the quick command can copy it whole. */
static bool mend_next_lower(bool is_lowest) {
    if (!repaint_overlaps_left || !slots_next_overlap()) {
        return false;
    }
    repaint_overlaps_left--;
    if (is_lowest) {
        uint8_t odd = LOW(layers_command.x) & 1;
        LOW(layers_command.x) -= odd;
        LOW(layers_command.width) = (LOW(layers_command.width) + odd + 1) & (uint8_t)~1;
        layers_copy_image(VDP_HMMM);
    } else {
        layers_copy_image(VDP_LMMM | VDP_TIMP);
    }
    return true;
}

void repaint_overlaps(void) {
    static uint8_t to_sheet_x, to_sheet_y;
    to_sheet_x = (LOW(layers_command.source_x) & (uint8_t)~1) - LOW(layers_command.x);
    to_sheet_y = layers_command.source_y - layers_command.y;
    layers_area_from_command();
    for (bool is_lowest = true; mend_next_lower(is_lowest); is_lowest = false) {
        layers_to_sheet_x = to_sheet_x;
        layers_to_sheet_y = to_sheet_y;
        layers_copy_image(VDP_LMMM | VDP_TIMP);
    }
    layers_box = layers_area;
    layers_aim_at_box();
}

/* HMMM writes whole bytes. */
static void aim_at_bytes(void) {
    layers_box.left &= (uint8_t)~1;
    layers_box.right |= 1;
    layers_aim_at_box();
}

void repaint_erase(void) {
    const LayerObject *old = slot_read();
    if (!layers_place(old)) {
        return;
    }
    slots_reach(old->image);
    aim_at_bytes();
    layers_copy_foreground(VDP_HMMM);
    repaint_note_damage();
    if (slots_near() && mend_next_lower(true)) {
        while (mend_next_lower(false)) {
        }
        layers_mend_foreground();
    }
}

static void extend_box_to_command(void) {
    uint8_t first = layers_command.y, last = first + LOW(layers_command.height) - 1;
    if (first < layers_box.top) {
        layers_box.top = first;
    }
    if (layers_box.bottom < last) {
        layers_box.bottom = last;
    }
    first = LOW(layers_command.x);
    last = first + LOW(layers_command.width) - 1;
    if (first < layers_box.left) {
        layers_box.left = first;
    }
    if (layers_box.right < last) {
        layers_box.right = last;
    }
}

/* Shrinks layers_box to the part that this picture has written over. Returns false if there is none. */
static bool shrink_to_damage(void) {
    static const LayerBox nothing = {LAYERS_NOWHERE, 0, LAST_X, 0};
    layers_area = layers_box;
    layers_box = nothing;
    for (const LayerBox *written = damage; written != damage_end; written++) {
        if (layers_aim_at_overlap(written)) {
            extend_box_to_command();
        }
    }
    return layers_box.top != LAYERS_NOWHERE;
}

static bool stood_still(void) {
    static LayerObject now, old;
    now = *repaint_object;
    memcpy(&old, slot_read(), sizeof old);
    return now.x == old.x && now.y == old.y && now.image == old.image;
}

void repaint_any(void) {
    bool still = stood_still();
    if (!still) {
        repaint_erase();
        slot_write(repaint_object);
    }
    if (!layers_place(repaint_object)) {
        return;
    }
    slots_reach(repaint_object->image);
    if (still) {
        wants_damage = true;
        if (repaint_lists_damage && !shrink_to_damage()) {
            return;
        }
    }
    aim_at_bytes();
    layers_copy_image(VDP_HMMM);
    repaint_note_damage();
    if (slots_near()) {
        repaint_overlaps();
    }
    layers_mend_foreground();
}

void repaint_all(const LayerObject *objects, uint8_t count) {
    for (; count; count--) {
        if (layers_place(objects++)) {
            layers_aim_at_box();
            layers_copy_image(VDP_LMMM | VDP_TIMP);
            layers_area = layers_box;
            layers_mend_foreground();
        }
    }
}
