#include "machine/timeline/calls.h"

#include "base/pack.h"
#include "base/watchdog.h"
#include "machine/breakpoints.h"
#include "machine/events.h"
#include "machine/fault/hazards.h"
#include "machine/timeline/stops.h"

static GfEvent event_at(const GfMachine *machine, GfEventKind kind, const GfRegisters *registers) {
    const GfCpu *cpu = gf_main_cpu(machine->rom->console);
    return (GfEvent){.kind = kind,
                     .to = gf_code_address(cpu, registers),
                     .sp = registers->values[cpu->sp] & cpu->address_mask};
}

/* Listeners see it as an interrupt, which is how the game's own code would see it. */
static bool run_as_interrupt(GfMachine *machine, const GfCall *call, GfError *error) {
    GfEmulator *emulator = machine->emulator;
    GfRegisters game;
    if (!emulator->ops->registers(emulator, &game, error))
        return false;
    GfEvent resume = event_at(machine, GF_EVENT_RESUME, &game);
    GfEvent interrupt = event_at(machine, GF_EVENT_INTERRUPT, &call->registers);
    interrupt.from = resume.to;
    interrupt.sp = resume.sp;
    gf_machine_take_events(machine, &interrupt, 1);
    gf_watchdog_start();
    bool ran = emulator->ops->call(emulator, call, &machine->call_end.result, error);
    gf_watchdog_stop();
    resume.from = event_at(machine, GF_EVENT_RESUME, &machine->call_end.result.registers).to;
    gf_machine_take_events(machine, &resume, 1);
    return ran;
}

static void take_over_fault(GfMachine *machine) {
    GfCallEnd *end = &machine->call_end;
    uint32_t pc = gf_code_address(gf_main_cpu(machine->rom->console), &end->result.registers);
    end->has_fault = machine->crashed || end->result.end == GF_CALL_ENDLESS;
    end->fault =
        machine->crashed ? machine->crash.fault : (GfFault){.kind = GF_CRASH_HANG, .instruction = pc};
    machine->crashed = false;
}

static bool run_slice(GfMachine *machine, const GfCall *call, GfError *error) {
    if (!gf_timeline_begin_slice(machine, GF_IN_CALL, error))
        return false;
    GfHangWatch hangs = machine->hangs;
    bool ran = run_as_interrupt(machine, call, error);
    gf_timeline_end_slice(machine);
    machine->hangs = hangs;
    take_over_fault(machine);
    gf_machine_date_hazards(machine);
    return ran;
}

bool gf_timeline_play_call(GfMachine *machine, GfError *error) {
    GfJournal *journal = &machine->journal;
    const GfAction action = journal->actions[journal->actions_done++];
    size_t size;
    const GfCall *call = g_bytes_get_data(action.data, &size);
    size -= sizeof *call;
    /* The game may read what lies below its stack pointer, by mistake, and must find the same there. */
    GF_AUTO uint8_t *before = gf_alloc(size + 1, 1);
    GfEmulator *emulator = machine->emulator;
    if (size > 0 && !emulator->ops->read(emulator, action.address, before, size, error))
        return false;
    if (size > 0 && !emulator->ops->write(emulator, action.address, (const uint8_t *)(call + 1), size, error))
        return false;
    if (!run_slice(machine, call, error))
        return false;
    if (size > 0 && !emulator->ops->write(emulator, action.address, before, size, error))
        return false;
    return gf_machine_check_break_hooks(machine, error);
}

bool gf_timeline_call(GfMachine *machine, const GfCall *call, uint32_t stack_address, const GByteArray *stack,
                      GfError *error) {
    GByteArray *data = g_byte_array_new();
    GF_PACK(data, *call);
    gf_pack(data, stack->data, stack->len);
    gf_journal_add_action(&machine->journal, (GfAction){.frame = machine->frame,
                                                        .kind = GF_ACTION_CALL,
                                                        .address = stack_address,
                                                        .data = g_byte_array_free_to_bytes(data)});
    machine->journal.actions_done--;
    return gf_timeline_play_call(machine, error);
}
