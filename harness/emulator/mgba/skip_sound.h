/* Spares the core the making and mixing of samples while nobody hears them. Its event for that stays, at the
   same times, and so do the timers, the FIFOs and all that a game can read of the tone channels. */
#pragma once

#include <stdbool.h>

/* At power-on. */
void gf_mgba_open_sound_skip(void);
/* Between frames. */
void gf_mgba_skip_sound(bool skips);
/* Whether it has proved itself on this core, which takes part of the first frame. */
bool gf_mgba_can_skip_sound(void);
