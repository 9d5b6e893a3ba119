/* Double buffering, with the fault that a test plants in `fault`. */
#include "vdp.h"

enum {
    NONE,
    SINGLE_BUFFERED,
    LATE_FLIP,
    DISPLAY_OFF,
    CPU_WRITE,
    EARLY_FLIP,
    BELOW_THE_PICTURE,
    IN_THE_BLANK
};

volatile uint8_t fault;
static uint8_t shown;

static void fill(uint8_t page, uint8_t y, uint8_t width, uint8_t height) {
    static VdpCommand command = {.x = 16, .operation = VDP_HMMV};
    command.page = page;
    command.y = y;
    command.width = width;
    command.height = height;
    command.color++;
    vdp_run(&command);
}

static void draw(uint8_t planted) {
    if (planted == DISPLAY_OFF) {
        vdp_set_register(VDP_R_MODE1, VDP_MODE1_BLANK_INTERRUPT);
        fill(shown, 0, 8, 8);
    } else if (planted == CPU_WRITE) {
        VdpAddress corner = {2 * shown, 0, VDP_WRITE};
        vdp_seek(&corner);
        vdp_data_port = 1;
    } else if (planted == BELOW_THE_PICTURE) {
        fill(shown, SCREEN_HEIGHT, 8, 8);
    } else if (planted == IN_THE_BLANK) {
        fill(shown, 0, 8, 8);
    }
    /* This takes about half a frame, and the larger one a frame and a half. */
    fill(planted == SINGLE_BUFFERED ? shown : shown ^ 1, 8, 128, planted == EARLY_FLIP ? 160 : 56);
}

void main(void) {
    vdp_set_screen5();
    vdp_enable_display();
    for (;;) {
        uint8_t planted = fault;
        draw(planted);
        if (planted != EARLY_FLIP) {
            vdp_wait_engine();
        }
        if (planted != LATE_FLIP) {
            vdp_wait_blank();
        }
        if (planted != SINGLE_BUFFERED) {
            shown ^= 1;
            vdp_show_page(shown);
        }
    }
}
