#include "emulator/gpgx/fm.h"

#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "console/megadrive/sound_chips.h"
#include "emulator/gpgx/experiment.h"
#include "emulator/gpgx/live_cpu.h"

/* A timer counts samples down from its period. */
typedef struct {
    int32_t setting, period, count;
} Timer;

struct GpgxFmTimers {
    uint16_t address;
    uint8_t status;
    uint32_t mode; /* the register FM_MODE */
    uint8_t frequency_latch;
    Timer a, b;
};

enum { RUNS_A = 1, RUNS_B = 2, FLAGS_A = 4, FLAGS_B = 8, STATUS_A = 1, STATUS_B = 2 };
enum { LONGEST_A = 1024, LONGEST_B = 256, SAMPLES_TO_A_STEP_OF_B = 16, CLOCKS_PER_SAMPLE = 1008 };

static GpgxFm fm;
static GpgxFmSynthesise original_synthesise;

/* Says whether it ran out. */
static bool run_timer(Timer *timer, int samples) {
    timer->count -= samples;
    if (timer->count > 0)
        return false;
    timer->count = timer->period + timer->count % timer->period;
    return true;
}

static void run_timers(GpgxFmTimers *timers, int samples) {
    if (timers->mode & RUNS_A) {
        /* The core reloads this one at its next sample, however far below 1 it was. */
        timers->a.count = GF_MAX(timers->a.count, 1);
        if (run_timer(&timers->a, samples) && timers->mode & FLAGS_A)
            timers->status |= STATUS_A;
    }
    if (timers->mode & RUNS_B) {
        if (run_timer(&timers->b, samples) && timers->mode & FLAGS_B)
            timers->status |= STATUS_B;
    }
}

/* The core mixes only changes of level, so silence spares it that too. */
static void skip_synthesis(int *stereo, int samples) {
    memset(stereo, 0, 2 * sizeof *stereo * samples);
    run_timers(fm.timers, samples);
}

void gf_gpgx_fm_open(GpgxFm found) {
    fm = found;
    original_synthesise = fm.synthesise ? *fm.synthesise : NULL;
}

void gf_gpgx_fm_skip(bool skips) {
    if (fm.synthesise)
        *fm.synthesise = skips ? skip_synthesis : original_synthesise;
}

/* The survey. */

static void write_address_port(void) {
    gf_gpgx_write_bus(MEGADRIVE_FM, FM_DAC);
}

/* A write of data makes the core synthesise up to the present. */
static void write_data_port_later(void) {
    *gf_gpgx_cpu.clock += CLOCKS_PER_SAMPLE;
    gf_gpgx_write_bus(MEGADRIVE_FM + FM_PORT_IS_DATA, 0);
}

static void set_register(GpgxFmWrite write, int number, uint8_t value) {
    write(0, 0, number);
    write(0, FM_PORT_IS_DATA, value);
}

static GpgxFmTimers *find_timers(const GpgxRun *variables, GpgxFmWrite write) {
    enum {
        A = 0x2A5,
        B = 0xC3,
        PERIOD_A = LONGEST_A - A,
        PERIOD_B = (LONGEST_B - B) * SAMPLES_TO_A_STEP_OF_B
    };
    set_register(write, FM_TIMER_A_HIGH, A >> 2);
    set_register(write, FM_TIMER_A_LOW, A & 3);
    set_register(write, FM_TIMER_B, B);
    set_register(write, FM_MODE, RUNS_A | RUNS_B);
    const Timer started[] = {{A, PERIOD_A, PERIOD_A}, {B, PERIOD_B, PERIOD_B}};
    uint8_t *found = gf_gpgx_find_only_copy(variables, started, sizeof started);
    return found ? (GpgxFmTimers *)(found - offsetof(GpgxFmTimers, a)) : NULL;
}

static bool are_same(const GpgxFmTimers *one, const GpgxFmTimers *other) {
    return one->status == other->status && one->mode == other->mode && one->a.count == other->a.count &&
           one->b.count == other->b.count;
}

/* Short periods make both timers run out often, and more than once in a call. */
static bool stand_in_agrees(GpgxFm found) {
    enum { TRIALS = 48, MOST_SAMPLES = 40 };
    uint64_t seed = 1;
    uint8_t flags_seen = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        int stereo[2 * MOST_SAMPLES], samples = 1 + (int)gf_random_below(&seed, MOST_SAMPLES);
        set_register(*found.write, FM_TIMER_A_HIGH, UINT8_MAX - gf_random_below(&seed, 8));
        set_register(*found.write, FM_TIMER_B, UINT8_MAX - gf_random_below(&seed, 2));
        set_register(*found.write, FM_MODE, gf_random(&seed));
        GpgxFmTimers expected = *found.timers;
        run_timers(&expected, samples);
        (*found.synthesise)(stereo, samples);
        if (!are_same(&expected, found.timers))
            return false;
        flags_seen |= expected.status;
    }
    return flags_seen == (STATUS_A | STATUS_B);
}

void gf_gpgx_find_fm(const GpgxRun *variables, void ***code_pointers, GpgxFm *found) {
    gf_gpgx_write_bus(MEGADRIVE_Z80_BUS, 1);
    gf_gpgx_write_bus(MEGADRIVE_Z80_RESET, 1);
    found->write = gf_gpgx_find_called(code_pointers, NULL, write_address_port);
    if (!found->write)
        return;
    GpgxFm guess = {.write = found->write};
    guess.timers = find_timers(variables, *guess.write);
    guess.synthesise = gf_gpgx_find_called(code_pointers, guess.write, write_data_port_later);
    if (guess.timers && guess.synthesise && stand_in_agrees(guess))
        *found = guess;
}
