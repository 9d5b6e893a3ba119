#include "machine/events.h"

#include "base/watchdog.h"
#include "machine/fault/crash_rules.h"
#include "machine/fault/hazards.h"
#include "profile/ticks/waits.h"

const char *const *gf_log(const GfMachine *machine, size_t *count) {
    return gf_log_lines(&machine->log, count);
}

static bool holds(const uint32_t *addresses, uint32_t address) {
    for (ptrdiff_t i = 0; i < arrlen(addresses); i++)
        if (addresses[i] == address)
            return true;
    return false;
}

static void take_arrival(GfMachine *machine, uint32_t address) {
    if (holds(machine->awaited, address))
        machine->arrived = true;
    else if (gf_journal_forbids_call(&machine->journal, machine->frame, address))
        gf_machine_note_crash(machine, &(GfFault){.kind = GF_CRASH_FATAL_CALL, .instruction = address});
}

static void take_fault(GfMachine *machine, const GfFault *fault) {
    if (gf_is_hazard(fault->kind))
        gf_machine_note_hazard(machine, fault);
    else
        gf_machine_note_crash(machine, fault);
}

static void take_notice(GfMachine *machine, const GfEvent *event) {
    switch (event->kind) {
    case GF_EVENT_LOG:
        gf_log_add(&machine->log, event->text);
        break;
    case GF_EVENT_ARRIVAL:
        take_arrival(machine, event->to);
        break;
    case GF_EVENT_FAULT:
        take_fault(machine, event->fault);
        break;
    default:
        g_assert_not_reached();
    }
}

void gf_machine_date_faults(GfMachine *machine) {
    if (machine->crashed)
        machine->crash.frame = machine->frame;
    gf_machine_date_hazards(machine);
}

static bool is_for(const GfMachine *machine, const GfListener *listener, const GfEvent *batch) {
    if (machine->phase == GF_IN_CALL && !(listener->wants & GF_LISTEN_IN_CALLS))
        return false;
    bool is_z80s = batch->cpu != GF_MAIN_CPU && !gf_event_is_notice(batch->kind);
    return is_z80s == ((listener->wants & GF_TRACE_Z80) != 0);
}

void gf_machine_take_events(void *user, const GfEvent *events, size_t count) {
    GfMachine *machine = user;
    for (size_t i = 0; i < count; i++)
        if (gf_event_is_notice(events[i].kind))
            take_notice(machine, &events[i]);
    for (ptrdiff_t i = 0; i < arrlen(machine->listeners); i++)
        if (is_for(machine, &machine->listeners[i], events))
            machine->listeners[i].sink(machine->listeners[i].user, events, count);
    gf_watchdog_feed();
    if (machine->beat)
        machine->beat(machine->beat_user);
}

bool gf_machine_is_inner_jump(void *user, uint32_t from, uint32_t to) {
    const GfMachine *machine = user;
    const GfSymbol *function = gf_symbols_function_at(machine->symbols, from);
    if (!function || to <= function->address || to - function->address >= function->size)
        return false;
    /* Only its jumps tell whether a function has run through its wait, which starts a tick. */
    return !gf_function_waits(machine->symbols, function);
}

static void append(uint32_t **list, const uint32_t *addresses, size_t count) {
    for (size_t i = 0; i < count; i++)
        arrput(*list, addresses[i]);
}

bool gf_machine_needs_tap(const GfMachine *machine, GfAbility ability, GfError *error) {
    if (!gf_machine_is_on(machine, error))
        return false;
    if (gf_emulator_offers(machine->emulator, ability))
        return true;
    gf_emulator_can(machine->emulator, ability, error);
    const GfConsole *console = machine->rom->console;
    if (console != &gf_console_other)
        gf_error_append(error, "; use the emulator %s", console->default_emulator);
    return false;
}

bool gf_machine_can(const GfMachine *machine, GfAbility ability, GfError *why_not) {
    if (!gf_machine_needs_tap(machine, ability, why_not))
        return false;
    return gf_emulator_can(machine->emulator, ability, why_not);
}

