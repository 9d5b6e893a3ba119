/* The fast compositor. It takes the objects from the lowest up, and gives each one HMMM, which copies the
 * image and enough of its blank margin to erase the object's old place too. While the engine runs that, the
 * Z80 finds what else lay in the rectangle. Only those parts are then mended with the slow LMMM.
 *
 * After each object, every rectangle written so far holds the right picture of the objects so far. So nothing
 * has to be planned ahead, and the engine starts at once.
 *
 * This file has the common case, tuned: an object that is wholly on screen, keeps its size, and has moved no
 * more than the margin. It must draw what repaint_any() would. */
#include "repaint.h"

enum { NO_COMMAND_YET = 0 };

/* The object in hand and its old place, less the high bytes. */
static const LayerImage *image;
static uint8_t x, y, old_x, old_y;

/* Returns 0 unless the place has a high byte. */
static uint8_t read_object(const uint8_t *field) {
    LOW(image) = *field++;
    HIGH(image) = *field++;
    x = *field++;
    uint8_t high = *field++;
    y = *field++;
    return high | *field;
}

/* Returns 0 if the slot's key is the object's image. */
static uint8_t read_slot(const uint8_t *byte) {
    old_x = *byte++;
    old_y = *byte;
    byte += SLOT_KEY - 1;
    uint8_t other = *byte++;
    other ^= LOW(image);
    return (*byte ^ HIGH(image)) | other;
}

static bool same_size(void) {
    const LayerImage *old = SLOT_POINTER(SLOT_KEY);
    return image && old && old->width == image->width && old->height == image->height;
}

static void read_image(const uint8_t *field) {
    uint8_t size = *field++;
    LOW(layers_command.width) = size;
    if (slots_reach_x < size) {
        slots_reach_x = size;
    }
    size = *field++;
    LOW(layers_command.height) = size;
    if (slots_reach_y < size) {
        slots_reach_y = size;
    }
    if (x & 1) {
        field += 2;
    }
    LOW(layers_command.source_x) = *field++;
    layers_command.source_y = *field;
}

static void write_corner(uint8_t *byte) {
    *byte++ = x;
    *byte = y;
}

/* One look at the map, whose rows are 64 cells of 4x4 pixels, clears most rectangles. */
static void mend_foreground(void) {
    uint16_t row = (uint8_t)(layers_command.y & (uint8_t)-LAYERS_FINE_CELL);
    uint8_t column = LOW(layers_command.x) >> 2;
    uint8_t clear = *(const uint8_t *)((row << 4) + column + (uint16_t)layers_clearance);
    if (clear < LOW(layers_command.width) || clear < LOW(layers_command.height)) {
        layers_area_from_command();
        layers_mend_foreground();
    }
}

/* Widens the command from the image to the old place and the new together, and runs it. */
static void move(void) {
    uint8_t edge = old_y;
    uint8_t moved = y - edge;
    if (y < edge) {
        moved = -moved;
        edge = y;
    } else {
        layers_command.source_y -= moved;
    }
    layers_command.y = edge;
    uint8_t size = LOW(layers_command.height) + moved;
    LOW(layers_command.height) = size;
    if (layers_margin < moved || (uint8_t)(SCREEN_HEIGHT - size) < edge) {
        repaint_any();
        return;
    }

    edge = old_x;
    moved = x - edge;
    if (x < edge) {
        moved = -moved;
        edge = x;
    } else {
        /* HMMM drops the low bit. */
        LOW(layers_command.source_x) -= moved;
    }
    size = ((edge & 1) + moved + LOW(layers_command.width) + 1) & (uint8_t)~1;
    LOW(layers_command.width) = size;
    edge &= (uint8_t)~1;
    LOW(layers_command.x) = edge;
    if (layers_margin < moved || (uint8_t)-size < edge) {
        repaint_any();
        return;
    }

    layers_command.source_page = LAYERS_SHEET_PAGE;
    layers_command.operation = VDP_HMMM;
    vdp_run(&layers_command);
    write_corner(slot);
    if (repaint_lists_damage) {
        repaint_note_damage();
    }
    if (slots_near()) {
        repaint_overlaps();
    }
    mend_foreground();
}

static void change_image(void) {
    if (!same_size()) {
        repaint_any();
        return;
    }
    read_image(&image->width);
    move();
    SLOT_POINTER(SLOT_KEY) = image;
    SLOT_POINTER(SLOT_IMAGE) = image;
}

static void update_object(void) {
    if (read_object((const uint8_t *)repaint_object)) {
        repaint_any();
    } else if (read_slot(slot)) {
        change_image();
    } else if (HIGH(image)) { /* no image lies in the BIOS's first 256 bytes */
        read_image(&image->width);
        if (x != old_x || y != old_y) {
            move();
        } else if (layers_command.operation != NO_COMMAND_YET) {
            repaint_any();
        }
    } else if (SLOT_POINTER(SLOT_IMAGE)) {
        repaint_erase();
        slot_empty();
    }
}

static void update_objects(uint8_t count) {
    do {
        update_object();
        /* As an integer, SDCC adds in a register pair. */
        repaint_object = (const LayerObject *)((uint16_t)repaint_object + sizeof(LayerObject));
        slot += SLOT_SIZE;
    } while (--count);
}

void layers_draw(const LayerObject *objects, uint8_t count) {
    if (count > LAYERS_MAX_OBJECTS) {
        count = LAYERS_MAX_OBJECTS;
    }
    uint8_t old_count = slots_begin(objects, count);
    repaint_begin(count);
    repaint_object = objects;
    layers_command.operation = NO_COMMAND_YET;

    if (count) {
        update_objects(count);
    }
    for (; old_count > count; old_count--, slot += SLOT_SIZE) {
        repaint_erase();
        slot_empty();
    }
    /* In a pile, overlaps grow with the square of the objects. Drawing them all again does not. */
    if (!repaint_overlaps_left) {
        repaint_all(objects, count);
    }
}
