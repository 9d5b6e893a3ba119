#include "slots.h"

#include <stddef.h>

uint8_t *slot, *slots_stop, *slots_end;
uint8_t slots_resting;

enum { LAST_SLOT = SLOT_SIZE * LAYERS_MAX_OBJECTS };

static uint8_t pages[2][SLOTS_BYTES], counts[2];

/* How many resting slots lie in each band of 16 lines. */
enum { BAND_SHIFT = 4 };
static uint8_t resting_in_band[(LAST_Y >> BAND_SHIFT) + 1];

/* The reach is no less than the size of any image in a slot, and a search is quicker the smaller it is. It
 * grows at once. To let it shrink, each picture measures one slot for the next round's reach. Both are kept
 * as the room that they leave, which is 256 less the reach. */
typedef struct {
    uint8_t x, y;
} Room;

static Room room, next_room;
static uint8_t *measured;

/* An object is too far away if its corner is among the `far` values that start at `after`, modulo 256. That
 * takes one comparison an axis, where a test of two boxes takes two. */
static uint8_t after_x, far_x, after_y, far_y;

static void narrow_room(const LayerImage *image) {
    uint8_t left = -image->width;
    if (left < next_room.x) {
        next_room.x = left;
    }
    if (left < room.x) {
        room.x = left;
    }
    left = -image->height;
    if (left < next_room.y) {
        next_room.y = left;
    }
    if (left < room.y) {
        room.y = left;
    }
}

static void start_round(void) {
    room = next_room;
    next_room.x = next_room.y = UINT8_MAX;
    measured = pages[0] + SLOT_IMAGE;
}

void slots_begin(uint8_t count) {
    uint8_t old_count;
    if (layers_hidden_page) {
        slots_stop = pages[1];
        old_count = counts[1];
        counts[1] = count;
    } else {
        slots_stop = pages[0];
        old_count = counts[0];
        counts[0] = count;
    }
    if (count < old_count) {
        count = old_count;
    }
    slots_end = (uint8_t *)((uint16_t)slots_stop + (uint8_t)(SLOT_SIZE * count + SLOT_SIZE));
}

void slots_finish(void) {
    measured += SLOT_SIZE;
    const LayerImage *image = *(const LayerImage **)measured;
    if (image) {
        narrow_room(image);
    }
    if (measured == pages[0] + SLOT_IMAGE + LAST_SLOT) {
        measured = pages[1] + SLOT_IMAGE;
    } else if (measured == pages[1] + SLOT_IMAGE + LAST_SLOT) {
        start_round();
    }
}

static LayerObject held;

static void read_slot(const uint8_t *byte) {
    LOW(held.y) = *byte++;
    LOW(held.x) = *byte;
    byte += SLOT_HIGH - 1;
    HIGH(held.x) = *byte++;
    HIGH(held.y) = *byte;
    byte += SLOT_IMAGE - SLOT_HIGH - 1;
    LOW(held.image) = *byte++;
    HIGH(held.image) = *byte;
}

static const LayerImage *read_corner_and_key(const uint8_t *byte) {
    layers_box.top = *byte++;
    layers_box.left = *byte;
    return *(const LayerImage *const *)(byte + (SLOT_KEY - 1));
}

bool slot_place(const uint8_t *which) {
    const LayerImage *key = read_corner_and_key(which);
    if ((uint16_t)key >> 8) {
        layers_place_whole(key);
        return true;
    }
    read_slot(which);
    return layers_place(&held) != PLACED_NOWHERE;
}

bool slot_holds(const LayerObject *object) {
    /* Most objects differ here. */
    if (slot[1] != (uint8_t)object->x) {
        return false;
    }
    read_slot(slot);
    const uint8_t *byte = (const uint8_t *)object;
    return *byte++ == LOW(held.image) && *byte++ == HIGH(held.image) && *byte++ == LOW(held.x) &&
           *byte++ == HIGH(held.x) && *byte++ == LOW(held.y) && *byte == HIGH(held.y);
}

