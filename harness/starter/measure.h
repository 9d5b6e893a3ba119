/* Running frames and looking at the outcome, in one step. */
#pragma once

#include <goldframe/profile.h>

#include "machine/machine.h"

/* Gives the screen after that many more frames. It lasts until the next frame runs. */
const GfImage *gf_screen_after(GfMachine *machine, int frames, GfError *error);
/* Profiles the next frames. Gives the profile, to free, and the frames' busy cycles on a console. */
GfProfile *gf_measure_frames(GfMachine *machine, int frames, GfCycles *busy, GfError *error);
