/* This side of the breakpoints that tcl/breakpoints.tcl sets in an openMSX child. */
#pragma once

#include "emulator/openmsx/memory.h"
#include "emulator/tap/breakpoints.h"

/* The GfEmulatorOps member `breakpoints`. */
bool gf_openmsx_set_breakpoints(GfTapBreakpoints *set, GfLink *link, const GfBreakpoints *request,
                                GfHitHook hook, void *user, GfError *error);
/* Has the child set what is set here. */
bool gf_openmsx_send_breakpoints(const GfTapBreakpoints *set, GfLink *link, GfError *error);
/* Calls the hook for the accesses of one instruction, as the child has listed them. */
void gf_openmsx_report_accesses(GfTapBreakpoints *set, GfOpenMsxMemory *memory, GfByteView list,
                                uint32_t cycle);
