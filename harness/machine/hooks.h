/* The hooks that are called after each frame. */
#pragma once

#include "machine/state.h"

/* Stops at the first that fails. A hook that one of them adds is first called after the next frame. */
bool gf_machine_call_hooks(GfMachine *machine, GfError *error);
/* Whether the next frame should be drawn for their sake. */
bool gf_machine_hooks_may_look(const GfMachine *machine);
