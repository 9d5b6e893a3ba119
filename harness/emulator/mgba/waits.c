/* A loop is probed for one turn, with its loads and stores spied on. It waits if that turn changed nothing,
   so that only the beam or an interrupt can end it. This holds whatever compiled it and whatever it calls.
   From then on its branches are only compared with those of the probed turn. */
#include "emulator/mgba/waits.h"

#include <string.h>

#include "base/memory.h"
#include "console/gba/polling.h"
#include "cpu/loop.h"

enum { LONGEST_PATH = 12 };

static const MgbaStream *const stream = &gf_mgba_stream;
static GfActivity *const activity = &gf_mgba_stream.activity;
static const MgbaBus *const next = &gf_mgba_next[MGBA_WAITS].bus;

/* A straight run of code and the branch that ends it. */
typedef struct {
    uint32_t start, from, to;
    uint32_t cycles; /* had the branch not been taken */
} Step;

MgbaLoopStage gf_mgba_loop_stage;

/* The loop that is being probed, or that polls. */
static struct {
    int depth; /* of interrupts */
    MgbaSite *site;
    uint32_t head, closing_branch;
    uint32_t registers[ARM_PC];
    GfLoopTurn turn; /* what the probe has seen so far */
    bool reads_ram;

    Step path[LONGEST_PATH];
    int length, step;
    uint64_t step_began; /* later by any time that interrupts and DMA have taken since */
} loop;

static uint32_t stack_pointer(void) {
    return gf_mgba.cpu->registers[ARM_SP];
}

static void enter_stage(MgbaLoopStage stage) {
    if (gf_mgba_loop_stage == MGBA_PROBING)
        gf_mgba_unsubscribe(MGBA_WAITS);
    gf_mgba_loop_stage = stage;
}

/* False in an interrupt that has broken into the loop. */
static bool is_at(MgbaLoopStage stage) {
    return gf_mgba_loop_stage == stage && loop.depth == activity->depth;
}

bool gf_mgba_is_waiting(void) {
    for (int level = 0; level < activity->depth; level++)
        if (activity->interrupts[level].broke_into != GF_WORKING)
            return true;
    return activity->now != GF_WORKING;
}

bool gf_mgba_is_polling(void) {
    return is_at(MGBA_POLLING);
}

bool gf_mgba_is_probing(void) {
    return is_at(MGBA_PROBING);
}

/* One failed probe proves little, since the loop may just have been left. One that was busy all through the
   last frame gets no such benefit of the doubt. */
static void found_work(void) {
    MgbaSite *site = loop.site;
    bool was_busy = site->busy_probes >= MGBA_MOST_BUSY_PROBES && site->busy_frame + 1 == stream->frame;
    if (site->busy_frame == stream->frame)
        site->busy_probes++;
    else
        site->busy_probes = was_busy ? MGBA_MOST_BUSY_PROBES : 1;
    site->busy_frame = stream->frame;
    /* For the rest of the frame it is a plain branch, unless another has taken its entry in the table since.
     */
    if (site->busy_probes >= MGBA_MOST_BUSY_PROBES && site->loops && !gf_mgba_needs_care(site))
        site->plain_until = stream->frame;
    enter_stage(MGBA_NO_LOOP);
}

/* False for an access by DMA, an interrupt or the BIOS. */
static bool is_probed_access(const MgbaCpu *cpu, const int *cycles) {
    return cycles && is_at(MGBA_PROBING) && cpu->code != gf_mgba.bios;
}

static void note_read(const MgbaCpu *cpu, uint32_t address, const int *cycles) {
    if (!is_probed_access(cpu, cycles))
        return;
    GbaRead kind = gf_gba_kind_of_read(address);
    loop.turn.polls_blank |= kind == GBA_READS_BEAM;
    loop.reads_ram |= kind == GBA_READS_MEMORY && address < GBA_ROM;
    loop.turn.polls_device |= kind == GBA_READS_OTHER;
    if (gf_loop_kind(loop.turn) != GF_LOOP_WAITS)
        found_work();
}

