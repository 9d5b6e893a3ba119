/* The game changes its colour in each tick, until a test writes `scene`. Up and A together hang it too. */
#include "hangs.h"

enum {
    PLAYING,
    /* Hangs. */
    LOST_BLANK,
    UNSET_FLAG,
    BUSY_COUNT,
    BUSY_CALLS,
    WAITS_FOR_DOOR,
    HALTED,
    GIVES_UP,
    STUCK_HANDLER,
    FLAG_IN_MAIN,
    /* No hangs. */
    ENDING,
    TICKING_ENDING,
    RARE_BUTTON,
    SILENT_MENU,
    PAUSED,
    LONG_LOAD,
    IN_INTERRUPT,
    STILL_GAME,
    LONG_DELAY,
    /* Hangs whose code is in `main`. */
    DOOR_IN_MAIN,
    INLINED_GIVE_UP,
    /* These leave the main loop, and only the first two are no hangs. */
    THEN_SHOWS_END,
    THEN_IDLES,
    THEN_GIVES_UP,
    THEN_WAITS_FOR_DOOR,
    THEN_WAITS_IN_MAIN
};

enum { LOAD_FRAMES = 1300 };

volatile uint8_t scene, never_set, sprites;
volatile uint16_t ticks, blanks, presses, turns;
static volatile uint8_t paints_in_interrupt;

/* The shade moves on with a period of 7, which the samples of a run do not share. */
KEPT static void animate(void) {
    static uint8_t shade;
    shade = shade == 6 ? 0 : shade + 1;
    console_paint(shade);
}

KEPT static void wait_in_handler(void) {
    while (!never_set) {
    }
}

KEPT void on_blank(void) {
    blanks++;
    if (paints_in_interrupt)
        animate();
    if (scene == STUCK_HANDLER)
        wait_in_handler();
}

KEPT static void wait_for_flag(void) {
    while (!never_set) {
    }
}

KEPT static void count_to_odd(void) {
    for (turns = 0; turns != 1; turns += 2) {
    }
}

KEPT static bool is_free(uint8_t slot) {
    turns += slot;
    return never_set;
}

KEPT static void find_free_slot(void) {
    for (uint8_t slot = 0; !is_free(slot); slot++) {
    }
}

KEPT static void wait_for_door(void) {
    while (!never_set) {
        console_buttons();
        console_wait();
    }
}

KEPT static void give_up(void) {
    for (;;) {
    }
}

static inline void give_up_inline(void) {
    for (;;) {
    }
}

KEPT static void wait_for_rare_button(void) {
    while (!(console_buttons() & BUTTON_RARE)) {
    }
    scene = PLAYING;
}

/* It answers a button, but not on the screen. */
KEPT static void run_silent_menu(void) {
    while (!never_set) {
        if (console_buttons() == BUTTON_A)
            presses++;
        console_wait();
    }
}

KEPT static void pause(void) {
    while (console_buttons() != BUTTON_A)
        console_wait();
    scene = PLAYING;
}

KEPT static void load(void) {
    for (blanks = 0; blanks < LOAD_FRAMES;)
        turns++;
    scene = PLAYING;
}

/* It only polls the interrupt's count, as a wait for the blank does. */
KEPT static void delay(void) {
    for (blanks = 0; blanks < LOAD_FRAMES;) {
    }
    scene = PLAYING;
}

KEPT static void show_end(void) {
    for (;;)
        console_wait();
}

KEPT static void enter_scene(void) {
    uint8_t chosen = scene;
    if (chosen == LOST_BLANK)
        console_silence_blank();
    if (chosen == UNSET_FLAG)
        wait_for_flag();
    if (chosen == BUSY_COUNT)
        count_to_odd();
    if (chosen == BUSY_CALLS)
        find_free_slot();
    if (chosen == WAITS_FOR_DOOR)
        wait_for_door();
    if (chosen == HALTED)
        console_halt();
    if (chosen == GIVES_UP)
        give_up();
    if (chosen == RARE_BUTTON)
        wait_for_rare_button();
    if (chosen == SILENT_MENU)
        run_silent_menu();
    if (chosen == PAUSED)
        pause();
    if (chosen == LONG_LOAD)
        load();
    if (chosen == LONG_DELAY)
        delay();
    paints_in_interrupt = chosen == IN_INTERRUPT;
}

KEPT static void update(void) {
    static uint8_t sprites_shown;
    if (sprites != sprites_shown) {
        sprites_shown = sprites;
        console_line_up_sprites(sprites_shown);
    }
    if (scene != STILL_GAME) {
        animate();
        if (console_buttons() == (BUTTON_UP | BUTTON_A))
            wait_for_flag();
    }
    enter_scene();
    ticks++;
}

int main(void) {
    console_start();
    while (scene != ENDING && scene != TICKING_ENDING && scene < THEN_SHOWS_END && !paints_in_interrupt) {
        console_wait();
        update();
        while (scene == FLAG_IN_MAIN) {
        }
        while (scene == DOOR_IN_MAIN)
            console_wait();
        if (scene == INLINED_GIVE_UP)
            give_up_inline();
    }
    while (scene == THEN_WAITS_IN_MAIN)
        console_wait();
    if (scene == THEN_IDLES) {
        for (;;) {
            console_wait();
            if (never_set)
                animate();
        }
    }
    if (scene == THEN_SHOWS_END)
        show_end();
    if (scene == THEN_GIVES_UP)
        give_up();
    if (scene == THEN_WAITS_FOR_DOOR)
        wait_for_door();
    if (scene == TICKING_ENDING)
        for (;;)
            console_wait();
    for (;;) {
    }
}
