#include "emulator/mgba/flow.h"

#include "emulator/mgba/console_time.h"
#include "emulator/mgba/crashes.h"
#include "emulator/mgba/interrupts.h"
#include "emulator/mgba/scheduler.h"
#include "emulator/mgba/stops.h"
#include "emulator/mgba/turns.h"
#include "emulator/mgba/waits.h"

/* As the CPU's `next_event`, makes the core call `process_events` right after this instruction. */
#define AFTER_THIS_INSTRUCTION INT32_MIN

static MgbaStream *const stream = &gf_mgba_stream;
static const MgbaHooks *const next = &gf_mgba_next[MGBA_FLOW];

/* A branch whose time is known only once its instruction is over. */
static struct {
    MgbaSite *site;
    int32_t next_event; /* the CPU's, to be put back */
} unfinished;

void gf_mgba_report_branch(MgbaSite *site, uint64_t time) {
    if (gf_mgba_turns.pending)
        gf_mgba_end_turns();
    if (gf_mgba_concerns_loop(site)) {
        bool waits = gf_mgba_follow_loop(site, time);
        if (waits)
            return;
    }
    if (site->kind == ARM_RETURN_FROM_INTERRUPT) {
        gf_mgba_leave_interrupt(site, time);
        return;
    }
    if (site->kind == ARM_RETURN_FROM_SWI) {
        site->event_from = gf_mgba_event_address(site->from);
        gf_mgba_end_bios_halt(site->event_from, time);
    }
    /* The event that fills a batch goes to the sink at once, and scheduler.c may need to take a return back.
     */
    if (stream->events->count == GF_EVENT_BATCH - 1)
        gf_events_flush(stream->events);
    gf_mgba_emit(GF_TRACE_FLOW, gf_mgba_site_event(site, time));
}

/* What fetching the branch cost, in the instruction set of the block that it ends. */
static inline uint32_t fetch_cycles(const MgbaCpu *cpu) {
    return 1 + cpu->sequential_waits[stream->block & ARM_THUMB_BIT];
}

static inline void begin_block(const MgbaCpu *cpu, uint32_t to) {
    stream->block = to | cpu->thumb;
    stream->stepped_block = 0;
}

/* Lets the core take the branch at `from`. */
static inline void hand_over(MgbaCpu *cpu, uint32_t to, uint32_t from) {
    if (stream->console.code != MGBA_OTHER_CODE)
        gf_mgba_take_timed_branch(cpu, to, from);
    else
        next->branch(cpu, to);
}

__attribute__((noinline)) static void take_any_branch(MgbaCpu *cpu, uint32_t to, MgbaSite *site) {
    if (stream->in_scheduler) {
        gf_mgba_take_interrupt();
        next->branch(cpu, to);
        return;
    }
    if (!gf_mgba_is_site_of(site, cpu, to))
        site = gf_mgba_find_site(cpu, to);
    bool repeats_block =
        to == gf_arm_address_of(stream->stepped_block ? stream->stepped_block : stream->block);
    if (site->notable)
        gf_mgba_notice_arrival(cpu, to);
    uint32_t clock = gf_mgba_clock(&gf_mgba), cycles = fetch_cycles(cpu);
    begin_block(cpu, to);
    hand_over(cpu, to, site->from);
    if (site->needs_steps)
        gf_mgba_step_through_block(cpu);
    cycles += gf_mgba_refill_cycles(cpu);
    if (site->simple)
        gf_mgba_follow_cartridge_code(to, clock + cycles);
    if (site->loops && repeats_block) {
        gf_mgba_begin_turns(site, clock, cycles);
    } else if (!site->simple) {
        /* What a load of the PC costs depends on memory and the prefetch buffer, so the core is asked. */
        unfinished.site = site;
        unfinished.next_event = cpu->next_event;
        cpu->next_event = AFTER_THIS_INSTRUCTION;
    } else if (site->kind != ARM_NO_BRANCH) {
        gf_mgba_report_branch(site, gf_mgba_time(clock + cycles));
    } else if (repeats_block && !gf_mgba_turns.pending) {
        /* The BIOS's tight loops are passed over as quickly as the game's, with no turn to report. */
        gf_mgba_expect_turns(to);
    }
}

/* Most branches are known, stay within one memory, and need only become an event. This way calls nothing
   before it hands over to the core, and takes the event's kind as data, which the host cannot mispredict. */
static void on_branch(MgbaCpu *cpu, uint32_t to) {
    uint32_t clock = gf_mgba.timing->master_cycles + (uint32_t)cpu->cycles;
    if (gf_mgba_is_another_turn(cpu, to)) {
        gf_mgba_turns.clock = clock;
        gf_mgba_turns.count++;
        begin_block(cpu, to);
        hand_over(cpu, to, gf_mgba_turns.jump.from);
        return;
    }
    MgbaSite *site = gf_mgba_likely_site(cpu, to);
    GfEvents *events = stream->events;
    int32_t past_end = (int32_t)(clock + fetch_cycles(cpu) + gf_mgba_refill_cycles(cpu) - stream->end_clock);
    bool is_plain = gf_mgba_is_site_of(site, cpu, to) && site->plain_until >= stream->frame &&
                    to != gf_arm_address_of(stream->block) && gf_mgba_loop_stage == MGBA_NO_LOOP &&
                    !gf_mgba_turns.pending;
    if (!is_plain || past_end >= 0 || events->count == GF_EVENT_BATCH - 1) {
        take_any_branch(cpu, to, site);
        return;
    }
    begin_block(cpu, to);
    stream->last_time = stream->end_time + (uint64_t)past_end;
    /* The slot is filled either way, and counts only if it is wanted. */
    GfEvent *event = &events->batch[events->count];
    events->count += stream->wants & GF_TRACE_FLOW;
    event->time = stream->last_time;
    event->kind = site->event;
    event->cpu = GF_MAIN_CPU;
    event->from = site->event_from;
    event->to = to;
    event->sp = cpu->registers[ARM_SP];
    event->cycles = 0;
    event->excess = stream->console.excess;
    hand_over(cpu, to, site->from);
}

__attribute__((noinline)) static void finish_branch(MgbaCpu *cpu) {
    cpu->next_event = unfinished.next_event;
    gf_mgba_follow_cartridge_code(unfinished.site->to, gf_mgba_clock(&gf_mgba));
    gf_mgba_report_branch(unfinished.site, gf_mgba_now());
    if (cpu->cycles >= cpu->next_event)
        next->process_events(cpu);
}

static void on_process_events(MgbaCpu *cpu) {
    if (cpu->next_event == AFTER_THIS_INSTRUCTION)
        finish_branch(cpu);
    else
        next->process_events(cpu);
}

void gf_mgba_trace_flow(void) {
    static const MgbaHooks hooks = {.branch = on_branch, .process_events = on_process_events};
    gf_mgba_subscribe(MGBA_FLOW, &hooks);
}
