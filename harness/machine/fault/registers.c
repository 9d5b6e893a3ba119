#include "machine/fault/registers.h"

#include "machine/breakpoints.h"
#include "machine/state.h"
#include "machine/timeline/seek.h"

enum { REGISTERS_IN_A_LINE = 8 };

typedef struct {
    GfCrash crash;
    bool has_crashed, is_found;
    GfRegisters registers;
} Search;

static void note_crash(void *user, const GfEvent *events, size_t count) {
    Search *search = user;
    const GfFault *fault = &search->crash.fault;
    for (const GfEvent *event = events; event < events + count; event++)
        if (event->kind == GF_EVENT_FAULT && event->fault->kind == fault->kind &&
            event->from == fault->instruction)
            search->has_crashed = true;
}

/* The instruction may run many times in the frame before it crashes, and again after that. */
static bool read_registers(GfMachine *copy, const GfHit *hit, void *user, GfError *error) {
    (void)hit;
    Search *search = user;
    if (search->is_found && (search->has_crashed || search->crash.fault.kind == GF_CRASH_FATAL_CALL))
        return true;
    search->is_found = copy->emulator->ops->registers(copy->emulator, &search->registers, error);
    return search->is_found;
}

static bool find_registers(GfMachine *copy, void *data, GfError *error) {
    Search *search = data;
    if (gf_timeline_seek(copy, search->crash.frame - 1, error) != GF_FRAMES_RAN)
        return false;
    GfBreakpoints at_crash = {.code = &search->crash.fault.instruction, .code_count = 1};
    if (!gf_machine_set_breakpoints(copy, &at_crash, read_registers, search, error))
        return false;
    if (!gf_machine_listen(copy, &(GfTraceRequest){.wants = GF_TRACE_LOAD}, note_crash, search, error))
        return false;
    /* The frame ends in the crash. */
    gf_timeline_seek(copy, search->crash.frame, &(GfError){0});
    return true;
}

void gf_append_crash_registers(GfMachine *machine, const GfCrash *crash, GfError *error) {
    Search search = {.crash = *crash};
    /* A hang has no one instruction. */
    if (crash->fault.cpu != GF_MAIN_CPU || crash->fault.kind == GF_CRASH_HANG || crash->frame < 1)
        return;
    if (!gf_machine_second_run_in_place(machine, find_registers, &search, sizeof search, &(GfError){0}))
        return;
    if (!search.is_found)
        return;
    const GfCpu *cpu = gf_main_cpu(machine->rom->console);
    int digits = cpu->is_banked ? GF_BANK_SHIFT / 4 : 8;
    gf_error_append(error, "\n  registers, before the instruction at 0x%X:", search.crash.fault.instruction);
    for (int i = 0; cpu->registers[i]; i++)
        gf_error_append(error, "%s%s=%0*X", i % REGISTERS_IN_A_LINE ? " " : "\n    ", cpu->registers[i],
                        digits, search.registers.values[i]);
}
