#include "machine/timeline/actions.h"

#include <string.h>

static bool perform(GfMachine *machine, const GfAction *action, GfError *error) {
    GfEmulator *emulator = machine->emulator;
    if (action->kind == GF_ACTION_WRITE)
        return emulator->ops->write(emulator, action->address, action->bytes, action->size, error);
    if (action->kind == GF_ACTION_REGISTERS)
        return emulator->ops->set_registers(emulator, g_bytes_get_data(action->data, NULL), error);
    machine->crashed = false;
    machine->hangs = (GfHangWatch){0};
    return emulator->ops->reset(emulator, error);
}

static bool can_act(const GfMachine *machine, const GfAction *action, GfError *error) {
    bool is_inside = machine->phase != GF_BETWEEN_SLICES;
    if (is_inside && action->kind == GF_ACTION_RESET)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "the console cannot be reset in the middle of a frame");
    if (!gf_machine_is_on(machine, error))
        return false;
    if (is_inside || action->kind == GF_ACTION_REGISTERS)
        return gf_emulator_can(machine->emulator, GF_CAN_SET_REGISTERS, error);
    return true;
}

bool gf_timeline_act(GfMachine *machine, GfAction action, GfError *error) {
    g_autoptr(GBytes) data = action.data;
    if (!can_act(machine, &action, error) || !perform(machine, &action, error))
        return false;
    action.frame = machine->frame;
    action.phase = machine->phase;
    action.cycle = machine->cycle;
    action.data = g_steal_pointer(&data);
    if (action.is_debuggers)
        gf_journal_leave_future(&machine->journal);
    gf_journal_add_action(&machine->journal, action);
    return true;
}

bool gf_timeline_write(GfMachine *machine, GfAction first, const uint8_t *bytes, size_t count,
                       GfError *error) {
    GfAction write = first;
    write.kind = GF_ACTION_WRITE;
    for (size_t done = 0; done < count; done += write.size) {
        write.address = first.address + (uint32_t)done;
        write.size = (uint8_t)GF_MIN(count - done, sizeof write.bytes);
        memcpy(write.bytes, bytes + done, write.size);
        if (!gf_timeline_act(machine, write, error))
            return false;
    }
    return true;
}

bool gf_timeline_repeat(GfMachine *machine, const GfAction *action, GfError *error) {
    if (!perform(machine, action, error))
        return false;
    machine->journal.actions_done++;
    return true;
}
