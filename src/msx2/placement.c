#include "placement.h"

Placement layers_placed;
Box layers_area;
VdpCommand layers_command;

static LayerObject object;
static uint8_t width, height;

/* The rare case, kept apart because it takes 16-bit arithmetic. */
static void clip(void) {
    if (object.x >= SCREEN_WIDTH || object.y >= SCREEN_HEIGHT || object.x <= -width || object.y <= -height) {
        layers_placed.box.top = NOWHERE;
        return;
    }
    if (object.x < 0) {
        layers_placed.box.left = 0;
    }
    if (object.y < 0) {
        layers_placed.box.top = 0;
    }
    if (object.x + width > SCREEN_WIDTH) {
        layers_placed.box.right = LAST_X;
    }
    if (object.y + height > SCREEN_HEIGHT) {
        layers_placed.box.bottom = LAST_Y;
    }
}

void layers_place(const LayerObject *source) {
    object = *source;
    const uint8_t *field = (const uint8_t *)object.image;
    if (!field) {
        layers_placed.box.top = NOWHERE;
        return;
    }
    /* Walking the image's bytes in order keeps the pointer in one register pair. */
    width = *field++;
    height = *field++;
    if ((uint8_t)object.x & 1) {
        field += 2;
    }
    layers_placed.to_sheet_x = *field++ - (uint8_t)object.x;
    layers_placed.to_sheet_y = *field - (uint8_t)object.y;
    layers_placed.box.left = (uint8_t)object.x;
    layers_placed.box.right = (uint8_t)object.x + width - 1;
    layers_placed.box.top = (uint8_t)object.y;
    layers_placed.box.bottom = (uint8_t)object.y + height - 1;

    if ((uint8_t)(object.x >> 8) || (uint8_t)(object.y >> 8) ||
        layers_placed.box.right < layers_placed.box.left ||
        layers_placed.box.bottom < layers_placed.box.top || layers_placed.box.bottom >= SCREEN_HEIGHT) {
        clip();
    }
}

const Placement *layers_find_overlap(const Placement *from) {
    for (;; from++) {
        if (OVERLAPS_AREA(from->box)) {
            return from;
        }
    }
}

void layers_intersect(const Box *box) {
    static Box other;
    other = *box;
    if (layers_area.top < other.top) {
        layers_area.top = other.top;
    }
    if (other.bottom < layers_area.bottom) {
        layers_area.bottom = other.bottom;
    }
    if (layers_area.left < other.left) {
        layers_area.left = other.left;
    }
    if (other.right < layers_area.right) {
        layers_area.right = other.right;
    }
}

static void copy(uint8_t operation) {
    layers_command.operation = operation;
    layers_command.x = layers_area.left;
    layers_command.y = layers_area.top;
    layers_command.width = (uint8_t)(layers_area.right - layers_area.left) + 1;
    layers_command.height = (uint8_t)(layers_area.bottom - layers_area.top + 1);
    vdp_run(&layers_command);
}

void layers_copy_image(uint8_t operation) {
    layers_command.source_x = (uint8_t)(layers_area.left + layers_placed.to_sheet_x);
    layers_command.source_y = layers_area.top + layers_placed.to_sheet_y;
    layers_command.source_page = LAYERS_SHEET_PAGE;
    copy(operation);
}

void layers_copy_foreground(uint8_t operation) {
    layers_command.source_x = layers_area.left;
    layers_command.source_y = layers_area.top;
    layers_command.source_page = LAYERS_FOREGROUND_PAGE;
    copy(operation);
}
