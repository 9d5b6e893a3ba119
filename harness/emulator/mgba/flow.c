/* Branches as jumps, calls and returns. This is the hot path of a profiled run. */
#include "emulator/mgba/sites.h"

enum { FOR_FLOW_OR_LOAD = GF_TRACE_FLOW | GF_TRACE_LOAD };

static MgbaTap *const tap = &gf_mgba_tap;
static uint64_t interrupted_at[MGBA_NESTING];

static struct {
    MgbaSite *site;
    int32_t next_event;
} unfinished;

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

static void expect_turns(uint32_t to) {
    tap->turning.to = to;
    tap->turning.next_opcode = tap->at.cpu->prefetch[0];
    tap->turning.second_opcode = tap->at.cpu->prefetch[1];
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
    expect_turns(gf_mgba_is_probing() ? MGBA_NO_LOOP : site->to);
}

static inline uint32_t fetch_cycles(const MgbaCpu *cpu) {
    return 1 + cpu->sequential_waits[tap->block & 1];
}

__attribute__((noinline)) static void take_any_branch(MgbaCpu *cpu, uint32_t to, MgbaSite *site) {
    if (tap->in_scheduler) {
        gf_mgba_take_interrupt(cpu);
        tap->branch(cpu, to);
        return;
    }
    if (!gf_mgba_is_site_of(site, cpu, to))
        site = gf_mgba_find_site(cpu, to);
    uint32_t block = tap->block & ~1U;
    if (site->notable)
        gf_mgba_notice_arrival(cpu, to);
    uint32_t clock = gf_mgba_clock(&tap->at), cycles = fetch_cycles(cpu);
    tap->block = to | cpu->thumb;
    tap->branch(cpu, to);
    cycles += gf_mgba_refill_cycles(cpu);
    if (site->loops && to == block) {
        begin_turns(site, clock, cycles);
    } else if (!site->simple) {
        /* What a load of the PC costs depends on memory and the prefetch buffer, so the core is asked. */
        unfinished.site = site;
        unfinished.next_event = cpu->next_event;
        cpu->next_event = MGBA_AT_ONCE;
    } else if (site->kind != ARM_NO_BRANCH) {
        report(site, gf_mgba_time(clock + cycles));
    } else if (to == block && !tap->turning.pending) {
        /* The BIOS's loops take the short way too, with no turn to report. */
        expect_turns(to);
    }
}

static inline bool is_another_turn(const MgbaCpu *cpu, uint32_t to) {
    /* The core has just stored the two words apart, and one load of both would stall the host. */
    return to == tap->turning.to &&
           !((cpu->prefetch[0] ^ tap->turning.next_opcode) | (cpu->prefetch[1] ^ tap->turning.second_opcode));
}

/* Most branches are known, stay within one memory, and need only become an event. This way calls nothing
   before it hands over to the core, and takes the event's kind as data, which the host cannot mispredict. */
static void on_branch(MgbaCpu *cpu, uint32_t to) {
    uint32_t clock = tap->at.timing->master_cycles + (uint32_t)cpu->cycles;
    if (is_another_turn(cpu, to)) {
        tap->turning.clock = clock;
        tap->block = to | cpu->thumb;
        tap->branch(cpu, to);
        return;
    }
    MgbaSite *site = gf_mgba_likely_site(cpu, to);
    GfEvents *events = tap->events;
    int32_t lateness = (int32_t)(clock + fetch_cycles(cpu) + gf_mgba_refill_cycles(cpu) - tap->blank_clock);
    if (!gf_mgba_is_site_of(site, cpu, to) || site->plain_until < tap->frame || to == (tap->block & ~1U) ||
        tap->follows_loop || tap->turning.pending || lateness >= 0 || events->count == GF_EVENT_BATCH - 1) {
        take_any_branch(cpu, to, site);
        return;
    }
    tap->block = to | cpu->thumb;
    GfEvent *event = &events->batch[events->count];
    events->count += tap->wants & GF_TRACE_FLOW;
    event->time = tap->last = tap->blank + (uint64_t)lateness;
    event->kind = site->event;
    event->from = site->event_from;
    event->to = to;
    event->sp = cpu->registers[ARM_SP];
    tap->branch(cpu, to);
}

bool gf_mgba_finish_branch(MgbaCpu *cpu) {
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
    gf_mgba_set_kind(&call, ARM_CALL);
    report(&call, gf_mgba_now() + fetch);

    cpu->branch = tap->branch;
    handler(cpu, argument);
    cpu->branch = on_branch;
    uint32_t to = gf_mgba_next_instruction(cpu);
    tap->block = to | cpu->thumb;
    /* The core does some calls at once, without running its BIOS. */
    if (to != GBA_VECTOR_SWI) {
        MgbaSite back = {.from = entry, .to = to};
        gf_mgba_set_kind(&back, ARM_RETURN);
        report(&back, gf_mgba_now() + fetch);
    }
}

void gf_mgba_hook_flow(void) {
    tap->at.cpu->branch = on_branch;
}
