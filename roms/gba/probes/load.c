/* Runs one of load_loops.S's loops in each frame, under each setting of WAITCNT in turn, and times it. It
   needs no input, so another emulator can give its own `timed` to compare. */
#include "probe.h"

enum { FORCED_BLANK = 1 << 7, TIMER_ON = 1 << 7, TIMER_COUNTS_UP = 1 << 2, MOST_RUNS = 512 };

typedef struct {
    void (*run)(uint32_t data, uint32_t *destination);
    uint32_t data;
} Loop;

extern const Loop loops[], loops_end[];

/* With the buffer: a retail cartridge's waits, the fewest, and those of power-on. Then two without it. */
static const uint16_t settings[] = {WAITCNT_FAST_ROM, 0x4018, 0x4000, 0x0317, 0x0000};

uint32_t iwram[4];
EWRAM_DATA uint32_t ewram[1024];
const uint32_t rom[1024] = {1};
volatile uint32_t timed[MOST_RUNS], runs;
/* A test sets these to repeat one loop in each frame, so many times. */
volatile uint32_t chosen_loop, repeats;

IWRAM_CODE static uint32_t time_loop(const Loop *loop, uint16_t setting) {
    REG_WAITCNT = setting;
    REG_TMCNT_H(1) = 0;
    REG_TMCNT_H(1) = TIMER_ON | TIMER_COUNTS_UP;
    REG_TMCNT_H(0) = TIMER_ON;
    loop->run(loop->data, ewram);
    REG_TMCNT_H(0) = 0;
    return REG_TMCNT_L(0) | (uint32_t)REG_TMCNT_L(1) << 16;
}

IWRAM_CODE static void wait_for_blank(void) {
    __asm__ volatile("swi %0" : : "i"(SWI_VBLANK_INTR_WAIT << 16) : "r0", "r1", "r2", "r3", "memory");
}

/* It is in RAM, so that all of a frame's code in the cartridge is timed. */
IWRAM_CODE static _Noreturn void run_all(void) {
    for (unsigned setting = 0; setting < sizeof settings / sizeof *settings; setting++) {
        for (const Loop *loop = loops; loop < loops_end; loop++) {
            wait_for_blank();
            timed[runs++] = time_loop(loop, settings[setting]);
        }
    }
    for (;;) {
        wait_for_blank();
        for (uint32_t i = 0; i < repeats; i++)
            time_loop(&loops[chosen_loop], WAITCNT_FAST_ROM);
    }
}

int main(void) {
    REG_DISPCNT = FORCED_BLANK;
    for (unsigned i = 0; i < sizeof ewram / sizeof *ewram; i++)
        ewram[i] = i;
    enable_interrupts(IRQ_VBLANK);
    run_all();
}
