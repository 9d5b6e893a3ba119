#include "emulator/mgba/skip_turns.h"

#include "base/memory.h"
#include "emulator/mgba/alarm.h"
#include "emulator/mgba/ram.h"
#include "emulator/mgba/skip_events.h"
#include "emulator/mgba/stops.h"
#include "emulator/mgba/turns.h"
#include "emulator/mgba/waits.h"

enum {
    MOST_BRANCHES = 24, /* that a search follows without finding a turn that repeats */
    LONGEST_REST = 31,  /* in the core's events, between two searches that find none */
    PROOFS = 64,
    NOWHERE = 1 /* no branch goes to an odd address */
};

static const MgbaHooks *const next = &gf_mgba_next[MGBA_SKIPPED_TURNS];

/* All that decides what the CPU does after a branch, and how long that branch takes, but for memory. */
typedef struct {
    uint32_t registers[ARM_GENERAL_REGISTERS], cpsr, spsr;
    uint32_t prefetch[2], block_start;
} CpuState;

/* The turn that is being followed. It begins and ends at a branch to `head`. */
static struct {
    uint32_t head;
    uint32_t master_cycles; /* each event moves them */
    int32_t cycles;
    uint32_t excess;  /* the trace's, once the branch is taken */
    uint32_t skipped; /* turns, at the branch that is being taken */
    CpuState state;
    uint64_t sightings;
    unsigned polls;
    int32_t last_length; /* in cycles, if the turn before this one repeated; else 0 */
} turn;

static struct {
    bool has_skipped;
    int branches_left;
    uint32_t block_start;
    int rest, rest_left;
} search;

static int proofs_left;
static bool is_off, runs_events_ahead;
static uint64_t skipped_cycles;

static void on_process_events(MgbaCpu *cpu);

static void rest(void) {
    static const MgbaHooks hooks = {.process_events = on_process_events};
    /* An interrupt that breaks into a wait ends the search, and the wait is likely to go on. */
    search.rest = search.has_skipped ? 0 : GF_MIN(2 * search.rest + 1, LONGEST_REST);
    search.rest_left = search.rest;
    gf_mgba_subscribe(MGBA_SKIPPED_TURNS, is_off ? NULL : &hooks);
}

/* A count that grows with everything that must be seen each time that it happens. */
static uint64_t count_sightings(void) {
    uint64_t count = gf_mgba_hook_calls + gf_mgba_ram.ewram.suspect_reads + gf_mgba_ram.iwram.suspect_reads;
    return count + (gf_mgba_stream.wants & GF_TRACE_FLOW ? gf_mgba_stream.last_time : 0);
}

/* A trace must have finished with the loop: it then notes only the time of each branch. */
static bool trace_allows_skip(const MgbaCpu *cpu, uint32_t to) {
    if (gf_mgba_counts_turns())
        return false;
    return !gf_mgba_traces_cpu() || gf_mgba_is_another_turn(cpu, to) || gf_mgba_is_polling();
}

static bool state_repeats(const MgbaCpu *cpu) {
    const CpuState *state = &turn.state;
    return state->block_start == search.block_start && state->prefetch[0] == cpu->prefetch[0] &&
           state->prefetch[1] == cpu->prefetch[1] && state->cpsr == cpu->cpsr && state->spsr == cpu->spsr &&
           memcmp(state->registers, cpu->registers, sizeof state->registers) == 0;
}

static void keep_state(const MgbaCpu *cpu) {
    CpuState *state = &turn.state;
    memcpy(state->registers, cpu->registers, sizeof state->registers);
    state->cpsr = cpu->cpsr;
    state->spsr = cpu->spsr;
    state->prefetch[0] = cpu->prefetch[0];
    state->prefetch[1] = cpu->prefetch[1];
    state->block_start = search.block_start;
}

/* The first turns that could be skipped are run instead, to see that this core does repeat them. */
static void prove_skip(int32_t length) {
    if (!turn.last_length)
        return;
    is_off |= length != turn.last_length;
    proofs_left -= !is_off;
}

/* The branch that is being taken becomes that of the last turn to reach it before the next event or stop. */
static void skip(MgbaCpu *cpu, int32_t length) {
    int32_t stop = gf_mgba_next_stop(cpu), next_event = gf_mgba_true_next_event(cpu);
    if (next_event <= cpu->cycles)
        return;
    if (runs_events_ahead && !gf_mgba.timing->event_lists[1]) {
        gf_mgba_cancel_alarm(cpu);
        next_event = gf_mgba_run_unnoticed_events(cpu, turn.polls, stop);
        cpu->next_event = GF_MIN(next_event, stop);
    }
    int32_t room = GF_MIN(next_event, stop) - 1 - cpu->cycles;
    if (room < length)
        return;
    int32_t cycles = room - room % length;
    cpu->cycles += cycles;
    skipped_cycles += (uint64_t)cycles;
    turn.skipped = (uint32_t)(cycles / length);
    gf_mgba_turns.count += turn.skipped;
    gf_mgba_stream.console.clock += (uint32_t)cycles;
}

