#include "emulator/gpgx/waits.h"

#include <string.h>

#include "cpu/m68000/instructions.h"
#include "cpu/m68000/polling.h"
#include "emulator/gpgx/breakpoints.h"
#include "emulator/gpgx/emit.h"
#include "emulator/gpgx/hooks.h"
#include "emulator/gpgx/ram.h"
#include "emulator/gpgx/stop.h"

enum { KNOWN_TAILS = 64, NO_TAIL = 1 };

/* What the last turn must have left as it was, for the next to be skipped. */
typedef struct {
    int32_t slice_end, deadline;
    uint64_t suspect_reads, last_event;
} Surroundings;

static struct {
    GpgxObserverId observer;
    bool is_in_frame;
    uint32_t tails[KNOWN_TAILS]; /* of the waits that have been met, by their addresses */

    /* The loop that is turning, with nothing else run since `since`. */
    uint32_t tail;
    M68000Spin spin;
    int32_t since, last_turn;
    uint64_t hook_calls; /* a hook may change anything */
    Surroundings surroundings;
} waits;

static uint32_t *tail_entry(uint32_t tail) {
    return &waits.tails[tail / 2 % KNOWN_TAILS];
}

/* Newer builds also hold the CPU up at set times, to refresh RAM. */
static Surroundings surroundings_now(void) {
    int32_t slice_end = *gf_gpgx_cpu.slice_end;
    return (Surroundings){.slice_end = slice_end,
                          .deadline = GF_MIN(slice_end, *gf_gpgx_cpu.next_refresh),
                          .suspect_reads = gf_gpgx_ram_shadow.suspect_reads,
                          .last_event = gf_gpgx_trace.last_time};
}

static bool are_same(Surroundings one, Surroundings other) {
    return one.slice_end == other.slice_end && one.deadline == other.deadline &&
           one.suspect_reads == other.suspect_reads && one.last_event == other.last_event;
}

static bool would_a_hook_see(M68000Loop loop) {
    for (uint32_t address = loop.head; address <= loop.tail; address += 2)
        if (gf_breakpoints_has_code(&gf_gpgx_breakpoints, address))
            return true;
    return gf_gpgx_breakpoints.loads != NULL;
}

static void enter_loop(uint32_t tail) {
    M68000 cpu = gpgx_m68000();
    M68000Loop loop = {.head = gpgx_pc(), .tail = tail};
    waits.tail = tail;
    waits.spin = would_a_hook_see(loop) ? M68000_NO_SPIN : gf_m68000_judge_spin(&cpu, loop);
    waits.hook_calls = gf_gpgx_hook_calls;
    waits.since = *gf_gpgx_cpu.clock;
}

/* The VDP's queue of writes notes the time of the read that first finds it empty, which is within a line. */
static bool may_skip(void) {
    if (waits.spin == M68000_SPINS_ON_BEAM && waits.last_turn - waits.since < VDP_CLOCKS_PER_LINE)
        return false;
    return waits.spin != M68000_NO_SPIN && !gf_gpgx_stop_is_set();
}

/* A read of the beam brings other bits with it, which do change. So its last turn is run. */
static void skip_turns(int32_t period, int32_t deadline) {
    int32_t turns = (deadline - 1 - *gf_gpgx_cpu.clock) / period - (waits.spin == M68000_SPINS_ON_BEAM);
    if (turns > 0)
        *gf_gpgx_cpu.clock += turns * period;
}

/* The loop has no other branch, so between two times that this one is taken lies exactly one turn. */
static void after_branch(uint16_t opcode, uint32_t address) {
    (void)opcode;
    if (*tail_entry(address) != address || !waits.is_in_frame)
        return;
    if (gpgx_pc() > address) {
        waits.tail = NO_TAIL;
        return;
    }
    Surroundings now = surroundings_now();
    if (address != waits.tail || gf_gpgx_hook_calls != waits.hook_calls)
        enter_loop(address);
    else if (are_same(now, waits.surroundings) && may_skip())
        skip_turns(*gf_gpgx_cpu.clock - waits.last_turn, now.deadline);
    waits.surroundings = now;
    waits.last_turn = *gf_gpgx_cpu.clock;
}

static void before_interrupt(uint32_t vector) {
    (void)vector;
    waits.tail = NO_TAIL;
}

void gf_gpgx_waits_open(void) {
    memset(&waits, 0, sizeof waits);
    for (int i = 0; i < KNOWN_TAILS; i++)
        waits.tails[i] = NO_TAIL;
    waits.observer = gf_gpgx_subscribe(
        (GpgxObserver){.after_instruction = after_branch, .before_interrupt = before_interrupt});
    gf_gpgx_observe_interrupts(waits.observer, true);
}

static bool learn_wait_at(uint32_t address, M68000Loop *loop) {
    M68000 cpu = gpgx_m68000();
    if (!gf_m68000_find_spin(&cpu, address, loop))
        return false;
    *tail_entry(loop->tail) = loop->tail;
    gf_gpgx_observe_opcode(waits.observer, gf_gpgx_read_word(loop->tail), true);
    return true;
}

/* Waits come in pairs, for the blank to end and for the next to begin, and a frame ends in only one. */
void gf_gpgx_waits_before_frame(void) {
    enum { SHORT_BRANCH = 2, LONG_BRANCH = 4 };
    waits.is_in_frame = true;
    waits.tail = NO_TAIL;
    M68000Loop loop, other;
    if (!learn_wait_at(gpgx_pc(), &loop))
        return;
    if (loop.head >= LONG_BRANCH && !learn_wait_at(loop.head - SHORT_BRANCH, &other))
        learn_wait_at(loop.head - LONG_BRANCH, &other);
    learn_wait_at(loop.tail + m68000_branch_length(gf_gpgx_read_word(loop.tail)), &other);
}

void gf_gpgx_waits_after_frame(void) {
    waits.is_in_frame = false;
}
