/* Going forwards: frames take their input from the journal while it lasts, and are then added to it. */
#pragma once

#include "machine/timeline/actions.h"

/* A crash fills in no error. Describing one takes a second run, which is itself made of these calls. */
typedef enum { GF_FRAMES_RAN, GF_FRAMES_CRASHED, GF_FRAMES_FAILED } GfFramesEnd;

/* Fails, saying why, unless so many frames may be run now. */
bool gf_timeline_can_advance(const GfMachine *machine, int frames, GfError *error);
/* Runs one frame or more towards frame `goal`, which is drawn if `draw` says so. */
GfFramesEnd gf_timeline_step(GfMachine *machine, int goal, GfInput extra, bool draw, GfError *error);
/* As gf_machine_advance, but it looks for no hang. */
GfFramesEnd gf_timeline_advance(GfMachine *machine, int frames, GfInput extra, bool draw, GfError *error);
/* After a seek backwards: does again what was done after the machine's frame, up to the next call, or all. */
bool gf_timeline_repeat_until_call(GfMachine *machine, GfError *error);
bool gf_timeline_repeat_actions(GfMachine *machine, GfError *error);
/* Call it before a step towards a frame. Frames that are watched or hooked run one at a time, and an emulator
   that draws the last frames of each run would draw them all. */
void gf_timeline_expect_frames_until(GfMachine *machine, int goal);
