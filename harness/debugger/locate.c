#include "debugger/locate.h"

#include "machine/breakpoints.h"

typedef struct {
    GfFault fault;
    bool has_run, has_happened;
    GfMoment first_run, latest_run; /* of the instruction, until the fault */
} Locator;

/* Taps send their events before they call a hook, so a fault comes before the instruction's next run. */
static void on_events(void *user, const GfEvent *events, size_t count) {
    Locator *locator = user;
    for (const GfEvent *event = events; event < events + count; event++)
        if (event->kind == GF_EVENT_FAULT && event->fault->kind == locator->fault.kind)
            locator->has_happened |= event->fault->instruction == locator->fault.instruction;
}

static bool on_instruction(GfMachine *machine, const GfHit *hit, void *user, GfError *error) {
    (void)hit, (void)error;
    Locator *locator = user;
    /* A tap may report a fault as the CPU comes to the instruction, and so before its first run. */
    if (locator->has_happened && locator->has_run) {
        gf_machine_clear_breakpoints(machine, on_instruction, locator);
        return true;
    }
    locator->latest_run = gf_machine_now(machine);
    if (!locator->has_run)
        locator->first_run = locator->latest_run;
    locator->has_run = true;
    return true;
}

static bool play_until_fault(GfMachine *machine, Locator *locator, GfMoment slice, GfError *error) {
    GfBreakpoints request = {.code = &locator->fault.instruction, .code_count = 1};
    if (!gf_machine_set_breakpoints(machine, &request, on_instruction, locator, error))
        return false;
    if (!gf_machine_listen(machine, &(GfTraceRequest){.wants = GF_LISTEN_IN_CALLS}, on_events, locator,
                           error))
        return false;
    for (int frame = slice.frame; slice.frame == frame; slice = gf_machine_next_slice(machine, slice)) {
        if (!gf_machine_seek_slice(machine, slice, error) || !gf_machine_play_slice(machine, false, error))
            return false;
        if (locator->has_happened || gf_machine_crash(machine))
            break;
    }
    return true;
}

bool gf_locate_fault(GfMachine *machine, const GfFault *fault, GfMoment slice, GfMoment *moment,
                     GfError *error) {
    *moment = (GfMoment){.frame = slice.frame, .call = GF_AFTER_FRAME};
    if (fault->cpu != GF_MAIN_CPU || fault->instruction == GF_NO_INSTRUCTION)
        return true;
    /* The fault may be the machine's own, which a seek replaces. */
    Locator locator = {.fault = *fault};
    /* No event marks a hang, and any turn of its loop will do. */
    locator.has_happened = fault->kind == GF_CRASH_HANG;
    if (slice.frame == 0 && slice.call == 0)
        slice = gf_machine_next_slice(machine, slice);
    if (!gf_machine_seek_slice(machine, slice, error))
        return false;
    bool played = play_until_fault(machine, &locator, slice, error);
    gf_machine_unlisten(machine, on_events, &locator);
    gf_machine_clear_breakpoints(machine, on_instruction, &locator);
    /* No event marks the call of an assert screen. */
    if (locator.has_run)
        *moment = locator.has_happened ? locator.latest_run : locator.first_run;
    return played;
}
