/* The search itself: runs of random input, branched from the moments that reached something new. */
#pragma once

#include "search/trial.h"

/* Moves the machine about, so give it a copy. Gives "branches", and "leads": the first finding of each cause,
   as gf_trial_play has it, with its "run" and the "moves" that reach it from where the machine stood. The
   last lead is the slowest frame, with its "busy" cycles. */
json_t *gf_hunt(GfMachine *machine, const GfExploreDesc *desc, GfError *error);
