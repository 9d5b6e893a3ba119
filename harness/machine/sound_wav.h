/* What the emulator played, as a WAV file. A first run makes no samples, so they come from a second. */
#pragma once

#include "machine/sound.h"

/* The file's bytes, for so many frames from one of the sound's own, which count from 1. The caller unrefs
   them. */
GBytes *gf_sound_wav(const GfSound *sound, int first, int frames, GfError *error);
