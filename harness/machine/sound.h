/* The inside of a GfSound, for the checks and reports that read its score. */
#pragma once

#include <goldframe/sound.h>

#include "sound/transcriber.h"

struct GfSound {
    GfMachine *machine;
    int frames_before; /* of the run */
    int power_cycles;  /* the machine's, when it began */
    GfScore score;
    GfTranscriber *transcriber; /* NULL once it has ended */
    bool is_complete;           /* it ended well */
    GfNote *notes;              /* an stb_ds array, made when it is first asked for */
};

/* Fails unless gf_sound_end has succeeded. */
bool gf_sound_is_ready(const GfSound *sound, GfError *error);
/* Whether it is long enough for a golden, and silence would fail that golden. */
bool gf_sound_is_worth_a_golden(const GfSound *sound);
