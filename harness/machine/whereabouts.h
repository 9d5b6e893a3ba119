/* Where the CPU is, for the message of a wait that ran out. */
#pragma once

#include "machine/machine.h"

/* Adds a line with its address and the calls in progress, if the emulator can tell. Returns false. */
bool gf_machine_append_whereabouts(GfMachine *machine, GfError *error);
/* The calls in progress between two frames, to free, as a backtrace has them. It takes a second run. */
char *gf_machine_backtrace_now(GfMachine *machine, GfError *error);
