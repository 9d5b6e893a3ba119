/* Writes, resets and changes of registers: doing them for the first time, and again from the journal. */
#pragma once

#include "machine/state.h"

/* Does the action now, and keeps it in the journal with its moment. It takes over the action's data. Inside a
   slice, call it in the hook of a stop or of a code breakpoint. */
bool gf_timeline_act(GfMachine *machine, GfAction action, GfError *error);
/* As many actions as the bytes take. `first` gives their address, and whose they are. */
bool gf_timeline_write(GfMachine *machine, GfAction first, const uint8_t *bytes, size_t count,
                       GfError *error);
/* Does the journal's next action again. */
bool gf_timeline_repeat(GfMachine *machine, const GfAction *action, GfError *error);

static inline GfAction gf_action_of_registers(const GfRegisters *registers) {
    return (GfAction){.kind = GF_ACTION_REGISTERS, .data = g_bytes_new(registers, sizeof *registers)};
}
