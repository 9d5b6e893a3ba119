/* Code breakpoints, by observing the opcodes that lie there, and watched stores and loads of work RAM. */
#pragma once

#include "emulator/tap/breakpoints.h"

extern GfTapBreakpoints gf_gpgx_breakpoints;

/* Before an instruction, the last one's accesses are reported first, then a stop, and then a breakpoint. So
   open the stop between these two. */
void gf_gpgx_breakpoints_open_accesses(void);
void gf_gpgx_breakpoints_open_code(void);
void gf_gpgx_breakpoints_close(void);

bool gf_gpgx_breakpoints_set(const GfBreakpoints *request, GfHitHook hook, void *user, GfError *error);
void gf_gpgx_breakpoints_before_frame(void);
/* Reports the accesses that are still owed: at a frame's end, and after one by the Z80. */
void gf_gpgx_breakpoints_report(void);

/* Before the 68000 or its DMA makes an access. Fill in the kind, the folded address, the size and the agent.
 */
void gf_gpgx_breakpoints_note(GfHit access);
/* Before the Z80 stores to a folded address. */
void gf_gpgx_breakpoints_note_z80(uint32_t address, uint32_t instruction);
