/* From a search's candidates to findings with a short replay and a whole message. */
#pragma once

#include "search/guided_search.h"

/* Plays on a copy of the machine, from its frame. `input` may be NULL, and else gets that of every frame
   since power-on. */
bool gf_play_on_copy(GfMachine *machine, int allowed_lag, const GfPlaythrough *playthrough, GfOutcome *played,
                     GfSpan **input, GfError *error);
/* Judges lag as gf_judge_lag does, on a copy. */
bool gf_judge_lag_on_copy(GfMachine *machine, const GfMove *moves, GfFinding *lag, GfError *error);

/* Shrinks and explains each, and adds it to the findings, which are in the order of their kinds. A hang or a
   hazard that a closer look clears is dropped, and a suspicion is added unjudged once the deadline has
   passed. */
bool gf_make_replays(GfMachine *machine, const GfSearchDesc *desc, const GfFinding *candidates, int count,
                     GfFinding **findings, GfError *error);
