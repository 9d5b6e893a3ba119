/* Whether a loop only polls for the vertical blank: by a flag in memory, which nothing but an interrupt can
   change, or by the VDP's status. A loop that counts, stores, or polls anything else is work. */
#pragma once

#include "cpu/cpu.h"
#include "cpu/z80/loop.h"

typedef struct {
    GfZ80Loop code;
    /* It polls bit 7 of a status register that it does not select. That is the blank only in register 0. */
    bool needs_status_0;
    bool needs_interrupts; /* it polls only memory, so with interrupts off it hangs */
} GfWaitLoop;

/* Whether the jump at `address` closes a loop that waits whenever its needs are met. */
bool gf_msx_find_wait_loop(const GfZ80Memory *memory, uint16_t address, GfWaitLoop *loop);
/* The GfConsole member of this name. */
bool gf_msx_is_wait_loop(GfCode code, uint32_t head_pointer, uint32_t tail);