/* Unoptimised code keeps what it polled in a local variable, and so writes the same value again and again. */
static bool changes_nothing(MgbaCpu *cpu, uint32_t address, uint32_t value, MgbaLoad load) {
    return address >= GBA_EWRAM && address < GBA_IO && load(cpu, address, NULL) == value;
}

static void note_write(MgbaCpu *cpu, uint32_t address, uint32_t value, MgbaLoad load, const int *cycles) {
    if (!is_probed_access(cpu, cycles) || gf_gba_write_is_idle(address, loop.registers[ARM_SP]))
        return;
    if (!changes_nothing(cpu, address, value, load))
        found_work();
}

#define DEFINE_SPIES(bits)                                                                          \
    static uint32_t spy_load##bits(MgbaCpu *cpu, uint32_t address, int *cycles) {                   \
        note_read(cpu, address, cycles);                                                            \
        return next->load##bits(cpu, address, cycles);                                              \
    }                                                                                               \
    static void spy_store##bits(MgbaCpu *cpu, uint32_t address, int##bits##_t value, int *cycles) { \
        note_write(cpu, address, (uint##bits##_t)value, gf_mgba_core_bus()->load##bits, cycles);    \
        next->store##bits(cpu, address, value, cycles);                                             \
    }
DEFINE_SPIES(32)
DEFINE_SPIES(16)
DEFINE_SPIES(8)

static uint32_t spy_load_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    note_read(cpu, base, cycles);
    return next->load_multiple(cpu, base, registers, direction, cycles);
}

static uint32_t spy_store_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    bool pushes = direction == (MGBA_BLOCK_DOWN | MGBA_BLOCK_BEFORE) &&
                  gf_gba_write_is_idle(base - 4, loop.registers[ARM_SP]);
    if (is_probed_access(cpu, cycles) && !pushes)
        found_work();
    return next->store_multiple(cpu, base, registers, direction, cycles);
}

static void begin_probe(MgbaSite *site, uint64_t time) {
    static const MgbaHooks spies = {.bus = {spy_load32, spy_load16, spy_load8, spy_store32, spy_store16,
                                            spy_store8, spy_load_multiple, spy_store_multiple}};
    enter_stage(MGBA_PROBING);
    gf_mgba_subscribe(MGBA_WAITS, &spies);
    loop.depth = activity->depth;
    loop.site = site;
    loop.head = site->to;
    loop.closing_branch = site->from;
    memcpy(loop.registers, gf_mgba.cpu->registers, sizeof loop.registers);
    /* The interrupt mask is not asked, so a game that spins with interrupts off waits too. */
    loop.turn = (GfLoopTurn){.takes_interrupts = true};
    loop.reads_ram = false;
    loop.length = 0;
    loop.step_began = time;
}

/* At the end of the probed turn. A store that changes memory has ended the probe before this. */
static bool turn_waits(void) {
    /* A loop that reads nothing but the beam may count its turns, as games do to seed random numbers. */
    bool may_count = loop.turn.polls_blank && !loop.reads_ram;
    GfLoopTurn turn = loop.turn;
    turn.carries_state =
        !may_count && memcmp(loop.registers, gf_mgba.cpu->registers, sizeof loop.registers) != 0;
    return gf_loop_kind(turn) == GF_LOOP_WAITS;
}

static void probe_step(MgbaSite *site, uint64_t time) {
    uint32_t start = loop.length ? loop.path[loop.length - 1].to : loop.head;
    uint32_t cycles = (uint32_t)(time - loop.step_began), refill = gf_mgba_refill_cycles(gf_mgba.cpu);
    loop.path[loop.length++] = (Step){start, site->from, site->to, cycles - GF_MIN(refill, cycles)};
    loop.step_began = time;
    if (site->from == loop.closing_branch && turn_waits()) {
        loop.site->busy_probes = 0;
        loop.step = 0;
        enter_stage(MGBA_POLLING);
        /* A tight loop's turns have been kept back, so its wait starts with the first of them. */
        gf_activity_wait(activity, GF_POLLING, stream->last_time, loop.head, stack_pointer());
    } else if (site->from == loop.closing_branch || loop.length == LONGEST_PATH || gf_mgba_may_wait(site)) {
        found_work();
    }
}

