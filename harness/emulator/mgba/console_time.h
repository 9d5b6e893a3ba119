/* Times the game's instructions as a console would, beside the core's run and without changing it. What that
   takes beyond the core's own cycles goes into the trace's events, as `excess`.

   The two differ for code in the cartridge, whose prefetch buffer the core only approximates, and for an LDM
   from the cartridge, whose first word the core makes cheaper than the rest when it is dearer. */
#pragma once

#include "emulator/mgba/stream.h"

/* Between frames, as a trace starts. It does nothing unless the trace wants GF_TRACE_CONSOLE_LOAD. */
void gf_mgba_start_console_time(void);
void gf_mgba_enter_cartridge_code(uint32_t address, uint32_t clock);

/* The CPU has been sent to `address`, and the instruction there begins at `clock`. */
static inline void gf_mgba_follow_cartridge_code(uint32_t address, uint32_t clock) {
    const MgbaStream *stream = &gf_mgba_stream;
    if (stream->wants & GF_TRACE_CONSOLE_LOAD && address >= GBA_ROM &&
        stream->console.code == MGBA_OTHER_CODE)
        gf_mgba_enter_cartridge_code(address, clock);
}

/* In code other than MGBA_OTHER_CODE, this takes the place of MGBA_FLOW's call of the next branch hook. */
void gf_mgba_take_timed_branch(MgbaCpu *cpu, uint32_t to, uint32_t from);
/* Before the core takes a SWI. */
void gf_mgba_time_bios_call(const MgbaCpu *cpu);
