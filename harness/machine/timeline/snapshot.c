/* The emulator's own saved states, which are quick to take and to load, but not always exact. */
#include "machine/checkpoint/checkpoints.h"
#include "machine/events.h"

struct GfSnapshot {
    uint8_t *state;
    size_t size;
    int frame;
    GfInput held;
    GfJournal journal;
};

GfSnapshot *gf_snapshot_take(GfMachine *machine, GfError *error) {
    GfEmulator *emulator = machine->emulator;
    if (!gf_machine_is_on(machine, error) || !gf_emulator_can(emulator, GF_CAN_SAVE_STATE, error))
        return NULL;
    GfSnapshot snapshot = {.frame = machine->frame, .held = machine->held};
    snapshot.state = emulator->ops->save_state(emulator, &snapshot.size, error);
    if (!snapshot.state)
        return NULL;
    gf_journal_copy_history(&snapshot.journal, &machine->journal, machine->frame);
    return gf_memdup(&snapshot, sizeof snapshot);
}

bool gf_snapshot_load(GfMachine *machine, const GfSnapshot *snapshot, GfError *error) {
    if (!gf_machine_is_on(machine, error))
        return false;
    if (!machine->emulator->ops->load_state(machine->emulator, snapshot->state, snapshot->size, error))
        return false;
    machine->frame = snapshot->frame;
    machine->held = snapshot->held;
    machine->rewinds++;
    machine->crashed = false;
    gf_journal_copy_history(&machine->journal, &snapshot->journal, snapshot->frame);
    /* They may be of another history than the snapshot's. */
    gf_checkpoints_drop_from(machine, 0);
    return !arrlen(machine->listeners) || gf_machine_arm_trace(machine, error);
}

void gf_snapshot_free(GfSnapshot *snapshot) {
    if (!snapshot)
        return;
    free(snapshot->state);
    gf_journal_free(&snapshot->journal);
    free(snapshot);
}
