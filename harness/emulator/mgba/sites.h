/* The core says only where a branch goes. Which instruction it was is decoded once, and remembered here. */
#pragma once

#include "emulator/mgba/tap.h"

enum { MGBA_SITE_BITS = 11 };

extern __attribute__((visibility("hidden"))) MgbaSite gf_mgba_sites[1 << MGBA_SITE_BITS];

static inline uint32_t gf_mgba_hash(uint32_t key, int bits) {
    return key * 0x9E3779B1U >> (32 - bits);
}

/* By what follows the branch, so that all ways to it share one entry, and busy ones stay in the cache. */
static inline MgbaSite *gf_mgba_likely_site(const MgbaCpu *cpu, uint32_t to) {
    return &gf_mgba_sites[gf_mgba_hash(cpu->prefetch[0] * 5 + cpu->prefetch[1] * 9 + to, MGBA_SITE_BITS)];
}

static inline bool gf_mgba_is_site_of(const MgbaSite *site, const MgbaCpu *cpu, uint32_t to) {
    return site->to == to && site->next_opcode == cpu->prefetch[0] &&
           gf_mgba_tap.block - site->block <= (site->from | 1) - site->block;
}

/* For when the likely site is another's. */
MgbaSite *gf_mgba_find_site(const MgbaCpu *cpu, uint32_t to);
void gf_mgba_set_kind(MgbaSite *site, ArmBranchKind kind);
