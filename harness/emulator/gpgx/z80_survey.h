/* Finds the core's Z80 for a survey, by running code on it. */
#pragma once

#include "emulator/gpgx/variables.h"
#include "emulator/gpgx/z80_steps.h"

/* Leaves `found` alone unless a program runs the same with the hook of z80_steps.h as without. */
void gf_gpgx_find_z80(const GpgxRun *variables, void ***code_pointers, GpgxZ80 *found);
