/* Running a console's trial ROM (console/trial_rom.h). */
#pragma once

#include "machine/machine.h"

/* Powers on the trial ROM, in place of the description's ROM, symbols and battery. */
GfMachine *gf_trial_rom_open(const GfConsole *console, GfMachineDesc desc, GfError *error);
/* Runs until the ROM has turned the screen red. Unless `before` is NULL, that stb_ds array gets the hash of
   each picture that stayed up before then: those are the firmware's. */
bool gf_trial_rom_boot(GfMachine *machine, uint64_t **before, GfError *error);
