/* Branches as jumps, calls and returns. This is the hot path of a profiled run. */
#include <string.h>

#include "base/memory.h"
#include "emulator/mgba/tap.h"

enum { SITE_BITS = 13, LONGEST_BLOCK = 1 << 16, FOR_FLOW_OR_LOAD = GF_TRACE_FLOW | GF_TRACE_LOAD };

/* Makes the core leave its loop of instructions, and so call the scheduler's hook, after this one. */
#define AT_ONCE INT32_MIN

static MgbaTap *const tap = &gf_mgba_tap;
static MgbaSite sites[1 << SITE_BITS];
static uint64_t interrupted_at[MGBA_NESTING];

static struct {
    MgbaSite *site;
    int32_t next_event;
} unfinished;

void gf_mgba_forget_sites(void) {
    if (tap->wants)
        memset(sites, UINT8_MAX, sizeof sites);
}

/* The first branch of the block that can go to `to` and is followed by what the CPU has prefetched. */
static ArmBranch find_branch(const MgbaCpu *cpu, uint32_t to, uint32_t *from) {
    ArmCode code = {cpu->code, cpu->code_mask | 3};
    bool thumb = tap->block & 1;
    uint32_t size = thumb ? 2 : 4, start = tap->block & ~1U;
    for (*from = start; *from - start < GF_MIN(LONGEST_BLOCK, code.mask); *from += size) {
        if (gf_arm_opcode(code, *from + size, thumb) != cpu->prefetch[0] ||
            gf_arm_opcode(code, *from + 2 * size, thumb) != cpu->prefetch[1])
            continue;
        ArmBranch branch = gf_arm_branch(code, *from, thumb);
        if (branch.kind != ARM_NO_BRANCH && (!branch.direct || branch.target == to))
            return branch;
    }
    /* The code has rewritten itself. */
    *from = start;
    return (ArmBranch){.kind = ARM_JUMP};
}

static void set_kind(MgbaSite *site, ArmBranchKind kind) {
    site->kind = kind;
    site->event = kind == ARM_JUMP ? GF_EVENT_JUMP : kind == ARM_CALL ? GF_EVENT_CALL : GF_EVENT_RETURN;
    site->event_from = site->from + (kind != ARM_CALL ? 0 : site->block & 1 ? 2 : 4);
}

static void decode_site(MgbaSite *site, const MgbaCpu *cpu, uint32_t to) {
    *site = (MgbaSite){.block = tap->block, .to = to, .next_opcode = cpu->prefetch[0]};
    ArmBranch branch = find_branch(cpu, to, &site->from);
    bool within_bios = site->from < GBA_BIOS_SIZE && to < GBA_BIOS_SIZE;
    set_kind(site, within_bios && branch.kind != ARM_RETURN_FROM_INTERRUPT ? ARM_NO_BRANCH : branch.kind);
    site->simple = branch.simple || site->kind == ARM_NO_BRANCH;
    site->loops = site->kind == ARM_JUMP && branch.direct && to <= site->from;
    site->tight = site->loops && to == (tap->block & ~1U);
    site->notable = gf_events_maybe_watched(tap->events, to);
    if (branch.simple && !site->loops && !site->notable &&
        (site->kind == ARM_JUMP || site->kind == ARM_CALL || site->kind == ARM_RETURN))
        site->plain_until = UINT32_MAX;
}

void gf_mgba_end_turns(void) {
    tap->turning.to = MGBA_NO_LOOP;
    if (!tap->turning.pending)
        return;
    tap->turning.pending = false;
    tap->turning.jump.time = gf_mgba_time(tap->turning.clock + tap->turning.branch_cycles);
    if (!tap->waiting || !gf_mgba_loop_turned(tap->turning.jump.time))
        gf_mgba_emit(GF_TRACE_FLOW, tap->turning.jump);
}

static GfEvent event_of(const MgbaSite *site, uint64_t time) {
    return (GfEvent){.time = time,
                     .kind = site->event,
                     .from = site->event_from,
                     .to = site->to,
                     .sp = tap->at.cpu->registers[ARM_SP]};
}

void gf_mgba_enter_interrupt(uint32_t resume_at, uint32_t sp, uint32_t vector, uint64_t time) {
    gf_mgba_catch_up(resume_at, time);
    gf_mgba_emit(FOR_FLOW_OR_LOAD, (GfEvent){.time = time,
                                             .kind = GF_EVENT_INTERRUPT,
                                             .from = gf_mgba_place(resume_at),
                                             .to = vector,
                                             .sp = sp});
    interrupted_at[tap->depth++ % MGBA_NESTING] = time;
    tap->block = vector;
}

static void leave_interrupt(const MgbaSite *site, uint64_t time) {
    if (tap->depth > 0)
        gf_mgba_note_absence(time - interrupted_at[--tap->depth % MGBA_NESTING]);
    GfEvent event = event_of(site, time);
    event.kind = GF_EVENT_RESUME;
    event.to = gf_mgba_place(event.to);
    gf_mgba_emit(FOR_FLOW_OR_LOAD, event);
    gf_mgba_end_halt(false, event.to, time);
}

static void report(MgbaSite *site, uint64_t time) {
    if (tap->turning.pending)
        gf_mgba_end_turns();
    if ((tap->follows_loop || gf_mgba_may_wait(site)) && gf_mgba_follow_loop(site, time))
        return;
    if (site->kind == ARM_RETURN_FROM_INTERRUPT) {
        leave_interrupt(site, time);
        return;
    }
    if (site->kind == ARM_RETURN_FROM_SWI) {
        site->event_from = gf_mgba_place(site->from);
        gf_mgba_end_halt(true, site->event_from, time);
    }
    gf_mgba_emit(GF_TRACE_FLOW, event_of(site, time));
}

