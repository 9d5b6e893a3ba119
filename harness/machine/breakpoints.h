/* Breakpoints and watched ranges for several users at once, each known by its hook and its pointer. They last
   through seeks, resets, power cycles and forks, until they are cleared or the machine is detached. */
#pragma once

#include "machine/machine.h"

/* Called in the middle of a frame, for the hits that this user asked for. It may do
   what a GfHitHook may, and set or clear any breakpoints. If it fails, no hook is called again in that frame,
   and the run fails when the frame ends. */
typedef bool (*GfBreakHook)(GfMachine *machine, const GfHit *hit, void *user, GfError *error);

/* Replaces what this user asked for before, and copies the request. If it fails, the user has none. */
bool gf_machine_set_breakpoints(GfMachine *machine, const GfBreakpoints *request, GfBreakHook hook,
                                void *user, GfError *error);
void gf_machine_clear_breakpoints(GfMachine *machine, GfBreakHook hook, void *user);
/* The machine then frees the user, once it has been cleared or dropped and no hook is running. */
void gf_machine_own_break_user(GfMachine *machine, GfBreakHook hook, void *user,
                               void (*free_user)(void *user));
/* For a user whose hook never asks which frame it is in. Frames may then run in batches, which is quicker. */
void gf_machine_allow_batches(GfMachine *machine, GfBreakHook hook, void *user);
/* Those that have this hook, as an stb_ds array to free. */
void **gf_machine_break_users(const GfMachine *machine, GfBreakHook hook);
/* What all the users have asked for, as a copy for gf_breakpoints_clear. */
GfBreakpoints gf_machine_all_breakpoints(const GfMachine *machine);
void gf_breakpoints_clear(GfBreakpoints *request);

/* A number that changes whenever a frame or a test's call of a function has run. */
uint64_t gf_machine_progress(const GfMachine *machine);

/* For this folder. */

/* Tells a new emulator what the users have asked for. */
bool gf_machine_arm_breakpoints(GfMachine *machine, GfError *error);
/* Whether some user needs frames to run one at a time. */
bool gf_machine_needs_single_frames(const GfMachine *machine);
/* Forgets every user, and leaves the emulator alone. */
void gf_machine_drop_breakpoints(GfMachine *machine);
/* Call it whenever frames or a call have run. Fails with the error of a hook that failed in them. */
bool gf_machine_check_break_hooks(GfMachine *machine, GfError *error);
