/* What went wrong in a test's call of a function, with backtraces from a second run. */
#pragma once

#include "machine/machine.h"

/* Call it just after the call. It gives backtraces to the hazards from the `first_hazard`th on, and fails
   unless the function returned. */
bool gf_check_call_end(GfMachine *machine, const char *function, size_t first_hazard, GfError *error);
