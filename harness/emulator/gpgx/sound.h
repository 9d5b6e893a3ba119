/* Follows the writes to the YM2612 and the PSG from either CPU, and under GF_TRACE_SOUND sends them. */
#pragma once

#include "console/megadrive/sound_chips.h"
#include "emulator/gpgx/fm.h"

extern MdSoundChips gf_gpgx_sound_chips;

/* `fm_write` may be NULL, and the YM2612's writes then go unseen. */
void gf_gpgx_sound_open(GpgxFmWrite *fm_write);
/* Follows START. */
void gf_gpgx_sound_start(void);
void gf_gpgx_sound_before_frame(void);
/* Before each frame. While it is skipped, the core's PSG does not play what the game sent it. */
void gf_gpgx_psg_skip(bool skips);
