/* The calls in progress at a breakpoint's hit, in a second run. */
#pragma once

#include "machine/machine.h"
#include "profile/backtrace.h"

/* How long before a hit its callers are followed. */
enum { GF_TRACED_FRAMES = 60 };

/* Goes to the end of a frame, and follows the calls on the last part of the way and from there on. Unlisten
   with gf_backtrace_feed. */
bool gf_seek_following_calls(GfMachine *copy, int frame, GfBacktrace *backtrace, GfError *error);
/* Plays a test's calls that follow the frame that the copy stands at, and the next frame if the journal has
   one. A crash in it is no failure. */
bool gf_play_to_next_frame(GfMachine *copy, GfError *error);
/* The text, to free, in the hook of a hit. NULL if no function is known, as for another CPU. */
char *gf_backtrace_at_hit(const GfBacktrace *backtrace, const GfHit *hit);
bool gf_follow_calls(GfMachine *machine, GfEventSink sink, void *user, GfError *error);
