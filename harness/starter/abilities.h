/* Finds out what an emulator can do, by trying each thing on the console's trial ROM. */
#pragma once

#include "machine/machine.h"

/* Gives {"version", "abilities": [...]}, or NULL if the emulator does not run the ROM at all. Each ability
   has "name" and "works". One that does not has "why", "loss" (what that costs the user) and "expected":
   whether goldframe's adapter claims it. The trial has a process of its own, which may crash or hang. */
json_t *gf_try_emulator(const GfAdapter *adapter, const char *core, GfError *error);
