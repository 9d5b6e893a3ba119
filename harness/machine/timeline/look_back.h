/* Second runs that start in the past. They need no copy of the emulator as it stands, and so can be made from
   a hook in the middle of a frame too. */
#pragma once

#include "machine/machine.h"

/* As gf_machine_second_run, but the copy stands at the latest checkpoint before `frame`, or at power-on. Its
   journal ends with what has been done so far, and with the whole of a frame that is running. It keeps
   checkpoints of its own, so that it can go back a little at small cost. */
GBytes *gf_machine_look_back(GfMachine *machine, int frame, GfSecondRun run, void *user, GfError *error);
