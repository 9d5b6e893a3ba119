/* Writes to the tone channels and the FIFOs, as events. */
#pragma once

#include "console/gba/access.h"

static inline bool gf_mgba_is_sound_register(uint32_t address) {
    return address >= GBA_IO + GBA_SOUND1CNT_L && address < GBA_IO + GBA_FIFO_B + 4;
}

/* Takes each write to one, with or without a trace. */
void gf_mgba_note_sound_write(GbaAccess write);
/* At power-on, and after a reset or a loaded state. */
void gf_mgba_restart_sound_writes(void);
/* After START. */
void gf_mgba_send_sound_state(void);
