/* Double buffering in mode 4, with the fault that a test plants in `fault`. */
#include "hardware.h"

enum { NONE, SINGLE_BUFFERED, LATE_FLIP, DISPLAY_OFF, DMA_WRITE };
enum { MODE = 4, PAGE_HALFWORDS = 0x5000, DRAWN_HALFWORDS = 1200, FIRST_BLANK_LINE = 160, MIDDLE_LINE = 80 };

volatile uint8_t fault;

static void wait_for_line(int line) {
    while (REG_VCOUNT == line) {
    }
    while (REG_VCOUNT != line) {
    }
}

int main(void) {
    static uint16_t colour;
    int shown = 0;
    REG_DISPCNT = MODE | DISPCNT_BG2;
    for (;; colour++) {
        int planted = fault;
        int target = planted == SINGLE_BUFFERED || planted == DISPLAY_OFF ? shown : !shown;
        if (planted == DISPLAY_OFF)
            REG_DISPCNT |= DISPCNT_BLANK;
        for (int i = 0; i < DRAWN_HALFWORDS; i++)
            VRAM[target * PAGE_HALFWORDS + i] = colour;
        if (planted == DMA_WRITE) {
            REG_DMASAD(3) = (uintptr_t)&colour;
            REG_DMADAD(3) = (uintptr_t)&VRAM[shown * PAGE_HALFWORDS];
            REG_DMACNT(3) = DMA_ENABLE | 1;
        }
        wait_for_line(planted == LATE_FLIP ? MIDDLE_LINE : FIRST_BLANK_LINE);
        if (planted != SINGLE_BUFFERED) {
            shown = !shown;
            REG_DISPCNT ^= DISPCNT_PAGE1;
        }
    }
}
