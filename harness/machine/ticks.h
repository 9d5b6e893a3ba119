/* Running in ticks. The machine has one counter, which listens from its first use until the machine is
   detached, so that what it has learnt of the game's waits carries from one call to the next. */
#pragma once

#include "machine/machine.h"
#include "profile/ticks/tick.h"

/* The ticks with the buttons up that gf_press_ticks ends with. */
enum { GF_RELEASE_TICKS = 2 };

/* Starts the counter, unless it has followed every frame up to the machine's. */
bool gf_machine_count_ticks(GfMachine *machine, GfError *error);
/* Those that have started since the counter did, as an stb_ds array that lasts until the next frame runs. */
const GfTick *gf_machine_ticks(const GfMachine *machine);

/* As gf_tick, with `extra` added to the input. Only with `draw` is there a picture afterwards. */
bool gf_machine_advance_ticks(GfMachine *machine, int ticks, GfInput extra, bool draw, GfError *error);
/* Runs so many ticks with the input of a flat list, whose tick 1 is the next to start. */
bool gf_machine_play_ticks(GfMachine *machine, const GfSpan *flat, int ticks, GfError *error);

/* A flat list in frames as one in these ticks, to free. Each tick has the input of the frame that it starts
 * in.
 */
GfSpan *gf_spans_in_ticks(const GfSpan *flat, const GfTick *ticks);
