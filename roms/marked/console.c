#include "marked.h"

/* main.c has statics of both these names. */
static volatile uint16_t count;

KEPT static void step(void) {
    count += 2;
}

#if defined(__m68k__)
#include "megadrive.h"

void console_start(void) {
    video_init();
    video_show();
}

#define WAIT() wait_for_vblank()

#elif defined(__arm__)
#include "hardware.h"

enum { FIRST_BLANK_LINE = 160 };

void console_start(void) {
    REG_DISPCNT = 0;
}

static inline void wait_for_line(void) {
    while (REG_VCOUNT == FIRST_BLANK_LINE) {
    }
    while (REG_VCOUNT != FIRST_BLANK_LINE) {
    }
}

#define WAIT() wait_for_line()

#else

void console_start(void) {
    __asm__("ei");
}

#define WAIT() __asm__("halt")
#endif

KEPT void console_wait(void) {
    step();
    WAIT();
}
