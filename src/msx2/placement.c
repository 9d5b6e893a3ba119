#include "placement.h"

VdpCommand layers_command, layers_mend_command;
LayerBox layers_box;
uint8_t layers_to_sheet_x, layers_to_sheet_y;

void layers_zero(void *start, uint16_t size) {
    for (uint8_t *byte = start; size; size--) {
        *byte++ = 0;
    }
}

static LayerObject unclipped;

/* layers_box holds the low bytes of the edges, so a far edge below its near one has passed a multiple of 256.
 */
enum { JUST_BEFORE_SCREEN = 0xFF };

static bool clip_columns(void) {
    if (layers_box.left <= layers_box.right) {
        return !HIGH(unclipped.x);
    }
    if (!HIGH(unclipped.x)) {
        layers_box.right = LAST_X;
        return true;
    }
    layers_box.left = 0;
    return HIGH(unclipped.x) == JUST_BEFORE_SCREEN;
}

static bool clip_lines(void) {
    if (HIGH(unclipped.y)) {
        if (layers_box.top <= layers_box.bottom) {
            return false;
        }
        layers_box.top = 0;
        return HIGH(unclipped.y) == JUST_BEFORE_SCREEN;
    }
    if (layers_box.bottom < layers_box.top || layers_box.bottom > LAST_Y) {
        layers_box.bottom = LAST_Y;
    }
    return layers_box.top <= LAST_Y;
}

void layers_place_whole(const LayerImage *image) {
    const uint8_t *field = &image->width;
    uint8_t x = layers_box.left, y = layers_box.top;
    layers_box.right = *field++ + x - 1;
    layers_box.bottom = *field++ + y - 1;
    if (x & 1) {
        field += 2;
    }
    layers_to_sheet_x = *field++ - x;
    layers_to_sheet_y = *field - y;
}

Placed layers_place(const LayerObject *object) {
    unclipped = *object;
    if (!unclipped.image) {
        return PLACED_NOWHERE;
    }
    layers_box.left = LOW(unclipped.x);
    layers_box.top = LOW(unclipped.y);
    layers_place_whole(unclipped.image);
    if (HIGH(unclipped.x) || HIGH(unclipped.y) || layers_box.right < layers_box.left ||
        layers_box.bottom < layers_box.top || layers_box.bottom > LAST_Y) {
        if (clip_columns() && clip_lines()) {
            return PLACED_CLIPPED;
        }
        return PLACED_NOWHERE;
    }
    return PLACED_WHOLE;
}

/* The command's high bytes stay 0. A width of 256 so becomes 0, which the engine takes as the whole line. */
void layers_aim_at_box(void) {
    LOW(layers_command.x) = layers_box.left;
    LOW(layers_command.width) = layers_box.right - layers_box.left + 1;
    layers_command.y = layers_box.top;
    LOW(layers_command.height) = layers_box.bottom - layers_box.top + 1;
}

void layers_copy_image(uint8_t operation) {
    layers_command.operation = operation;
    LOW(layers_command.source_x) = LOW(layers_command.x) + layers_to_sheet_x;
    layers_command.source_y = layers_command.y + layers_to_sheet_y;
    layers_command.source_page = LAYERS_SHEET_PAGE;
    vdp_run(&layers_command);
}

void layers_copy_foreground(uint8_t operation) {
    layers_command.operation = operation;
    LOW(layers_command.source_x) = LOW(layers_command.x);
    layers_command.source_y = layers_command.y;
    layers_command.source_page = LAYERS_FOREGROUND_PAGE;
    vdp_run(&layers_command);
}
