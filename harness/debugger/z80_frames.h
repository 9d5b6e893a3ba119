/* The calls in progress on a Z80, from its stack alone. Its compilers leave no record of their frames. */
#pragma once

#include "debugger/debugger.h"

enum { GF_MOST_Z80_FRAMES = 32 };

typedef struct {
    uint32_t top; /* the stack pointer before the call */
    uint32_t return_address;
} GfZ80Frame;

/* Innermost first. The rest are zeroed, but for the `top` of the outermost code, whose caller is not known.
 */
bool gf_find_z80_frames(GfDebugger *debugger, GfZ80Frame frames[GF_MOST_Z80_FRAMES], GfError *error);
