/* Finds the time in which a game only waits: halts, and loops that poll for the blank.

   A loop is probed for one turn, with its loads and stores spied on. It waits if that turn changed nothing,
   so that only the beam or an interrupt can end it. This holds whatever compiled it and whatever it calls.
   From then on its branches are only compared with those of the probed turn. */
#include <string.h>

#include "base/memory.h"
#include "emulator/mgba/tap.h"

enum { LONGEST_PATH = 12 };

static MgbaTap *const tap = &gf_mgba_tap;

/* A straight run of code and the branch that ends it. */
typedef struct {
    uint32_t start, from, to;
    uint32_t cycles; /* had the branch not been taken */
} Step;

static struct {
    enum { NONE, PROBING, POLLING } stage;
    int depth;
    MgbaSite *site;
    uint32_t head, closing_branch;
    uint32_t registers[ARM_PC];
    bool reads_beam, reads_ram;
    MgbaBus bus; /* as it is without the spies */

    Step path[LONGEST_PATH];
    int length, step;
    uint64_t step_began; /* later by any time that interrupts and DMA have taken since */
} loop;

static struct {
    int depth;
    bool in_bios;
} halt;

static void emit(GfEventKind kind, uint32_t to, uint64_t time) {
    tap->waiting = kind == GF_EVENT_WAIT;
    gf_mgba_emit(GF_TRACE_LOAD,
                 (GfEvent){.time = time, .kind = kind, .to = to, .sp = tap->at.cpu->registers[ARM_SP]});
}

static void enter_stage(int stage) {
    if (loop.stage == PROBING)
        tap->at.cpu->bus = loop.bus;
    loop.stage = stage;
    tap->follows_loop = stage != NONE;
}

static bool is_at(int stage) {
    return (int)loop.stage == stage && loop.depth == tap->depth;
}

bool gf_mgba_is_probing(void) {
    return is_at(PROBING);
}

/* One failed probe proves little, since the loop may just have been left. One that was busy all through the
   last frame gets no such benefit of the doubt. */
static void found_work(void) {
    MgbaSite *site = loop.site;
    bool was_busy = site->strikes >= MGBA_STRIKES && site->struck_frame + 1 == tap->frame;
    site->strikes = site->struck_frame == tap->frame ? site->strikes + 1 : was_busy ? MGBA_STRIKES : 1;
    site->struck_frame = tap->frame;
    /* Another branch may have taken its place in the table since. */
    if (site->strikes >= MGBA_STRIKES && site->loops && !site->far && !site->notable)
        site->plain_until = tap->frame;
    enter_stage(NONE);
}

static bool is_loops_access(const MgbaCpu *cpu, const int *cycles) {
    return cycles && is_at(PROBING) && cpu->code != tap->at.bios;
}

static void note_read(const MgbaCpu *cpu, uint32_t address, const int *cycles) {
    if (!is_loops_access(cpu, cycles))
        return;
    GbaRead kind = gf_gba_kind_of_read(address);
    loop.reads_beam |= kind == GBA_READS_BEAM;
    loop.reads_ram |= kind == GBA_READS_MEMORY && address < GBA_ROM;
    if (kind == GBA_READS_OTHER)
        found_work();
}

/* Unoptimised code keeps what it polled in a local variable, and so writes the same value again and again. */
static bool changes_nothing(MgbaCpu *cpu, uint32_t address, uint32_t value, MgbaLoad load) {
    return address >= GBA_EWRAM && address < GBA_IO && load(cpu, address, NULL) == value;
}

static void note_write(MgbaCpu *cpu, uint32_t address, uint32_t value, MgbaLoad load, const int *cycles) {
    if (is_loops_access(cpu, cycles) && !gf_gba_write_is_idle(address, loop.registers[ARM_SP]) &&
        !changes_nothing(cpu, address, value, load))
        found_work();
}

#define DEFINE_SPIES(bits)                                                                          \
    static uint32_t spy_load##bits(MgbaCpu *cpu, uint32_t address, int *cycles) {                   \
        note_read(cpu, address, cycles);                                                            \
        return loop.bus.load##bits(cpu, address, cycles);                                           \
    }                                                                                               \
    static void spy_store##bits(MgbaCpu *cpu, uint32_t address, int##bits##_t value, int *cycles) { \
        note_write(cpu, address, (uint##bits##_t)value, tap->bus.load##bits, cycles);               \
        loop.bus.store##bits(cpu, address, value, cycles);                                          \
    }
DEFINE_SPIES(32)
DEFINE_SPIES(16)
DEFINE_SPIES(8)

static uint32_t spy_load_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    note_read(cpu, base, cycles);
    return loop.bus.load_multiple(cpu, base, registers, direction, cycles);
}

