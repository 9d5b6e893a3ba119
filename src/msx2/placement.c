#include "placement.h"

VdpCommand layers_command;
LayerBox layers_box, layers_area;
uint8_t layers_to_sheet_x, layers_to_sheet_y;

static LayerObject unclipped;

/* The rare case, kept apart because it takes 16-bit arithmetic. */
static bool clip(void) {
    int16_t right = unclipped.x + (unclipped.image->width - 1);
    if (unclipped.x >= SCREEN_WIDTH || right < 0) {
        return false;
    }
    if (unclipped.x < 0) {
        layers_box.left = 0;
    }
    if (right > LAST_X) {
        layers_box.right = LAST_X;
    }
    int16_t bottom = unclipped.y + (unclipped.image->height - 1);
    if (unclipped.y >= SCREEN_HEIGHT || bottom < 0) {
        return false;
    }
    if (unclipped.y < 0) {
        layers_box.top = 0;
    }
    if (bottom > LAST_Y) {
        layers_box.bottom = LAST_Y;
    }
    return true;
}

static void read_image(const uint8_t *field) {
    uint8_t x = LOW(unclipped.x), y = LOW(unclipped.y);
    layers_box.left = x;
    layers_box.top = y;
    layers_box.right = *field++ + x - 1;
    layers_box.bottom = *field++ + y - 1;
    if (x & 1) {
        field += 2;
    }
    layers_to_sheet_x = *field++ - x;
    layers_to_sheet_y = *field - y;
}

bool layers_place(const LayerObject *object) {
    unclipped = *object;
    if (!unclipped.image) {
        return false;
    }
    read_image(&unclipped.image->width);
    if (HIGH(unclipped.x) || HIGH(unclipped.y) || layers_box.right < layers_box.left ||
        layers_box.bottom < layers_box.top || layers_box.bottom >= SCREEN_HEIGHT) {
        return clip();
    }
    return true;
}

void layers_area_from_command(void) {
    uint8_t edge = LOW(layers_command.x);
    layers_area.left = edge;
    layers_area.right = edge + LOW(layers_command.width) - 1;
    edge = layers_command.y;
    layers_area.top = edge;
    layers_area.bottom = edge + LOW(layers_command.height) - 1;
}

/* The command's high bytes stay 0. A width of 256 so becomes 0, which the engine takes as the whole line. */
void layers_aim_at_box(void) {
    LOW(layers_command.x) = layers_box.left;
    LOW(layers_command.width) = layers_box.right - layers_box.left + 1;
    layers_command.y = layers_box.top;
    LOW(layers_command.height) = layers_box.bottom - layers_box.top + 1;
}

static void aim_at_overlap(const uint8_t *edge) {
    uint8_t value = *edge++;
    if (value < layers_area.top) {
        value = layers_area.top;
    }
    layers_command.y = value;
    value = *edge++;
    if (layers_area.bottom < value) {
        value = layers_area.bottom;
    }
    LOW(layers_command.height) = value - layers_command.y + 1;

    value = *edge++;
    if (value < layers_area.left) {
        value = layers_area.left;
    }
    LOW(layers_command.x) = value;
    value = *edge;
    if (layers_area.right < value) {
        value = layers_area.right;
    }
    LOW(layers_command.width) = value - LOW(layers_command.x) + 1;
}

bool layers_aim_at_overlap(const LayerBox *box) {
    const uint8_t *edge = &box->top;
    uint8_t value = *edge++;
    if (layers_area.bottom < value) {
        return false;
    }
    value = *edge++;
    if (value < layers_area.top) {
        return false;
    }
    value = *edge++;
    if (layers_area.right < value || *edge < layers_area.left) {
        return false;
    }
    aim_at_overlap(edge - 3);
    return true;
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
