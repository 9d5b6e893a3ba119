/* A machine's checkpoints: when one is taken, and which are kept. Each is a parked fork, which is exact where
   a core's saved state is not. A fork of openMSX's adapter holds a copy of its machine. */
#pragma once

#include "machine/state.h"

/* Call it after each run of frames, with the seconds that it took. Takes a checkpoint if one is due. */
void gf_checkpoints_note_run(GfMachine *machine, double seconds);
/* Call it in a copy. It may use its parent's checkpoints, and takes its next after a full interval. */
void gf_checkpoints_after_fork(GfMachine *machine);

/* The latest, or NULL. */
const GfCheckpoint *gf_checkpoints_last(const GfMachine *machine);
/* Drops those of that frame and later, so that 0 drops them all. What has been judged of unwritten memory in
   those frames is forgotten too. */
void gf_checkpoints_drop_from(GfMachine *machine, int frame);
/* Drops the poisoned runs that wait to go on. */
void gf_checkpoints_drop_twins(GfMachine *machine);
/* Ends its process, or lets go of it if it is borrowed, and zeroes it. It may be zeroed already. */
void gf_checkpoint_release(GfCheckpoints *checkpoints, GfCheckpoint *checkpoint);
