/* What the report needs to draw two scores as a piano roll. */
#pragma once

#include "sound/describe.h"

/* JSON text, which the caller frees. `wav_first` is the score's frame at which the WAV beside it starts. */
char *gf_sound_roll_format(const GfScoreComparison *comparison, double frame_hertz, int wav_first);
