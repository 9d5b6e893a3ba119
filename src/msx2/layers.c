#include "slots.h"

uint8_t layers_hidden_page;
const uint8_t *const *layers_windows;
const uint8_t *layers_clearance;
uint8_t layers_margin, layers_star_counts[2];

static void unpack(uint8_t page, const uint8_t *packed) {
    VdpAddress start = {2 * page, 0, VDP_WRITE};
    vdp_seek(&start);
    for (uint8_t count = *packed++; count; count = *packed++) {
        if (count & LAYERS_RUN) {
            uint8_t byte = *packed++;
            count -= LAYERS_RUN;
            do {
                vdp_data_port = byte;
            } while (--count);
        } else {
            do {
                vdp_data_port = *packed++;
            } while (--count);
        }
    }
}

void layers_init(const LayerArt *art) {
    static const LayerBox screen = {0, LAST_Y, 0, LAST_X};

    layers_windows = art->window_lists;
    layers_clearance = art->clearance;
    layers_margin = art->margin;
    vdp_wait_engine();
    vdp_set_screen5();
    vdp_set_palette(art->palette);
    unpack(LAYERS_SHEET_PAGE, art->sheet);
    unpack(LAYERS_FOREGROUND_PAGE, art->foreground);

    /* Not every start-up code clears the variables. */
    layers_zero(&layers_command, sizeof layers_command);
    layers_zero(&layers_mend_command, sizeof layers_mend_command);
    slots_clear();
    layers_star_counts[0] = layers_star_counts[1] = 0;
    layers_box = screen;
    layers_aim_at_box();
    for (uint8_t page = 0; page < 2; page++) {
        layers_command.page = page;
        layers_copy_foreground(VDP_HMMM);
    }
    layers_hidden_page = 0;
    layers_flip();
    vdp_enable_display();
}

void layers_flip(void) {
    vdp_wait_engine();
    vdp_wait_blank();
    vdp_show_page(layers_hidden_page);
    layers_hidden_page ^= 1;
    layers_command.page = layers_mend_command.page = layers_hidden_page;
}
