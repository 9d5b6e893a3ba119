/* The registers with which the CPU came to a crash, from a second run. */
#pragma once

#include "machine/machine.h"

/* Appends lines that give the instruction's address and each register, if they can be found. */
void gf_append_crash_registers(GfMachine *machine, const GfCrash *crash, GfError *error);
