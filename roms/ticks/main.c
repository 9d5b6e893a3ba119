/* A main loop for each way in which games wait. A test chooses one with `scene`, and its work with `load`.
   Each counts its own turns in `turns`. The slow build loads for longer, and overruns every frame. */
#include "../hangs/hangs.h"

enum {
    WAITS_FOR_BLANK,
    WAITS_FOR_FLAG, /* which takes no time once a turn has overrun */
    WAITS_TWICE,
    COUNTS_BLANKS,
    PACES_BY_CLOCK,
    ONLY_COUNTS,
    IN_INTERRUPT,
    WAITS_FOR_BUTTON,
    NEVER_WAITS,
    ONLY_OVERRUNS /* as WAITS_FOR_FLAG, in a wait of its own that has never taken any time */
};

enum { PARTS_OF_FRAME = 16, SPINS_IN_STEP = 8 };

#ifdef SLOW
enum { LOADING = 200, FIRST_LOAD = 22 };
#else
enum { LOADING = 40, FIRST_LOAD = 4 };
#endif

volatile uint8_t scene, load, blanks_in_turn; /* `load` is in sixteenths of a frame */
volatile uint16_t turns, position;
static volatile uint8_t has_blanked, blanks, spun, updates_in_interrupt;
static uint16_t steps_in_part;

KEPT static void step(void) {
    for (uint8_t left = SPINS_IN_STEP; left > 0; left--)
        spun++;
}

KEPT static void work(uint8_t parts) {
    for (; parts > 0; parts--)
        for (uint16_t i = 0; i < steps_in_part; i++)
            step();
}

KEPT static void update(void) {
    turns++;
    if (console_buttons() & BUTTON_UP)
        position++;
    console_paint(position & 7);
    work(load);
}

KEPT void on_blank(void) {
    has_blanked = 1;
    blanks++;
    if (updates_in_interrupt)
        update();
}

KEPT static void measure_frame(void) {
    uint16_t steps = 0;
    console_wait();
    for (uint8_t start = blanks; blanks == start; steps++)
        step();
    steps_in_part = steps / PARTS_OF_FRAME;
}

KEPT static void wait_for_flag(void) {
    while (!has_blanked) {
    }
    has_blanked = 0;
}

KEPT static void wait_blanks(uint8_t count) {
    do
        console_wait();
    while (--count);
}

KEPT static void pace_by_clock(void) {
    while (blanks < blanks_in_turn) {
    }
    blanks = 0;
}

KEPT static void only_count(void) {
    for (;;) {
        console_wait();
        turns++;
    }
}

KEPT static void live_in_interrupt(void) {
    updates_in_interrupt = 1;
    for (;;) {
    }
}

KEPT static void only_overrun(void) {
    for (;;) {
        update();
        while (!has_blanked) {
        }
        has_blanked = 0;
    }
}

KEPT static void wait_for_button(void) {
    while (!(console_buttons() & BUTTON_A))
        console_wait();
    scene = WAITS_FOR_BLANK;
}

KEPT static void wait_as_chosen(void) {
    switch (scene) {
    case WAITS_FOR_FLAG:
        wait_for_flag();
        break;
    case WAITS_FOR_BLANK:
        console_wait();
        break;
    case WAITS_TWICE:
        console_wait();
        console_wait();
        break;
    case COUNTS_BLANKS:
        wait_blanks(blanks_in_turn);
        break;
    case PACES_BY_CLOCK:
        pace_by_clock();
        break;
    case ONLY_COUNTS:
        only_count();
        break;
    case IN_INTERRUPT:
        live_in_interrupt();
        break;
    case WAITS_FOR_BUTTON:
        wait_for_button();
        break;
    case ONLY_OVERRUNS:
        only_overrun();
        break;
    default:
        break;
    }
}

int main(void) {
    console_start();
    measure_frame();
    work(LOADING);
    load = FIRST_LOAD;
    blanks_in_turn = 3;
    console_wait();
    for (;;) {
        update();
        wait_as_chosen();
    }
}
