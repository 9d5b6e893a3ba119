/* The fast compositor. It takes the objects from the top down, and gives each one HMMM, which copies the
 * image and enough of its blank margin to erase the object's old place too. While the engine runs that, the
 * Z80 finds the higher objects and the foreground in the rectangle. Only those parts are then mended, each
 * with one slow LMMM. A lower object needs no mending, since its own HMMM is still to come.
 *
 * The exception is an object that rests: one that stood still in the page's last picture. Every rectangle
 * keeps it whole, so that it takes no command if it stands still again. After each object, then, every
 * rectangle written so far holds the right picture of the objects so far and of those that rest. So nothing
 * has to be planned ahead, and the engine starts at once.
 *
 * This file has the common case, tuned: an object that is wholly on screen, keeps its size, and has moved no
 * more than the margin. It must draw what repaint_any() would. */
#include "repaint.h"

enum { OVERLAPS_AN_OBJECT = 2 };

/* The object in hand and its old place, less the high bytes. */
static const LayerImage *image;
static uint8_t x, y, old_x, old_y;

static uint8_t objects_left;

static void run(uint8_t *corner) {
    *corner++ = y;
    *corner = x;
    vdp_run(&layers_command);
    mend_after_image();
}

static void move_across(void) {
    uint8_t edge = old_x;
    uint8_t moved = x - edge;
    if (x < edge) {
        moved = -moved;
        edge = x;
    } else {
        /* HMMM drops the low bit. */
        LOW(layers_command.source_x) -= moved;
        if ((uint8_t)-LOW(layers_command.width) < x) {
            repaint_any();
            return;
        }
    }
    if (layers_margin < moved) {
        repaint_any();
        return;
    }
    LOW(layers_command.width) = (uint8_t)((edge & 1) + moved + LOW(layers_command.width) + 1) & (uint8_t)~1;
    LOW(layers_command.x) = edge & (uint8_t)~1;
    run(slot);
}

/* Set while an object's image is not the one that the page shows. */
static bool has_new_image;

static void stay(void) {
    if (has_new_image) {
        layers_command.y = y;
        move_across();
    } else {
        repaint_any();
    }
}

/* Widens the command from the image to the old place and the new together, and runs it. */
static void move(void) {
    uint8_t edge = old_y;
    uint8_t moved = y - edge;
    if (y < edge) {
        moved = -moved;
        edge = y;
    } else if (!moved) {
        if (x == old_x) {
            stay();
            return;
        }
    } else {
        layers_command.source_y -= moved;
        if ((uint8_t)(SCREEN_HEIGHT - LOW(layers_command.height)) < y) {
            repaint_any();
            return;
        }
    }
    if (layers_margin < moved) {
        repaint_any();
        return;
    }
    layers_command.y = edge;
    LOW(layers_command.height) = LOW(layers_command.height) + moved;
    move_across();
}

static void move_image(const uint8_t *field) {
    LOW(layers_command.width) = *field++;
    LOW(layers_command.height) = *field++;
    if (x & 1) {
        field += 2;
    }
    LOW(layers_command.source_x) = *field++;
    layers_command.source_y = *field;
    move();
}

static void write_image(uint8_t *key) {
    *key++ = LOW(image);
    *key = HIGH(image);
    key += SLOT_IMAGE - SLOT_KEY - 1;
    *key++ = LOW(image);
    *key = HIGH(image);
}

static bool has_size_of(const uint8_t *size) {
    static uint8_t width, height;
    width = *size++;
    height = *size;
    return HIGH(image) && image->width == width && image->height == height;
}

/* The slot rests, and this is where it holds its image. */
static void update_resting(const uint8_t *held) {
    if (x != old_x || y != old_y) {
        repaint_any();
    } else if (*held++ != LOW(image) || *held != HIGH(image)) {
        if (has_size_of(&SLOT_POINTER(SLOT_IMAGE)->width)) {
            /* As with a digit of a score. It goes on resting, unless the next picture changes it too. */
            SLOT_POINTER(SLOT_IMAGE) = image;
            slot[SLOT_KEY] = KEY_NONE;
            repaint_slot();
        } else {
            repaint_any();
        }
    }
}

/* The slot's key, which ends here, is not the object's image. */
static void update_other(const uint8_t *key_end) {
    if (*key_end--) {
        if (has_size_of(*(const uint8_t *const *)key_end)) {
            /* The old place has the same box under either image. */
            write_image(slot + SLOT_KEY);
            has_new_image = true;
            move_image(&image->width);
            has_new_image = false;
            return;
        }
    } else if (*key_end == KEY_RESTING) {
        update_resting(key_end + (SLOT_IMAGE - SLOT_KEY));
        return;
    }
    repaint_any();
}

/* Steps down from this slot to the next. */
static void update_slot(uint8_t *byte) {
    old_x = *--byte;
    old_y = *--byte;
    slot = byte;
    byte += SLOT_KEY;
    uint8_t key_low = *byte++;
    if (key_low != LOW(image) || *byte != HIGH(image)) {
        update_other(byte);
    } else {
        move_image(&image->width);
    }
}

/* Steps down from this object to the next. */
static void update_object(const uint8_t *field) {
    uint8_t high = *--field;
    y = *--field;
    high |= *--field;
    x = *--field;
    HIGH(image) = *--field;
    LOW(image) = *--field;
    repaint_object = (const LayerObject *)field;
    if (high) {
        slot -= SLOT_SIZE;
        repaint_any();
    } else {
        update_slot(slot);
    }
}

/* Erases the slots that have no object now, and leaves `slot` just above the first that has. */
static void drop_spare_slots(void) {
    static uint8_t after_last;
    after_last = LOW(slots_stop) + SLOT_SIZE * objects_left + SLOT_SIZE;
    for (slot = slots_end; LOW(slot) != after_last;) {
        slot -= SLOT_SIZE;
        repaint_erase();
    }
}

static void update_objects(void) {
    do {
        update_object((const uint8_t *)repaint_object);
    } while (--objects_left);
}

void layers_draw(const LayerObject *objects, uint8_t count) {
    if (count > LAYERS_MAX_OBJECTS) {
        count = LAYERS_MAX_OBJECTS;
    }
    objects_left = count;
    has_new_image = false;
    repaint_object = objects + count;
    mend_overlaps_left = OVERLAPS_AN_OBJECT * count + 1;
    layers_command.source_page = LAYERS_SHEET_PAGE;
    layers_command.operation = VDP_HMMM;
    slots_begin(count);
    drop_spare_slots();
    if (count) {
        update_objects();
    }
    /* In a pile, overlaps grow with the square of the objects. Drawing them all again does not. */
    if (!mend_overlaps_left) {
        repaint_all(repaint_object, count);
    }
    slots_finish();
}
