/* A play, told again in the game's ticks, so that its recording outlasts a rebuild. */
#pragma once

#include "player/mark.h"

/* Both try their text out in a second run, and give NULL, saying why, unless it leads to the same pictures in
   the same frames. The caller frees it. */

/* Lua statements that play up to each mark, and check it as the golden GF_MARK_NAME. */
char *gf_tick_statements(GfMachine *machine, const GfMark *marks, GfError *why_not);
/* A replay file's text. */
char *gf_tick_replay(GfMachine *machine, const GfMark *marks, GfError *why_not);
