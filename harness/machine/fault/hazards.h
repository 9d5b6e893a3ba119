/* The hazards that a machine has met, and which of them count. */
#pragma once

#include "machine/state.h"

/* In place of a function's name, it allows the one hazard that has no instruction: a checked picture that
   shows unwritten video memory. */
#define GF_VIDEO_SCOPE "video memory"

/* For a tap's event. The emulator is in the middle of a frame, so this only keeps it. */
void gf_machine_note_hazard(GfMachine *machine, const GfFault *fault);
/* Gives those that have just been noted the machine's frame, and their status. */
void gf_machine_date_hazards(GfMachine *machine);
/* Whether the test has named GF_VIDEO_SCOPE, which it learns only from a hazard that was confirmed. */
bool gf_machine_expects_unwritten_video(const GfMachine *machine);
void gf_hazards_free(GfHazards *hazards);