static const LayerImage *key;

static void write_slot(uint8_t *byte) {
    *byte++ = LOW(held.y);
    *byte = LOW(held.x);
    byte += SLOT_KEY - 1;
    *byte++ = LOW(key);
    *byte = HIGH(key);
    byte += SLOT_HIGH - SLOT_KEY - 1;
    *byte++ = HIGH(held.x);
    *byte = HIGH(held.y);
    byte += SLOT_IMAGE - SLOT_HIGH - 1;
    *byte++ = LOW(held.image);
    *byte = HIGH(held.image);
}

void slot_write(const LayerObject *object, Placed placed) {
    held = *object;
    key = placed == PLACED_WHOLE ? held.image : (const LayerImage *)KEY_NONE;
    write_slot(slot);
    narrow_room(held.image);
}

static void write_nothing(uint8_t *byte) {
    byte += SLOT_KEY;
    *byte++ = KEY_NONE;
    *byte = 0;
    byte += SLOT_IMAGE - SLOT_KEY - 1;
    *byte++ = 0;
    *byte = 0;
}

void slot_empty(void) {
    write_nothing(slot);
}

void slots_clear(void) {
    layers_zero(pages, sizeof pages);
    layers_zero(resting_in_band, sizeof resting_in_band);
    counts[0] = counts[1] = slots_resting = 0;
    next_room.x = next_room.y = UINT8_MAX;
    start_round();
    for (uint8_t page = 0; page < 2; page++) {
        for (slot = pages[page]; slot != pages[page] + SLOT_KEY; slot += SLOT_SIZE) {
            slot_empty();
        }
    }
}

static void count_resting(int8_t change) {
    slots_resting += change;
    slot[SLOT_RESTING] += change;
    slot_place(slot);
    for (uint8_t band = layers_box.top >> BAND_SHIFT; band <= layers_box.bottom >> BAND_SHIFT; band++) {
        resting_in_band[band] += change;
    }
}

void slot_rest(void) {
    slot[SLOT_KEY] = slot[SLOT_HIGH] | slot[SLOT_HIGH + 1] ? KEY_NONE : KEY_RESTING;
    slot[SLOT_KEY + 1] = 0;
    if (!slot[SLOT_RESTING]) {
        count_resting(1);
    }
}

void slot_wake(void) {
    if (slot[SLOT_RESTING]) {
        count_resting(-1);
    }
}

bool slots_rest_near(void) {
    uint8_t first = layers_command.y >> BAND_SHIFT;
    uint8_t left = ((uint8_t)(layers_command.y + LOW(layers_command.height) - 1) >> BAND_SHIFT) - first + 1;
    const uint8_t *count = resting_in_band + first;
    do {
        if (*count++) {
            return true;
        }
    } while (--left);
    return false;
}

/* Takes 45 cycles a slot. */
const uint8_t *slots_search(const uint8_t *last) {
    /* As a local, this would push one of the loop's values out of the registers. */
    static uint8_t past_y;
    uint8_t after = after_x, far = far_x;
    do {
        do {
            last--;
        } while ((uint8_t)(*last-- - after) < far);
        past_y = *last - after_y;
    } while (past_y < far_y);
    return last;
}

const uint8_t *slots_search_higher(void) {
    uint8_t size = LOW(layers_command.width);
    after_x = LOW(layers_command.x) + size;
    uint8_t far = room.x;
    if (far < size) {
        far = size - 1;
    }
    far_x = far - size + 1;

    size = LOW(layers_command.height);
    after_y = layers_command.y + size;
    far = room.y;
    if (far < size) {
        far = size - 1;
    }
    far_y = far - size + 1;

    return slots_search(slots_end);
}

static void write_corner(uint8_t *byte) {
    *byte++ = layers_command.y;
    *byte = LOW(layers_command.x);
}

const uint8_t *slots_search_lower(void) {
    write_corner(slots_stop);
    return slots_search(slot);
}
