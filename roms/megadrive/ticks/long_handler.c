/* A game that lives in the blank's interrupt, and is still in it when the next blank comes. It counts its own
   turns in `turns`. With HAS_MAIN_LOOP it lives in main, until a handler loads a screen and never returns. */
#include "megadrive.h"

enum {
    OVERRUNS_MASKED,   /* it polls for two blanks, whose interrupt is taken as it returns */
    OVERRUNS_UNMASKED, /* that interrupt breaks into it, and returns at once */
    NEVER_RETURNS
};

#ifndef HAS_MAIN_LOOP
#define HAS_MAIN_LOOP 0
#endif

enum { WORK = 200, WORKS_IN_A_LOAD = 30, BLANKS_IN_A_TURN = 4 };

volatile uint8_t handler;
volatile uint16_t turns;
static volatile uint8_t is_busy;
static volatile uint16_t spun;

static void work(void) {
    for (spun = 0; spun < WORK;)
        spun++;
}

NAMED_IN_PROFILES static void update(void) {
    turns++;
    work();
}

static void poll_for_next_blank(void) {
    while (MD_CONTROL & MD_STATUS_VBLANK)
        continue;
    while (!(MD_CONTROL & MD_STATUS_VBLANK))
        continue;
}

static void run_unmasked(void) {
    __asm__ volatile("move.w #0x2000, %sr");
    update();
    for (int i = 0; HAS_MAIN_LOOP && i < WORKS_IN_A_LOAD; i++)
        work();
    wait_for_vblank();
    while (handler == NEVER_RETURNS) {
        update();
        wait_for_vblank();
    }
    work();
    __asm__ volatile("move.w #0x2700, %sr");
}

INTERRUPT void vblank_handler(void) {
    vblank_count++;
    if (is_busy || (HAS_MAIN_LOOP && handler != NEVER_RETURNS))
        return;
    is_busy = 1;
    if (handler == OVERRUNS_MASKED) {
        update();
        poll_for_next_blank();
        poll_for_next_blank();
        work();
    } else {
        run_unmasked();
    }
    is_busy = 0;
}

int main(void) {
    is_busy = 1; /* the blank never ends while the display is off */
    video_init();
    video_show();
    is_busy = 0;
    for (;;) {
        if (HAS_MAIN_LOOP) {
            update();
            for (int i = 0; i < BLANKS_IN_A_TURN; i++)
                wait_for_vblank();
        }
    }
}
