#include "slots.h"

#include <string.h>

uint8_t *slot;
uint8_t slots_reach_x, slots_reach_y;

/* A page's count of slots comes just before them. The search starts there, as if on a y. */
static uint8_t pages[2][1 + SLOT_KEY + SLOT_HIGH];
static uint8_t *page;

static const LayerObject *first_object;

/* An object is too far away if its corner is among the `far` values that start at `after`, modulo 256. That
 * takes one comparison an axis, where a test of two boxes takes two. */
static uint8_t after_x, far_x, after_y, far_y;

/* The y of the last near slot. */
static const uint8_t *found;

void slots_clear(void) {
    memset(pages, 0, sizeof pages);
}

uint8_t slots_begin(const LayerObject *objects, uint8_t count) {
    first_object = objects;
    page = layers_hidden_page ? pages[1] : pages[0];
    slots_reach_x = slots_reach_y = 0;
    slots_rewind();
    uint8_t old_count = *page;
    *page = count;
    return old_count;
}

void slots_rewind(void) {
    slot = page + 1;
}

static LayerObject held;

const LayerObject *slot_read(void) {
    const uint8_t *byte = slot;
    LOW(held.x) = *byte++;
    LOW(held.y) = *byte;
    byte += SLOT_HIGH - 1;
    HIGH(held.x) = *byte++;
    HIGH(held.y) = *byte;
    byte += SLOT_HIGH - 1;
    LOW(held.image) = *byte++;
    HIGH(held.image) = *byte;
    return &held;
}

void slot_write(const LayerObject *object) {
    held = *object;
    uint8_t *byte = slot;
    *byte++ = LOW(held.x);
    *byte = LOW(held.y);
    byte += SLOT_HIGH - 1;
    *byte++ = HIGH(held.x);
    *byte = HIGH(held.y);
    SLOT_POINTER(SLOT_IMAGE) = held.image;
    if (HIGH(held.x) | HIGH(held.y)) {
        held.image = NULL;
    }
    SLOT_POINTER(SLOT_KEY) = held.image;
}

void slot_empty(void) {
    SLOT_POINTER(SLOT_IMAGE) = NULL;
    SLOT_POINTER(SLOT_KEY) = NULL;
}

void slots_reach(const LayerImage *image) {
    if (slots_reach_x < image->width) {
        slots_reach_x = image->width;
    }
    if (slots_reach_y < image->height) {
        slots_reach_y = image->height;
    }
}

/* Goes on from one slot's y to that of the next near one, at 45 cycles a slot. */
static const uint8_t *search(const uint8_t *at) {
    /* As a local, this would push one of the loop's values out of the registers. */
    static uint8_t past_y;
    uint8_t after = after_x, far = far_x;
    do {
        do {
            at++;
        } while ((uint8_t)(*at++ - after) < far);
        past_y = *at - after_y;
    } while (past_y < far_y);
    return at;
}

bool slots_near(void) {
    uint8_t size = LOW(layers_command.width);
    after_x = LOW(layers_command.x) + size;
    uint8_t far = 1 - slots_reach_x;
    if (far < size) {
        far = size;
    }
    far_x = far - size;

    size = LOW(layers_command.height);
    after_y = layers_command.y + size;
    far = 1 - slots_reach_y;
    if (far < size) {
        far = size;
    }
    far_y = far - size;

    const uint8_t *at = search(page);
    if ((uint8_t)((uint16_t)at - 1) == LOW(slot)) {
        return false;
    }
    found = at;
    return true;
}

bool slots_next_overlap(void) {
    while (found != slot + 1) {
        uint8_t index = (uint8_t)(found - page - SLOT_SIZE) >> 1;
        found = search(found);
        /* Slots past the count are on their way out, and have no object. */
        if (index < *page && layers_place(first_object + index) && layers_aim_at_overlap(&layers_box)) {
            return true;
        }
    }
    return false;
}