/* A loop is left by not taking a branch, which the core does not report; the probed turn tells when. */
void gf_mgba_leave_loop(uint64_t time) {
    if (!is_at(MGBA_POLLING))
        return;
    const Step *step = &loop.path[loop.step];
    enter_stage(MGBA_NO_LOOP);
    uint64_t left_at = GF_MAX(stream->last_time, GF_MIN(loop.step_began + step->cycles, time));
    gf_activity_wake(activity, left_at, gf_mgba_event_address(step->from), stack_pointer());
}

void gf_mgba_leave_loop_if_outside(uint32_t pc, uint64_t time) {
    const Step *step = &loop.path[loop.step];
    if (pc >= GBA_BIOS_SIZE && (pc < step->start || pc > step->from))
        gf_mgba_leave_loop(time);
}

static bool leaves_out_jumps(void) {
    return is_at(MGBA_POLLING) && !(stream->wants & GF_TRACE_EVERY_BRANCH);
}

bool gf_mgba_follow_loop(MgbaSite *site, uint64_t time) {
    const Step *expected = &loop.path[loop.step];
    if (is_at(MGBA_POLLING) && site->from == expected->from && site->to == expected->to) {
        loop.step = (loop.step + 1) % loop.length;
        loop.step_began = time;
    } else if (is_at(MGBA_PROBING)) {
        probe_step(site, time);
    } else {
        gf_mgba_leave_loop(time);
    }
    if (gf_mgba_loop_stage == MGBA_NO_LOOP && gf_mgba_may_wait(site) && !gf_mgba_is_waiting())
        begin_probe(site, time);
    return leaves_out_jumps() && site->kind == ARM_JUMP;
}

bool gf_mgba_follow_last_turn(uint64_t time) {
    if (is_at(MGBA_POLLING))
        loop.step_began = time;
    return leaves_out_jumps();
}

void gf_mgba_note_bios_call(int number) {
    if (is_at(MGBA_PROBING) && number != GBA_SWI_HALT)
        found_work();
}

void gf_mgba_note_stall(uint64_t cycles) {
    if (loop.depth == activity->depth)
        loop.step_began += cycles;
}

void gf_mgba_note_resume(uint64_t cycles) {
    gf_mgba_note_stall(cycles);
    /* An interrupt that returns elsewhere, as to another task, has ended the wait. */
    if (is_at(MGBA_POLLING) && activity->now == GF_WORKING)
        enter_stage(MGBA_NO_LOOP);
}

/* The BIOS halts again after each interrupt that it did not await. So its wait outlasts interrupts, as that
   of a polling loop does, and ends when the call returns. */
void gf_mgba_begin_halt(uint64_t time) {
    uint32_t pc = gf_mgba_next_instruction(gf_mgba.cpu);
    GfActivityKind kind = pc < GBA_BIOS_SIZE ? GF_POLLING : GF_HALTED;
    gf_activity_wait(activity, kind, time, gf_mgba_event_address(pc), stack_pointer());
}

void gf_mgba_end_halt(uint32_t pc, uint64_t time) {
    if (activity->now == GF_HALTED)
        gf_activity_wake(activity, time, pc, stack_pointer());
}

void gf_mgba_end_bios_halt(uint32_t call, uint64_t time) {
    /* A loop that polls may halt in each turn, and its wait goes on. */
    if (gf_mgba_loop_stage != MGBA_POLLING)
        gf_activity_wake(activity, time, call, stack_pointer());
}

void gf_mgba_start_waits(void) {
    enter_stage(MGBA_NO_LOOP);
    if (gf_mgba.cpu->halted && gf_mgba_traces_cpu())
        gf_mgba_begin_halt(stream->last_time);
}
