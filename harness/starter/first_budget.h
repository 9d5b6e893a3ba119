/* Chooses a budget that a game meets today, with room to spare. */
#pragma once

#include "base/text.h"
#include "machine/machine.h"

/* Measures the next frames, and writes Lua statements that do the same and hold the profile to a budget. The
   emulator must count cycles. It writes nothing for a program that has stopped, which can meet no budget. */
bool gf_put_first_budget(GString *out, GfMachine *machine, int frames, bool *has_stopped, GfError *error);
