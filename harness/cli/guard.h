#pragma once

#include "cli/command.h"

/* Runs the command in a child, so that an emulator that crashes, exits or hangs gives an error like any
   other, and neither that nor Ctrl-C leaves a temporary folder. */
bool gf_run_guarded(const GfCommand *command, const GfInvocation *call, GfError *error);
