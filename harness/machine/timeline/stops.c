#include "machine/timeline/stops.h"

#include "machine/timeline/actions.h"

static void on_stop(void *user, uint32_t cycle);

static const GfAction *next_action(const GfMachine *machine) {
    return gf_journal_due_action(&machine->journal, machine->frame, machine->phase);
}

static bool arm(GfMachine *machine, GfError *error) {
    const GfAction *action = next_action(machine);
    bool is_wanted = action || machine->stop.hook;
    if (!is_wanted && !machine->is_stop_armed)
        return true;
    uint32_t cycle = machine->stop.hook ? machine->stop.cycle : UINT32_MAX;
    if (action)
        cycle = GF_MIN(cycle, action->cycle);
    GfEmulator *emulator = machine->emulator;
    bool is_armed = emulator->ops->stop_at(emulator, cycle, is_wanted ? on_stop : NULL, machine, error);
    machine->is_stop_armed = is_armed && is_wanted;
    return is_armed;
}

/* An action that worked once fails only in a run that has been made to differ, which then goes without. */
static void repeat_actions(GfMachine *machine, uint32_t cycle) {
    for (const GfAction *action; (action = next_action(machine)) && action->cycle <= cycle;)
        if (!gf_timeline_repeat(machine, action, &(GfError){0}))
            machine->journal.actions_done++;
}

static void on_stop(void *user, uint32_t cycle) {
    GfMachine *machine = user;
    machine->is_stop_armed = false;
    machine->cycle = cycle;
    repeat_actions(machine, cycle);
    GfMachineStop stop = machine->stop;
    if (stop.hook && stop.cycle <= cycle) {
        machine->stop.hook = NULL;
        stop.hook(stop.user, cycle);
    }
    if (!machine->is_stop_armed)
        arm(machine, &(GfError){0});
}

bool gf_timeline_stop_at(GfMachine *machine, uint32_t cycle, GfStopHook hook, void *user, GfError *error) {
    machine->stop = (GfMachineStop){cycle, hook, user};
    return machine->phase == GF_BETWEEN_SLICES || arm(machine, error);
}

bool gf_timeline_begin_slice(GfMachine *machine, GfPhase phase, GfError *error) {
    machine->phase = phase;
    if (arm(machine, error))
        return true;
    gf_timeline_end_slice(machine);
    return false;
}

void gf_timeline_end_slice(GfMachine *machine) {
    /* A run that has been made to differ may end before them. */
    while (next_action(machine))
        machine->journal.actions_done++;
    machine->stop.hook = NULL;
    arm(machine, &(GfError){0});
    machine->phase = GF_BETWEEN_SLICES;
    machine->cycle = 0;
}
