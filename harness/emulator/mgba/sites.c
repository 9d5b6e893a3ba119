#include "emulator/mgba/sites.h"

#include "base/memory.h"

enum { SPARE_BITS = 13, MISSES_BEFORE_MOVE = 16 };

MgbaSite gf_mgba_sites[1 << MGBA_SITE_BITS];
static MgbaSite spare_sites[1 << SPARE_BITS];
static unsigned misses;
static const MgbaStream *const stream = &gf_mgba_stream;

void gf_mgba_forget_sites(void) {
    /* Two branches that look alike are told apart by which has the entry, so no count may outlast a trace. */
    misses = 0;
    gf_mgba_forget_look_alikes();
    memset(gf_mgba_sites, UINT8_MAX, sizeof gf_mgba_sites);
    memset(spare_sites, UINT8_MAX, sizeof spare_sites);
}

/* The first branch of the block that can go to `to` and is followed by what the CPU has prefetched. */
static ArmBranch find_branch(const MgbaCpu *cpu, uint32_t to, uint32_t *from) {
    ArmCode code = gf_mgba_code(cpu);
    bool thumb = stream->block & ARM_THUMB_BIT;
    uint32_t size = gf_arm_instruction_size(thumb), start = gf_arm_address_of(stream->block);
    for (*from = start; *from - start < GF_MIN(MGBA_LONGEST_BLOCK, code.mask); *from += size) {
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

void gf_mgba_set_site_kind(MgbaSite *site, ArmBranchKind kind) {
    site->kind = kind;
    site->event = kind == ARM_JUMP ? GF_EVENT_JUMP : GF_EVENT_RETURN;
    site->event_from = site->from;
    if (kind == ARM_CALL) {
        site->event = GF_EVENT_CALL;
        site->event_from += gf_arm_instruction_size(site->block & ARM_THUMB_BIT);
    }
}

static void decode_site(MgbaSite *site, const MgbaCpu *cpu, uint32_t to) {
    *site = (MgbaSite){.block = stream->block, .to = to, .signature = gf_mgba_branch_signature(cpu)};
    ArmBranch branch = find_branch(cpu, to, &site->from);
    /* Branches within the BIOS are left out of traces, but for the one that ends an interrupt. */
    bool within_bios = site->from < GBA_BIOS_SIZE && to < GBA_BIOS_SIZE;
    bool is_left_out = within_bios && branch.kind != ARM_RETURN_FROM_INTERRUPT;
    gf_mgba_set_site_kind(site, is_left_out ? ARM_NO_BRANCH : branch.kind);
    site->simple = branch.simple || site->kind == ARM_NO_BRANCH;
    site->loops = site->kind == ARM_JUMP && branch.direct && to <= site->from;
    site->notable = gf_events_maybe_watched(stream->events, to);
    site->far = (site->from ^ to) >= GBA_AREA_SIZE;
    site->needs_steps = stream->wants & GF_TRACE_EVERY_BRANCH &&
                        gf_mgba_instructions_to_look_alike(to | cpu->thumb) != UINT32_MAX;
    if (branch.simple && !site->loops && !gf_mgba_needs_care(site) &&
        (site->kind == ARM_JUMP || site->kind == ARM_CALL || site->kind == ARM_RETURN))
        site->plain_until = UINT32_MAX;
}

/* Each site also has a spare entry, found by its block, for when another site holds its likely one. */
MgbaSite *gf_mgba_find_site(const MgbaCpu *cpu, uint32_t to) {
    MgbaSite *likely = gf_mgba_likely_site(cpu, to);
    MgbaSite *spare = &spare_sites[gf_mgba_hash(stream->block * 3 + to, SPARE_BITS)];
    if (!gf_mgba_is_site_of(spare, cpu, to))
        decode_site(spare, cpu, to);
    if (likely->from == spare->from && likely->to == to && likely->signature == spare->signature) {
        likely->block = spare->block;
        return likely;
    }
    /* Only now and then is another site thrown out, so that two busy ones do not keep swapping. */
    bool is_taken = likely->to != UINT32_MAX;
    misses += is_taken;
    if (is_taken && misses % MISSES_BEFORE_MOVE != 0)
        return spare;
    *likely = *spare;
    return likely;
}
