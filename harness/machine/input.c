/* What the pads and the keyboard do: held, scheduled, and as the journal has kept it. */
#include "machine/state.h"

void gf_machine_hold(GfMachine *machine, GfInput input) {
    machine->held = input;
}

bool gf_hold(GfMachine *machine, const char *buttons, GfError *error) {
    GfInput input;
    if (!gf_input_parse(machine->rom->console, buttons, &input, error))
        return false;
    machine->held = gf_input_with(machine->held, input);
    return true;
}

bool gf_release(GfMachine *machine, const char *buttons, GfError *error) {
    GfInput input = machine->held;
    if (buttons && !gf_input_parse(machine->rom->console, buttons, &input, error))
        return false;
    machine->held = gf_input_without(machine->held, input);
    return true;
}

int gf_machine_scheduled_until(const GfMachine *machine) {
    return arrlen(machine->scheduled) ? arrlast(machine->scheduled).last : 0;
}

const GfSpan *gf_machine_input_spans(const GfMachine *machine) {
    return machine->journal.input;
}

bool gf_machine_replay_is_complete(const GfMachine *machine) {
    return machine->power_cycles == 0 && !arrlen(machine->journal.actions);
}

int gf_machine_planned_end(const GfMachine *machine) {
    return GF_MAX(machine->journal.last_frame, gf_machine_scheduled_until(machine));
}

void gf_machine_forget_future(GfMachine *machine) {
    gf_journal_truncate(&machine->journal, machine->frame);
    arrfree(machine->scheduled);
}
