/* The core says only where a branch goes. Which instruction it was is decoded once, and remembered here. */
#pragma once

#include "emulator/mgba/look_alikes.h"
#include "emulator/mgba/stream.h"

/* A taken branch. */
typedef struct {
    uint32_t
        block; /* the earliest known start of a straight run of code to it, plus ARM_THUMB_BIT in Thumb */
    uint32_t to;
    uint32_t signature; /* it also tells when code in RAM has been replaced */
    uint32_t from, event_from;
    uint32_t plain_until; /* the last frame in which it needs nothing but its event */
    uint32_t busy_frame;  /* the frame that `busy_probes` counts in */
    uint8_t busy_probes;  /* times that its loop was probed and found to do work */
    uint8_t kind, event;  /* an ArmBranchKind and a GfEventKind */
    bool simple : 1;      /* as in ArmBranch */
    bool loops : 1;       /* a direct jump backwards */
    bool far : 1;         /* into another memory */
    bool notable : 1;     /* watched, or the start of the game */
    bool needs_steps : 1; /* it leads to look-alikes, and the trace wants every branch */
} MgbaSite;

/* Whether taking it is more than an event, whatever kind of branch it is. */
static inline bool gf_mgba_needs_care(const MgbaSite *site) {
    return site->far || site->notable || site->needs_steps;
}

enum { MGBA_SITE_BITS = 11 };

extern MGBA_HIDDEN MgbaSite gf_mgba_sites[1 << MGBA_SITE_BITS];

static inline uint32_t gf_mgba_hash(uint32_t key, int bits) {
    return key * 0x9E3779B1U >> (32 - bits);
}

/* The key is the code that follows the branch, so all ways to it share one entry, and busy entries stay in
   the host's cache. */
static inline MgbaSite *gf_mgba_likely_site(const MgbaCpu *cpu, uint32_t to) {
    return &gf_mgba_sites[gf_mgba_hash(gf_mgba_branch_signature(cpu) * 5 + to, MGBA_SITE_BITS)];
}

/* Whether the branch that the CPU is taking is this one: the present block must have begun within the site's.
 */
static inline bool gf_mgba_is_site_of(const MgbaSite *site, const MgbaCpu *cpu, uint32_t to) {
    return site->to == to && site->signature == gf_mgba_branch_signature(cpu) &&
           gf_mgba_stream.block - site->block <= (site->from | ARM_THUMB_BIT) - site->block;
}

static inline GfEvent gf_mgba_site_event(const MgbaSite *site, uint64_t time) {
    return (GfEvent){.time = time,
                     .kind = site->event,
                     .from = site->event_from,
                     .to = site->to,
                     .sp = gf_mgba.cpu->registers[ARM_SP]};
}

/* For when the likely site is another's. */
MgbaSite *gf_mgba_find_site(const MgbaCpu *cpu, uint32_t to);
/* Also sets the event's kind and `from`, for which the site needs its own `block` and `from`. */
void gf_mgba_set_site_kind(MgbaSite *site, ArmBranchKind kind);
void gf_mgba_forget_sites(void);
