/* Tells a slowdown, which a player sees, from the lag of a change of scene, a menu or a save. */
#pragma once

#include "search/finding.h"

/* The judge looks at this many frames before the lag, if the machine stands early enough. */
enum { GF_FRAMES_BEFORE_LAG = 10 };

extern const char gf_excuse_loading[], gf_excuse_new_scene[];
/* The picture never changed. In a program that has only one, that is no excuse. */
extern const char gf_excuse_unseen[];

/* Plays the moves, which begin after the frame `origin`, on the machine itself, and so spends it. Gives the
   lag its shots, and makes it GF_FOUND_LEFT_OUT, with an excuse, unless it is a slowdown. */
bool gf_judge_lag(GfMachine *machine, const GfMove *moves, int origin, GfFinding *lag, GfError *error);
