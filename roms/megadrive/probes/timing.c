/* On each frame it calls `work` and then `wait`, which a test points at the routines of planted.S. The
   vertical interrupt calls `vblank_work` once. */
#include "kdebug.h"
#include "megadrive.h"

void do_nothing(void);
void wait_by_flag(void);
void lines_on(void);
void timed_section(void);
void counted_loop(void);

void (*volatile work)(void) = do_nothing;
void (*volatile wait)(void) = wait_by_flag;
void (*volatile vblank_work)(void);
volatile uint16_t hblank_count;

INTERRUPT void vblank_handler(void) {
    vblank_count++;
    void (*once)(void) = vblank_work;
    vblank_work = NULL;
    if (once)
        once();
}

INTERRUPT void hblank_handler(void) {
    hblank_count++;
}

/* An interrupt on every fourth line of the picture, from now on. */
void lines_on(void) {
    MD_CONTROL = MD_REGISTER(MD_HBLANK_LINES, 3);
    MD_CONTROL = MD_REGISTER(MD_MODE_1, MD_MODE_1_FULL_COLOUR | MD_MODE_1_HBLANK_INTERRUPT);
}

void timed_section(void) {
    MD_CONTROL = MD_REGISTER(KDEBUG_TIMER, KDEBUG_TIMER_START);
    counted_loop();
    MD_CONTROL = MD_REGISTER(KDEBUG_TIMER, KDEBUG_TIMER_STOP);
    kdebug_line("timed");
}

/* Only the test refers to the routines, and the linker must keep them. */
extern void (*const planted[])(void);
void (*const *volatile kept)(void);

int main(void) {
    kept = planted;
    video_init();
    video_show();
    for (;;) {
        work();
        wait();
    }
}
