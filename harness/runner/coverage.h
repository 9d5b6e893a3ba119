/* Following what a worker's machine runs, for --coverage. */
#pragma once

#include "machine/machine.h"
#include "profile/coverage/measure.h"

/* Starts at once, and lasts through forks. It fails on a ROM with no symbols, and where the emulator has no
   tap. The caller frees the result after closing the machine. */
GfExecution *gf_follow_coverage(GfMachine *machine, GfError *error);
/* What has run since the last call. It is empty if `execution` is NULL. */
GfCoverage gf_take_coverage(GfExecution *execution, GfMachine *machine, GfCoverageScope scope);
