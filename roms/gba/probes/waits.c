/* The ways in which games wait for the vertical blank. */
#include "planted.h"

static volatile uint32_t chores;

void wait_in_bios(void) {
    BIOS_CALL(SWI_VBLANK_INTR_WAIT);
}

void wait_by_halts(void) {
    for (uint32_t seen = blanks; blanks == seen;)
        BIOS_CALL(SWI_HALT);
}

void wait_by_vcount(void) {
    while (REG_VCOUNT >= SCREEN_HEIGHT) {
    }
    while (REG_VCOUNT < SCREEN_HEIGHT) {
    }
}

void wait_by_dispstat(void) {
    while (REG_DISPSTAT & DISPSTAT_IN_VBLANK) {
    }
    while (!(REG_DISPSTAT & DISPSTAT_IN_VBLANK)) {
    }
}

void wait_by_if(void) {
    REG_IME = 0;
    REG_IF = IRQ_VBLANK;
    while (!(REG_IF & IRQ_VBLANK)) {
    }
    REG_IME = 1;
}

void wait_by_flag(void) {
    for (uint32_t seen = blanks; blanks == seen;) {
    }
}

PLANTED bool blank_came_since(uint32_t seen) {
    return blanks != seen;
}

void wait_by_call(void) {
    for (uint32_t seen = blanks; !blank_came_since(seen);) {
    }
}

void wait_and_count(void) {
    register uint32_t turns = 0;
    while (REG_VCOUNT >= SCREEN_HEIGHT)
        turns++;
    while (REG_VCOUNT < SCREEN_HEIGHT)
        turns++;
    chores = turns;
}

IWRAM_CODE void wait_in_arm(void) {
    uint32_t next = blanks + 1;
    while (blanks < next) {
    }
}

void poll_timer(void) {
    for (uint32_t seen = blanks; blanks == seen;)
        (void)REG_TMCNT_L(0);
}

void work_until_blank(void) {
    for (uint32_t seen = blanks; blanks == seen;)
        chores++;
}
