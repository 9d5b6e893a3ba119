/* The commands that a user gives through gdb's `monitor`. */
#pragma once

#include "debugger/debugger.h"

/* Appends the command's answer, in whole lines. */
bool gf_monitor_run(GfDebugger *debugger, const char *command, GString *out, GfError *error);
/* Appends a line with the frame, the scanline and the cycle. */
bool gf_monitor_where(GfDebugger *debugger, GString *out, GfError *error);
/* Appends a line for each hazard that counts, from the `*listed`th of the machine's on, and moves that on. */
void gf_monitor_list_hazards(const GfDebugger *debugger, size_t *listed, GString *out);
