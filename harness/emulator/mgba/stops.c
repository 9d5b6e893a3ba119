#include "emulator/mgba/stops.h"

#include "base/memory.h"
#include "emulator/mgba/alarm.h"
#include "emulator/mgba/breakpoints.h"
#include "emulator/mgba/look_alikes.h"
#include "emulator/mgba/stream.h"

static GfTapBreakpoints *const breakpoints = &gf_mgba_breakpoints.set;
static MgbaStream *const stream = &gf_mgba_stream;
static const MgbaHooks *const next = &gf_mgba_next[MGBA_STOPS];

static GfStop *stop; /* NULL unless this file is subscribed */

static struct {
    uint32_t start_clock;
    uint32_t number; /* the core's count of frames, which goes up as this one ends */
} frame;

static bool in_scheduler;
uint64_t gf_mgba_hook_calls;

static uint32_t cycle_in_frame(void) {
    return gf_mgba_clock(&gf_mgba) - frame.start_clock;
}

static uint32_t cycles_to_stop(void) {
    return gf_stop_is_set(stop) ? stop->cycle - GF_MIN(cycle_in_frame(), stop->cycle) : UINT32_MAX;
}

int32_t gf_mgba_next_stop(const MgbaCpu *cpu) {
    return stop ? (int32_t)GF_MIN(cpu->cycles + (int64_t)cycles_to_stop(), INT32_MAX) : INT32_MAX;
}

/* Sees that the core comes back before the next hook is due: a stop's, or a breakpoint's that is at least
   `cycles` away. */
static void set_alarm(MgbaCpu *cpu, uint32_t cycles) {
    cycles = GF_MIN(cycles, cycles_to_stop());
    if (arrlen(breakpoints->pending))
        cycles = 0;
    gf_mgba_set_alarm(cpu, GF_MAX(cycles, 1));
}

void gf_mgba_step_through_block(MgbaCpu *cpu) {
    stream->stepped_block = stream->block;
    /* The alarm that this replaces may be a breakpoint's. */
    set_alarm(cpu, arrlen(breakpoints->code) ? 0 : gf_mgba_instructions_to_look_alike(stream->block));
}

/* Leaves behind the branches that have not been taken. Gives the fewest cycles to the next step, since an
   instruction takes at least one. */
static uint32_t take_step(const MgbaCpu *cpu) {
    stream->block = gf_mgba_next_instruction(cpu) | cpu->thumb;
    return gf_mgba_instructions_to_look_alike(stream->block);
}

/* A hook may ask for a backtrace, so the sink gets the events before it first. */
static void prepare_hook(void) {
    gf_mgba_hook_calls++;
    gf_events_flush(stream->events);
}

static void call_hooks(const MgbaCpu *cpu) {
    uint32_t pc = gf_mgba_next_instruction(cpu), cycle = cycle_in_frame();
    if (gf_stop_is_set(stop) && cycle >= stop->cycle) {
        prepare_hook();
        gf_stop_reach(stop, cycle);
    }
    if (gf_breakpoints_has_code(breakpoints, pc) && gf_mgba_next_instruction(cpu) == pc) {
        prepare_hook();
        gf_breakpoints_reach(breakpoints, pc, cycle);
    }
}

/* Between instructions. */
static void prepare_instruction(MgbaCpu *cpu) {
    /* A CPU that is halted or held by DMA has its cycles moved on to the next event. */
    bool will_run = cpu->cycles < cpu->next_event && gf_mgba.video->frames == frame.number;
    if (!will_run)
        return;
    call_hooks(cpu);
    uint32_t step_cycles = stream->stepped_block ? take_step(cpu) : UINT32_MAX;
    uint32_t following = gf_mgba_next_instruction(cpu) + gf_mgba_instruction_size(cpu);
    uint32_t cycles =
        gf_mgba_is_near_breakpoint(following) ? gf_mgba_cycles_to_breakpoint(cpu, following) : UINT32_MAX;
    if (cycles != UINT32_MAX)
        set_alarm(cpu, GF_MIN(cycles + 1, step_cycles));
    else if (gf_stop_is_set(stop) || step_cycles != UINT32_MAX)
        set_alarm(cpu, step_cycles);
}

