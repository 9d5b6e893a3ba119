#include "emulator/mgba/sites.h"

#include "base/memory.h"

enum { SPARE_BITS = 13, LONGEST_BLOCK = 1 << 16, MISSES_BEFORE_MOVE = 16 };

MgbaSite gf_mgba_sites[1 << MGBA_SITE_BITS];
static MgbaSite spare_sites[1 << SPARE_BITS];
static MgbaTap *const tap = &gf_mgba_tap;

void gf_mgba_forget_sites(void) {
    if (!tap->wants)
        return;
    memset(gf_mgba_sites, UINT8_MAX, sizeof gf_mgba_sites);
    memset(spare_sites, UINT8_MAX, sizeof spare_sites);
}

/* The first branch of the block that can go to `to` and is followed by what the CPU has prefetched. */
static ArmBranch find_branch(const MgbaCpu *cpu, uint32_t to, uint32_t *from) {
    ArmCode code = {cpu->code, cpu->code_mask | 3};
    bool thumb = tap->block & 1;
    uint32_t size = thumb ? 2 : 4, start = tap->block & ~1U;
    for (*from = start; *from - start < GF_MIN(LONGEST_BLOCK, code.mask); *from += size) {
        if (gf_arm_opcode(code, *from + size, thumb) != cpu->prefetch[0] ||
            gf_arm_opcode(code, *from + 2 * size, thumb) != cpu->prefetch[1])
            continue;
        ArmBranch branch = gf_arm_branch(code, *from, thumb);
        if (branch.kind != ARM_NO_BRANCH && (!branch.direct || branch.target == to))
            return branch;
    }
    /* The code has rewritten itself. */
    *from = start;
    return (ArmBranch){.kind = ARM_JUMP};
}

void gf_mgba_set_kind(MgbaSite *site, ArmBranchKind kind) {
    site->kind = kind;
    site->event = kind == ARM_JUMP ? GF_EVENT_JUMP : kind == ARM_CALL ? GF_EVENT_CALL : GF_EVENT_RETURN;
    site->event_from = site->from + (kind != ARM_CALL ? 0 : site->block & 1 ? 2 : 4);
}

static void decode_site(MgbaSite *site, const MgbaCpu *cpu, uint32_t to) {
    *site = (MgbaSite){.block = tap->block, .to = to, .next_opcode = cpu->prefetch[0]};
    ArmBranch branch = find_branch(cpu, to, &site->from);
    bool within_bios = site->from < GBA_BIOS_SIZE && to < GBA_BIOS_SIZE;
    gf_mgba_set_kind(site,
                     within_bios && branch.kind != ARM_RETURN_FROM_INTERRUPT ? ARM_NO_BRANCH : branch.kind);
    site->simple = branch.simple || site->kind == ARM_NO_BRANCH;
    site->loops = site->kind == ARM_JUMP && branch.direct && to <= site->from;
    site->notable = gf_events_maybe_watched(tap->events, to);
    site->far = (site->from ^ to) >= GBA_AREA_SIZE;
    if (branch.simple && !site->loops && !site->far && !site->notable &&
        (site->kind == ARM_JUMP || site->kind == ARM_CALL || site->kind == ARM_RETURN))
        site->plain_until = UINT32_MAX;
}

/* Each site has a second place, by its block, for when another holds its first. */
MgbaSite *gf_mgba_find_site(const MgbaCpu *cpu, uint32_t to) {
    static unsigned misses;
    MgbaSite *first = gf_mgba_likely_site(cpu, to),
             *second = &spare_sites[gf_mgba_hash(tap->block * 3 + to, SPARE_BITS)];
    if (!gf_mgba_is_site_of(second, cpu, to))
        decode_site(second, cpu, to);
    if (first->from == second->from && first->to == to && first->next_opcode == second->next_opcode)
        first->block = second->block;
    else if (first->to == UINT32_MAX || ++misses % MISSES_BEFORE_MOVE == 0)
        *first = *second;
    else
        return second;
    return first;
}
