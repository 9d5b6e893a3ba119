/* Switching the console off and on. */
#include "base/text.h"
#include "machine/hang/hang.h"
#include "machine/timeline/seek.h"
#include "machine/unwritten/judge.h"

bool gf_power_cycle(GfMachine *machine, GfError *error) {
    if (machine->in_callback)
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "a hook or a condition cannot power the console off; do it after the run");
    if (!gf_machine_is_on(machine, error))
        return false;
    /* The journal is about to go, and no second run can be made without it. */
    if (!gf_machine_judge_reads(machine, error))
        return false;
    if (!gf_machine_make_due_look(machine, error))
        return false;
    size_t size;
    uint8_t *battery = gf_battery(machine, &size, &(GfError){0});
    if (battery) {
        free((void *)machine->desc.battery);
        machine->desc.battery = battery;
        machine->desc.battery_size = size;
    }
    arrfree(machine->scheduled);
    machine->journal.actions_done = 0;
    gf_journal_truncate(&machine->journal, 0);
    machine->power_cycles++;
    return gf_timeline_power_on(machine, error);
}