static void report_accesses(void) {
    prepare_hook();
    gf_breakpoints_report(breakpoints, cycle_in_frame());
}

void gf_mgba_report_accesses(bool is_by_instruction) {
    if (!stop || !arrlen(breakpoints->pending))
        return;
    if (!is_by_instruction)
        report_accesses();
    /* The hook may have asked for more. */
    if (!in_scheduler && !gf_mgba.timing->performing_dma)
        set_alarm(gf_mgba.cpu, 0);
}

static void on_process_events(MgbaCpu *cpu) {
    gf_mgba_cancel_alarm(cpu);
    if (arrlen(breakpoints->pending))
        report_accesses();
    if (cpu->cycles >= cpu->next_event) {
        in_scheduler = true;
        next->process_events(cpu);
        in_scheduler = false;
    }
    prepare_instruction(cpu);
}

__attribute__((noinline)) static void branch_near_breakpoint(MgbaCpu *cpu, uint32_t to) {
    next->branch(cpu, to);
    if (in_scheduler)
        return;
    uint32_t cycles = gf_mgba_cycles_to_breakpoint(cpu, to & -gf_mgba_instruction_size(cpu));
    if (cycles != UINT32_MAX)
        set_alarm(cpu, gf_mgba_refill_cycles(cpu) + cycles);
}

static void on_branch(MgbaCpu *cpu, uint32_t to) {
    if (gf_mgba_is_near_breakpoint(to))
        branch_near_breakpoint(cpu, to);
    else
        next->branch(cpu, to);
}

/* A breakpoint at a BIOS call's address in traces is hit at each SWI of that number, with the registers as
   they were before it. False if the hook has sent the CPU elsewhere. */
static bool reach_bios_call(MgbaCpu *cpu, uint32_t address) {
    uint32_t swi = gf_mgba_this_instruction(cpu);
    cpu->registers[ARM_PC] -= gf_mgba_instruction_size(cpu);
    prepare_hook();
    gf_breakpoints_reach(breakpoints, address, cycle_in_frame());
    set_alarm(cpu, 0);
    if (gf_mgba_next_instruction(cpu) != swi)
        return false;
    cpu->registers[ARM_PC] += gf_mgba_instruction_size(cpu);
    return true;
}

static void on_swi(MgbaCpu *cpu, int immediate) {
    uint32_t address = gf_gba_bios_call(gf_gba_swi_number(immediate, cpu->thumb));
    bool goes_on = true;
    if (cpu->code != gf_mgba.bios && gf_breakpoints_has_code(breakpoints, address))
        goes_on = reach_bios_call(cpu, address);
    if (goes_on)
        next->swi(cpu, immediate);
}

void gf_mgba_stops_follow_breakpoints(void) {
    static const MgbaHooks without_code = {.process_events = on_process_events};
    static const MgbaHooks with_code = {
        .process_events = on_process_events, .branch = on_branch, .swi = on_swi};
    if (stop)
        gf_mgba_subscribe(MGBA_STOPS, arrlen(breakpoints->code) ? &with_code : &without_code);
}

void gf_mgba_stops_begin(GfStop *first_stop, uint32_t start_clock) {
    bool has_breakpoints =
        arrlen(breakpoints->code) || arrlen(breakpoints->stores) || arrlen(breakpoints->loads);
    if (!gf_stop_is_set(first_stop) && !has_breakpoints && !(stream->wants & GF_TRACE_EVERY_BRANCH))
        return;
    stop = first_stop;
    frame.start_clock = start_clock;
    frame.number = gf_mgba.video->frames;
    gf_mgba_stops_follow_breakpoints();
    prepare_instruction(gf_mgba.cpu);
}

void gf_mgba_stops_end(void) {
    stop = NULL;
    in_scheduler = false;
    gf_mgba_cancel_alarm(gf_mgba.cpu);
    gf_mgba_unsubscribe(MGBA_STOPS);
}
