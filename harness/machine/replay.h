/* Input that was written down beforehand, in frames or in ticks. */
#pragma once

#include "machine/machine.h"

/* Adds the spans of --input and the file of --replay, either of which may be NULL. */
bool gf_replay_read(const GfConsole *console, const char *spans, const char *path, GfReplay *replay,
                    GfError *error);

/* Adds a replay to what is held in the frames to come, counted from the machine's frame. A second run turns
   its ticks into frames, up to `last_frame`, so that all else need know only of those. */
bool gf_machine_schedule(GfMachine *machine, const GfReplay *replay, int last_frame, GfError *error);
/* Both, for a machine that has just been opened. */
bool gf_machine_schedule_text(GfMachine *machine, const char *spans, const char *path, int last_frame,
                              GfError *error);

/* Schedules only its frames, and runs to the point from which its ticks count. */
bool gf_machine_begin_replay(GfMachine *machine, const GfReplay *replay, GfError *error);