static void end_turn(MgbaCpu *cpu, uint32_t to) {
    bool is_unseen = turn.sightings == count_sightings();
    int32_t length = state_repeats(cpu) ? cpu->cycles - turn.cycles : 0;
    if (proofs_left && is_unseen)
        prove_skip(length);
    turn.last_length = is_unseen ? length : 0;
    if (!length)
        keep_state(cpu);
    if (!turn.last_length || !trace_allows_skip(cpu, to))
        return;
    search.has_skipped = true;
    search.branches_left = is_off ? 0 : MOST_BRANCHES;
    if (!proofs_left)
        skip(cpu, length);
}

static void begin_turn(const MgbaCpu *cpu, uint32_t to) {
    turn.head = to;
    turn.master_cycles = gf_mgba.timing->master_cycles;
    turn.last_length = 0;
    keep_state(cpu);
}

/* A turn's excess is complete only after its last branch. Each skipped turn had as much. */
static void repeat_excess(void) {
    uint32_t *excess = &gf_mgba_stream.console.excess;
    *excess += turn.skipped * (*excess - turn.excess);
    turn.excess = *excess;
    turn.skipped = 0;
}

static void on_branch(MgbaCpu *cpu, uint32_t to) {
    if (turn.head == NOWHERE || turn.master_cycles != gf_mgba.timing->master_cycles)
        begin_turn(cpu, to);
    else if (to == turn.head)
        end_turn(cpu, to);
    if (to == turn.head) {
        turn.cycles = cpu->cycles;
        turn.polls = 0;
        turn.sightings = count_sightings();
    }
    search.block_start = to;
    if (--search.branches_left < 0)
        rest();
    next->branch(cpu, to);
    if (to == turn.head)
        repeat_excess();
}

/* `cycles` is NULL for DMA, which runs only among the core's events. */
static inline void note_load(uint32_t address, uint32_t size, const int *cycles) {
    if (!cycles)
        return;
    turn.polls |= gf_gba_polls_of_read(address, size);
    if (turn.polls & GBA_POLLS_ANYTHING)
        rest();
}

static bool memory_holds(uint32_t address, uint32_t size, uint32_t value) {
    if (!gf_mgba_is_ram(address) || address % size != 0)
        return false;
    const GfShadow *shadow = gf_mgba_shadow_at(address);
    return memcmp(shadow->memory + (address & (shadow->size - 1)), &value, size) == 0;
}

#define DEFINE_ACCESSES(bits)                                                                      \
    static uint32_t on_load##bits(MgbaCpu *cpu, uint32_t address, int *cycles) {                   \
        note_load(address, (bits) / 8, cycles);                                                    \
        return next->bus.load##bits(cpu, address, cycles);                                         \
    }                                                                                              \
    static void on_store##bits(MgbaCpu *cpu, uint32_t address, int##bits##_t value, int *cycles) { \
        if (cycles && !memory_holds(address, sizeof value, (uint32_t)value))                       \
            rest();                                                                                \
        next->bus.store##bits(cpu, address, value, cycles);                                        \
    }
DEFINE_ACCESSES(32)
DEFINE_ACCESSES(16)
DEFINE_ACCESSES(8)

static uint32_t on_load_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    if (!gf_mgba_is_ram(gf_mgba_block_start(base, gf_mgba_block_size(registers), direction)))
        rest();
    return next->bus.load_multiple(cpu, base, registers, direction, cycles);
}

static bool memory_holds_registers(const MgbaCpu *cpu, uint32_t address, int registers) {
    if (!registers || registers >> ARM_PC)
        return false;
    for (; registers; registers &= registers - 1, address += 4)
        if (!memory_holds(address, 4, cpu->registers[__builtin_ctz((unsigned)registers)]))
            return false;
    return true;
}

static uint32_t on_store_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    if (!memory_holds_registers(cpu, gf_mgba_block_start(base, gf_mgba_block_size(registers), direction),
                                registers))
        rest();
    return next->bus.store_multiple(cpu, base, registers, direction, cycles);
}

static void on_swi(MgbaCpu *cpu, int immediate) {
    rest();
    next->swi(cpu, immediate);
}

static void on_status_changed(MgbaCpu *cpu) {
    rest();
    next->status_changed(cpu);
}

static void begin_search(void) {
    static const MgbaHooks hooks = {.bus = {on_load32, on_load16, on_load8, on_store32, on_store16, on_store8,
                                            on_load_multiple, on_store_multiple},
                                    .branch = on_branch,
                                    .swi = on_swi,
                                    .status_changed = on_status_changed};
    search.has_skipped = false;
    search.branches_left = MOST_BRANCHES;
    search.block_start = NOWHERE;
    turn.head = NOWHERE;
    turn.polls = 0;
    gf_mgba_subscribe(MGBA_SKIPPED_TURNS, &hooks);
}

static void on_process_events(MgbaCpu *cpu) {
    if (search.rest_left-- == 0)
        begin_search();
    next->process_events(cpu);
}

void gf_mgba_open_turn_skip(bool is_allowed) {
    proofs_left = PROOFS;
    is_off = !is_allowed;
    skipped_cycles = 0;
}

void gf_mgba_skip_turns(bool is_heard) {
    /* Which sample a FIFO's byte goes into depends on how late its timer's event is. */
    runs_events_ahead = !is_heard;
    search.has_skipped = true;
    rest();
}

uint64_t gf_mgba_skipped_cycles(void) {
    return skipped_cycles;
}
