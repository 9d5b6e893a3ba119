/* Names the branches of a trace by hashes, for the searches that are guided by new code. */
#pragma once

#include "console/trace.h"

enum { GF_BRANCH_HASH_BITS = 24 };

/* Starts zeroed. */
typedef struct {
    uint32_t block; /* where the running piece of straight code began, or 0 after an interrupt */
} GfBranchHasher;

/* Takes every event in turn, and says whether this one has a hash. That is of a piece of straight code with
   the branch that left it, so a branch that is not taken makes a difference too. */
static inline bool gf_branch_hash(GfBranchHasher *hasher, const GfEvent *event, uint32_t *hash) {
    /* Where an interrupt breaks in is a matter of timing, and says nothing of the game's logic. */
    bool is_chosen = gf_event_is_branch(event->kind) && event->kind != GF_EVENT_INTERRUPT;
    bool has_hash = is_chosen && hasher->block;
    *hash = ((hasher->block * 0x9E3779B1U ^ event->from) * 0x85EBCA6BU) >> (32 - GF_BRANCH_HASH_BITS);
    if (gf_event_reaches_code(event->kind))
        hasher->block = is_chosen ? event->to : 0;
    return has_hash;
}
