/* A run is made of slices: frames, and the calls of single functions that a test makes between them. These
   calls play one slice again, to look inside it or to change it. A moment stands for its slice. */
#pragma once

#include <limits.h>

#include "machine/machine.h"

/* For a moment's `call`: the frame has ended, and all that was done to the machine after it has been done. */
enum { GF_AFTER_FRAME = INT_MAX };

/* Less than, equal to or greater than 0. */
int gf_moment_compare(GfMoment a, GfMoment b);

static inline bool gf_is_same_slice(GfMoment a, GfMoment b) {
    return a.frame == b.frame && a.call == b.call;
}

/* The start of the slice that follows a moment's. */
GfMoment gf_machine_next_slice(const GfMachine *machine, GfMoment moment);
/* The start of the one before. False if there is none. */
bool gf_machine_previous_slice(const GfMachine *machine, GfMoment moment, GfMoment *previous);

/* Goes to just before a slice, or to a moment that is GF_AFTER_FRAME. */
bool gf_machine_seek_slice(GfMachine *machine, GfMoment slice, GfError *error);
/* Plays the slice that follows. A crash in it is no failure, and no hang is looked for. */
bool gf_machine_play_slice(GfMachine *machine, bool draw, GfError *error);
/* Calls the hook at the first instruction that begins at or after the cycle: in a hook, of the slice that is
   running, and otherwise of the next. */
bool gf_machine_stop_in_slice(GfMachine *machine, uint32_t cycle, GfStopHook hook, void *user,
                              GfError *error);
/* If the latest call came after the machine's frame and did not return: its fault, which is a hang if it
   never ended, and its slice. Otherwise NULL. */
const GfFault *gf_machine_failed_call(const GfMachine *machine, GfMoment *slice);
/* The frame of the latest checkpoint before `frame`, or 0. */
int gf_machine_checkpoint_before(const GfMachine *machine, int frame);
/* How many writes and other actions have been done since power-on. No store breakpoint sees them. */
size_t gf_machine_actions_done(const GfMachine *machine);

/* A debugger's changes, between slices or in a stop's hook. Each starts a new future, which keeps the input
   and what a test did between frames. */
bool gf_machine_change_memory(GfMachine *machine, uint32_t address, const uint8_t *bytes, size_t count,
                              GfError *error);
bool gf_machine_change_registers(GfMachine *machine, const GfRegisters *registers, GfError *error);
