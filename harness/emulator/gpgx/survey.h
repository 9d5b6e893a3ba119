/* Finds the core's sound, drawing and Z80 with no symbols. A forked copy makes experiments on the chips, so
   the run is not touched, and a wrong guess on an unknown build ends only the copy. */
#pragma once

#include "emulator/gpgx/fm.h"
#include "emulator/gpgx/renderer.h"
#include "emulator/gpgx/z80_survey.h"

/* Whatever was not found, or did not prove itself, is NULL. */
typedef struct {
    GpgxFm fm;
    GpgxRenderer renderer;
    GpgxZ80 z80;
} GpgxSurvey;

/* For a core that has just been powered on, once gf_gpgx_cpu is set and before any hook is. */
GpgxSurvey gf_gpgx_survey(const GfCore *core, size_t rom_size);
