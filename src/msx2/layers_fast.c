/* The fast compositor. It takes the objects from the lowest up, and gives each one HMMM, which copies the
 * image and enough of its blank margin to erase the object's old place too. While the engine runs that, the
 * Z80 finds what else lay in the rectangle. Only those parts are then mended with the slow LMMM.
 *
 * After each object, every rectangle written so far holds the right picture of the objects so far. So nothing
 * has to be planned ahead, and the engine starts at once. */
#include "touch.h"

#include <string.h>

static PageContents *page;

/* The object in hand. Slots before it hold this picture, and slots after it the page's last one. */
static Placement *slot;
static Placement old;

/* What this picture has written. An object that stood still is drawn again only where it meets these. The
 * list has two rectangles an object at most, and one more to end a search. */
static Placement damage[2 * LAYERS_MAX_OBJECTS + 1];
static Placement *damage_end;

static Box painted, mended;

static void extend_mended(void) {
    if (layers_area.top < mended.top) {
        mended.top = layers_area.top;
    }
    if (layers_area.bottom > mended.bottom) {
        mended.bottom = layers_area.bottom;
    }
    if (layers_area.left < mended.left) {
        mended.left = layers_area.left;
    }
    if (layers_area.right > mended.right) {
        mended.right = layers_area.right;
    }
}

/* Leaves in layers_area the bounds of what the placements from `first` up to `end` share with it, and with
 * `draw` draws those parts. `end` must overlap layers_area. Returns false, and changes nothing, if no other
 * does. */
static bool gather(const Placement *first, const Placement *end, bool draw) {
    static const Box nothing = {NOWHERE, 0, LAST_X, 0};
    static const Placement *found;

    found = layers_find_overlap(first);
    if (found == end) {
        return false;
    }
    painted = layers_area;
    mended = nothing;
    do {
        layers_intersect(&found->box);
        if (draw) {
            layers_placed = *found;
            layers_copy_image(VDP_LMMM | VDP_TIMP);
        }
        extend_mended();
        layers_area = painted;
        found = layers_find_overlap(found + 1);
    } while (found != end);
    layers_area = mended;
    return true;
}

/* Widens layers_area to the whole bytes that HMMM writes, and notes it. */
static void claim_area(void) {
    layers_area.left &= (uint8_t)~1;
    layers_area.right |= 1;
    memcpy(damage_end, &layers_area, sizeof(Box));
    damage_end++;
}

static void mend_foreground(void) {
    if (touch_foreground()) {
        layers_copy_foreground(VDP_LMMM | VDP_TIMP);
    }
}

static void erase_old(void) {
    layers_area = old.box;
    claim_area();
    layers_copy_foreground(VDP_HMMM);
    if (touch_objects()) {
        static Placement own;
        own = layers_placed;
        gather(page->objects, slot, true);
        layers_placed = own;
        mend_foreground();
    }
}

/* Puts the lower objects back, and this one over them again. */
static void mend_objects(void) {
    gather(page->objects, slot, true);
    layers_placed = *slot;
    if (OVERLAPS_AREA(layers_placed.box)) {
        layers_intersect(&layers_placed.box);
        layers_copy_image(VDP_LMMM | VDP_TIMP);
    }
    layers_area = painted;
}

static void paint_area(void) {
    claim_area();
    layers_copy_image(VDP_HMMM);
    if (touch_objects()) {
        mend_objects();
    }
    mend_foreground();
}

/* Sets layers_area to the object's new place and its old one together, unless the margin is too narrow. */
static bool span_old_and_new(void) {
    layers_area = layers_placed.box;
    if (old.box.top < layers_area.top) {
        if (layers_margin < (uint8_t)(layers_area.top - old.box.top)) {
            return false;
        }
        layers_area.top = old.box.top;
    }
    if (layers_area.bottom < old.box.bottom) {
        if (layers_margin < (uint8_t)(old.box.bottom - layers_area.bottom)) {
            return false;
        }
        layers_area.bottom = old.box.bottom;
    }
    if (old.box.left < layers_area.left) {
        if (layers_margin < (uint8_t)(layers_area.left - old.box.left)) {
            return false;
        }
        layers_area.left = old.box.left;
    }
    if (layers_area.right < old.box.right) {
        if (layers_margin < (uint8_t)(old.box.right - layers_area.right)) {
            return false;
        }
        layers_area.right = old.box.right;
    }
    return true;
}

static bool stood_still(void) {
    return old.to_sheet_x == layers_placed.to_sheet_x && old.to_sheet_y == layers_placed.to_sheet_y &&
           old.box.left == layers_placed.box.left && old.box.top == layers_placed.box.top &&
           old.box.right == layers_placed.box.right && old.box.bottom == layers_placed.box.bottom;
}

/* Brings `slot` up to layers_placed. */
static void update_slot(void) {
    memcpy(&old, slot, sizeof old);
    if (layers_placed.box.top == NOWHERE) {
        if (old.box.top != NOWHERE) {
            erase_old();
            slot->box.top = NOWHERE;
        }
        return;
    }
    if (stood_still()) {
        layers_area = old.box;
        memcpy(damage_end, &old.box, sizeof(Box));
        if (gather(damage, damage_end, false)) {
            paint_area();
        }
    } else {
        if (old.box.top == NOWHERE) {
            layers_area = layers_placed.box;
        } else if (!span_old_and_new()) {
            erase_old();
            layers_area = layers_placed.box;
        }
        memcpy(slot, &layers_placed, sizeof layers_placed);
        paint_area();
    }
    touch_add();
}

void layers_draw(const LayerObject *objects, uint8_t count) {
    static const LayerObject *object;
    static uint8_t left;

    page = &layers_pages[layers_hidden_page];
    slot = page->objects;
    damage_end = damage;
    touch_begin();

    if (count > LAYERS_MAX_OBJECTS) {
        count = LAYERS_MAX_OBJECTS;
    }
    object = objects;
    for (left = count; left; left--) {
        layers_place(object++);
        update_slot();
        slot++;
    }
    for (; page->count > count; page->count--) {
        layers_placed.box.top = NOWHERE;
        update_slot();
        slot++;
    }
    page->count = count;
}