static uint64_t prefetched(const MgbaCpu *cpu) {
    uint64_t opcodes;
    memcpy(&opcodes, cpu->prefetch, sizeof opcodes);
    return opcodes;
}

/* The turn is kept back, and once it is known whether the loop waits, later ones take the short way. */
static void begin_turns(MgbaSite *site, uint32_t clock, uint32_t branch_cycles) {
    uint64_t time = gf_mgba_time(clock + branch_cycles);
    if (tap->turning.pending && tap->turning.jump.from != site->from)
        gf_mgba_end_turns();
    if (tap->follows_loop || gf_mgba_may_wait(site))
        gf_mgba_follow_loop(site, time);
    tap->turning.pending = true;
    tap->turning.jump = event_of(site, time);
    tap->turning.clock = clock;
    tap->turning.branch_cycles = branch_cycles;
    tap->turning.next_opcodes = prefetched(tap->at.cpu);
    tap->turning.to = gf_mgba_is_probing() ? MGBA_NO_LOOP : site->to;
}

/* Lets the core take the branch, and gives what its instruction costs if it is a simple one. */
static inline uint32_t pass_on(MgbaCpu *cpu, uint32_t to) {
    uint32_t fetch = 1 + cpu->sequential_waits[tap->block & 1];
    tap->block = to | cpu->thumb;
    tap->branch(cpu, to);
    return fetch + gf_mgba_refill_cycles(cpu);
}

static inline bool is_site_of(const MgbaSite *site, const MgbaCpu *cpu, uint32_t to) {
    return site->block == tap->block && site->to == to && site->next_opcode == cpu->prefetch[0];
}

__attribute__((noinline)) static void take_any_branch(MgbaCpu *cpu, uint32_t to, MgbaSite *site) {
    if (tap->in_scheduler) {
        gf_mgba_take_interrupt(cpu);
        tap->branch(cpu, to);
        return;
    }
    if (!is_site_of(site, cpu, to))
        decode_site(site, cpu, to);
    if (site->notable)
        gf_mgba_notice_arrival(cpu, to);
    uint32_t clock = gf_mgba_clock(&tap->at), cycles = pass_on(cpu, to);
    if (site->tight) {
        begin_turns(site, clock, cycles);
    } else if (!site->simple) {
        /* What a load of the PC costs depends on the memory and on the prefetch buffer, so the core is asked.
         */
        unfinished.site = site;
        unfinished.next_event = cpu->next_event;
        cpu->next_event = AT_ONCE;
    } else if (site->kind != ARM_NO_BRANCH) {
        report(site, gf_mgba_time(clock + cycles));
    }
}

/* Most branches are known, and need only become an event. Its kind is data here, which spares the host a
   branch that it could not predict. */
__attribute__((noinline)) static void take_plain_branch(MgbaCpu *cpu, uint32_t to, const MgbaSite *site) {
    uint32_t cycles = pass_on(cpu, to);
    gf_mgba_emit(GF_TRACE_FLOW, event_of(site, gf_mgba_now() + cycles));
}

static void on_branch(MgbaCpu *cpu, uint32_t to) {
    if (to == tap->turning.to && prefetched(cpu) == tap->turning.next_opcodes) {
        tap->turning.clock = tap->at.timing->master_cycles + (uint32_t)cpu->cycles;
        tap->branch(cpu, to);
        return;
    }
    MgbaSite *site = &sites[(tap->block * 0x9E3779B1U + to * 0x85EBCA77U) >> (32 - SITE_BITS)];
    if (is_site_of(site, cpu, to) && site->plain_until >= tap->frame &&
        !(tap->follows_loop | tap->turning.pending))
        take_plain_branch(cpu, to, site);
    else
        take_any_branch(cpu, to, site);
}

bool gf_mgba_finish_branch(MgbaCpu *cpu) {
    if (cpu->next_event != AT_ONCE)
        return true;
    cpu->next_event = unfinished.next_event;
    report(unfinished.site, gf_mgba_now());
    return cpu->cycles >= cpu->next_event;
}

void gf_mgba_trace_swi(MgbaCpu *cpu, int number, void (*handler)(MgbaCpu *, int), int argument) {
    uint32_t entry = gf_gba_bios_call(number), fetch = 1 + cpu->sequential_waits[cpu->thumb];
    tap->bios_calls[tap->depth % MGBA_NESTING] = entry;
    gf_mgba_note_bios_call(number);
    uint32_t from = gf_mgba_next_instruction(cpu) - gf_mgba_instruction_size(cpu);
    MgbaSite call = {.block = tap->block, .from = from, .to = entry};
    set_kind(&call, ARM_CALL);
    report(&call, gf_mgba_now() + fetch);

    cpu->branch = tap->branch;
    handler(cpu, argument);
    cpu->branch = on_branch;
    uint32_t to = gf_mgba_next_instruction(cpu);
    tap->block = to | cpu->thumb;
    /* The core does some calls at once, without running its BIOS. */
    if (to != GBA_VECTOR_SWI) {
        MgbaSite back = {.from = entry, .to = to};
        set_kind(&back, ARM_RETURN);
        report(&back, gf_mgba_now() + fetch);
    }
}

void gf_mgba_hook_flow(void) {
    tap->at.cpu->branch = on_branch;
}
