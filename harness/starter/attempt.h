/* A short play of one input from a saved state, and the picture and the code that it ends on. */
#pragma once

#include "machine/machine.h"

enum {
    GF_ATTEMPT_FRAMES = 40,
    GF_PRESS_FRAMES = 8 /* slow menus miss a shorter press */
};

/* A set of branches, by their hashes. */
typedef struct {
    uint64_t bits[1024];
} GfBranchSet;

int gf_branch_set_size(const GfBranchSet *code);
void gf_branch_set_add(GfBranchSet *code, const GfBranchSet *added);
void gf_branch_set_remove(GfBranchSet *code, const GfBranchSet *removed);
/* How many of the branches are not in `known`. */
int gf_branch_set_count_new(const GfBranchSet *code, const GfBranchSet *known);

typedef struct {
    GfImage *picture; /* NULL if the console lacks the buttons, or the game crashed */
    GfBranchSet code; /* of the last few frames; empty on an emulator with no tap */
} GfAttempt;

/* Plays GF_ATTEMPT_FRAMES, with the buttons down for GF_PRESS_FRAMES or for all, and leaves the machine
   there. With no `start` it goes on from where the machine is. `buttons` may be NULL. */
GfAttempt gf_attempt(GfMachine *machine, const GfSnapshot *start, const char *buttons, int held_frames);
/* Whether most of the code that runs with no input still does. */
bool gf_attempt_keeps_scene(const GfAttempt *attempt, const GfAttempt *idle);
void gf_attempt_free(GfAttempt *attempt);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GfAttempt, gf_attempt_free)