static uint32_t spy_store_multiple(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles) {
    bool pushes = direction == (MGBA_BLOCK_DOWN | MGBA_BLOCK_BEFORE) &&
                  gf_gba_write_is_idle(base - 4, loop.registers[ARM_SP]);
    if (is_loops_access(cpu, cycles) && !pushes)
        found_work();
    return loop.bus.store_multiple(cpu, base, registers, direction, cycles);
}

static void begin_probe(MgbaSite *site, uint64_t time) {
    static const MgbaBus spies = {spy_load32,  spy_load16, spy_load8,         spy_store32,
                                  spy_store16, spy_store8, spy_load_multiple, spy_store_multiple};
    MgbaCpu *cpu = tap->at.cpu;
    enter_stage(PROBING);
    loop.bus = cpu->bus;
    cpu->bus = spies;
    loop.depth = tap->depth;
    loop.site = site;
    loop.head = site->to;
    loop.closing_branch = site->from;
    memcpy(loop.registers, cpu->registers, sizeof loop.registers);
    loop.reads_beam = loop.reads_ram = false;
    loop.length = 0;
    loop.step_began = time;
}

/* A loop that reads nothing but the beam may count its turns meanwhile, as games do to seed their dice. */
static bool turn_changed_nothing(void) {
    return (loop.reads_beam && !loop.reads_ram) ||
           memcmp(loop.registers, tap->at.cpu->registers, sizeof loop.registers) == 0;
}

static void probe_step(MgbaSite *site, uint64_t time) {
    uint32_t start = loop.length ? loop.path[loop.length - 1].to : loop.head;
    uint32_t cycles = (uint32_t)(time - loop.step_began), refill = gf_mgba_refill_cycles(tap->at.cpu);
    loop.path[loop.length++] = (Step){start, site->from, site->to, cycles - GF_MIN(refill, cycles)};
    loop.step_began = time;
    if (site->from == loop.closing_branch && turn_changed_nothing()) {
        loop.site->strikes = 0;
        loop.step = 0;
        enter_stage(POLLING);
        /* A one-block loop's turns have been kept back, so its wait starts with the first of them. */
        if (!tap->waiting)
            emit(GF_EVENT_WAIT, loop.head, tap->last);
    } else if (site->from == loop.closing_branch || loop.length == LONGEST_PATH || gf_mgba_may_wait(site)) {
        found_work();
    }
}

/* A loop is left by not taking a branch, which the core does not report; the probed turn tells when. */
void gf_mgba_leave_loop(uint64_t time) {
    if (!is_at(POLLING))
        return;
    const Step *step = &loop.path[loop.step];
    enter_stage(NONE);
    emit(GF_EVENT_WAKE, gf_mgba_place(step->from),
         GF_MAX(tap->last, GF_MIN(loop.step_began + step->cycles, time)));
}

void gf_mgba_check_loop(uint32_t pc, uint64_t time) {
    const Step *step = &loop.path[loop.step];
    if (pc >= GBA_BIOS_SIZE && (pc < step->start || pc > step->from))
        gf_mgba_leave_loop(time);
}

bool gf_mgba_follow_loop(MgbaSite *site, uint64_t time) {
    if (is_at(POLLING) && site->from == loop.path[loop.step].from && site->to == loop.path[loop.step].to) {
        loop.step = (loop.step + 1) % loop.length;
        loop.step_began = time;
    } else if (is_at(PROBING)) {
        probe_step(site, time);
    } else {
        gf_mgba_leave_loop(time);
    }
    if (loop.stage == NONE && !tap->waiting && gf_mgba_may_wait(site))
        begin_probe(site, time);
    return is_at(POLLING) && site->kind == ARM_JUMP;
}

bool gf_mgba_loop_turned(uint64_t time) {
    if (is_at(POLLING))
        loop.step_began = time;
    return is_at(POLLING);
}

void gf_mgba_note_bios_call(int number) {
    if (is_at(PROBING) && number != GBA_SWI_HALT)
        found_work();
}

void gf_mgba_note_absence(uint64_t cycles) {
    if (loop.depth == tap->depth)
        loop.step_began += cycles;
}

void gf_mgba_begin_halt(uint64_t time) {
    uint32_t pc = gf_mgba_next_instruction(tap->at.cpu);
    gf_mgba_end_turns();
    halt.depth = tap->depth;
    halt.in_bios = pc < GBA_BIOS_SIZE;
    emit(GF_EVENT_WAIT, gf_mgba_place(pc), time);
}

/* The BIOS halts again after each interrupt that it did not await, so there a wait lasts to the return. */
void gf_mgba_end_halt(bool left_bios, uint32_t to, uint64_t time) {
    if (tap->waiting && loop.stage != POLLING && halt.depth == tap->depth && (left_bios || !halt.in_bios))
        emit(GF_EVENT_WAKE, to, time);
}

void gf_mgba_start_waits(void) {
    loop.stage = NONE;
    tap->follows_loop = tap->waiting = false;
}