bool gf_machine_arm_watches(GfMachine *machine, GfError *error) {
    if (!gf_machine_needs_tap(machine, GF_CAN_WATCH, error))
        return false;
    uint32_t *addresses = NULL;
    append(&addresses, machine->awaited, arrlenu(machine->awaited));
    const GfCrashRule *rules = machine->journal.rules;
    for (ptrdiff_t i = 0; i < arrlen(rules); i++)
        if (rules[i].kind == GF_RULE_FORBID_CALL && !holds(addresses, rules[i].subject))
            arrput(addresses, rules[i].subject);
    bool armed = machine->emulator->ops->watch(machine->emulator, addresses, arrlenu(addresses), error);
    arrfree(addresses);
    return armed;
}

bool gf_machine_arm_trace(GfMachine *machine, GfError *error) {
    if (!gf_machine_needs_tap(machine, GF_CAN_TRACE, error))
        return false;
    GfEmulator *emulator = machine->emulator;
    /* A tap may keep to named functions only if everyone who wants that kind of event has named some. */
    unsigned wants = 0;
    uint32_t *functions = NULL, *idle = NULL;
    bool all_flow = false, all_waits = false, all_jumps = false;
    for (ptrdiff_t i = 0; i < arrlen(machine->listeners); i++) {
        const GfListener *listener = &machine->listeners[i];
        wants |= listener->wants | (listener->idle ? GF_TRACE_FLOW : 0);
        all_flow |= listener->wants & GF_TRACE_FLOW && !listener->functions;
        all_jumps |= listener->wants & GF_TRACE_FLOW && !(listener->wants & GF_TRACE_NO_INNER_JUMPS);
        all_waits |= listener->wants & GF_TRACE_LOAD && !listener->idle;
        append(&functions, listener->functions, arrlenu(listener->functions));
        append(&functions, listener->idle, arrlenu(listener->idle));
        append(&idle, listener->idle, arrlenu(listener->idle));
    }
    wants &= ~(unsigned)GF_LISTEN_IN_CALLS;
    if (all_jumps)
        wants &= ~GF_TRACE_NO_INNER_JUMPS;
    GfTraceRequest request = {wants, functions, all_flow ? 0 : arrlenu(functions), idle,
                              all_waits ? 0 : arrlenu(idle)};
    bool armed = emulator->ops->trace(emulator, &request, error);
    arrfree(functions);
    arrfree(idle);
    return armed;
}

static void remove_listener(GfMachine *machine, ptrdiff_t index) {
    arrfree(machine->listeners[index].functions);
    arrfree(machine->listeners[index].idle);
    arrdel(machine->listeners, index);
}

bool gf_machine_listen(GfMachine *machine, const GfTraceRequest *request, GfEventSink sink, void *user,
                       GfError *error) {
    GfListener listener = {.sink = sink, .user = user, .wants = request->wants};
    append(&listener.functions, request->functions, request->function_count);
    append(&listener.idle, request->idle, request->idle_count);
    arrput(machine->listeners, listener);
    if (gf_machine_arm_trace(machine, error))
        return true;
    gf_machine_unlisten(machine, sink, user);
    return false;
}

void gf_machine_unlisten(GfMachine *machine, GfEventSink sink, void *user) {
    for (ptrdiff_t i = 0; i < arrlen(machine->listeners); i++) {
        if (machine->listeners[i].sink == sink && machine->listeners[i].user == user) {
            remove_listener(machine, i);
            gf_machine_arm_trace(machine, &(GfError){0});
            return;
        }
    }
}

void gf_machine_drop_listeners(GfMachine *machine) {
    while (arrlen(machine->listeners))
        remove_listener(machine, 0);
    arrfree(machine->listeners);
}

double gf_machine_hear(GfMachine *machine, GfSoundSink sink, void *user) {
    machine->sound_sink = sink;
    machine->sound_user = user;
    GfEmulator *emulator = machine->emulator;
    if (!emulator || !gf_emulator_offers(emulator, GF_CAN_HEAR))
        return 0;
    return emulator->ops->hear(emulator, sink, user);
}
