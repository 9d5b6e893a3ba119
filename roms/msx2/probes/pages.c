/* Every frame: two commands, two runs of CPU writes, a flip, and a command still running at the blank. */
#include "vdp.h"

enum { SPRITE_LINE = 236, BYTES_WRITTEN = 4, LEFTWARDS_AND_UP = 0x0C };

static const VdpCommand fill = {
    .x = 32, .y = 16, .page = 2, .width = 16, .height = 16, .color = 0x55, .operation = VDP_HMMV};
static const VdpCommand copy = {.source_x = 47,
                                .source_y = 31,
                                .source_page = 2,
                                .x = 107,
                                .y = 57,
                                .page = 3,
                                .width = 8,
                                .height = 8,
                                .argument = LEFTWARDS_AND_UP,
                                .operation = VDP_LMMM | VDP_TIMP};
static VdpCommand long_fill = {.page = 1, .width = 256, .height = 39, .operation = VDP_HMMV};

uint8_t shown;
uint16_t ticks, polls;

static void write_bytes(uint8_t page, uint8_t x, uint8_t y) {
    VdpAddress start = {page << 1 | y >> 7, y << 7 | x >> 1, (y >> 1 & 0x3F) | VDP_WRITE};
    vdp_seek(&start);
    for (uint8_t i = 0; i < BYTES_WRITTEN; i++) {
        vdp_data_port = (uint8_t)ticks;
    }
}

void main(void) {
    vdp_set_screen5();
    vdp_enable_display();
    for (;; ticks++) {
        vdp_wait_blank();
        /* The count shows the least change in the engine's timing. */
        while (vdp_status(2) & VDP_STATUS2_BUSY) {
            polls++;
        }
        vdp_run(&fill);
        vdp_run(&copy);
        vdp_wait_engine();
        write_bytes(1, 10, 100);
        write_bytes(0, 0, SPRITE_LINE);
        shown ^= 1;
        vdp_show_page(shown);
        while (vdp_status(2) & VDP_STATUS2_IN_BLANK) {
        }
        long_fill.color = (uint8_t)ticks;
        vdp_run(&long_fill);
    }
}
