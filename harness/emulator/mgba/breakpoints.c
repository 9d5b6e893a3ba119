#include "emulator/mgba/breakpoints.h"

#include <string.h>

#include "base/memory.h"
#include "emulator/mgba/ram.h"

enum { REACH_BYTES = MGBA_LONGEST_STRAIGHT_RUN * 4 };

/* The last instruction before a breakpoint that the CPU cannot fall through. */
typedef struct {
    uint32_t address; /* 0 if none is within reach */
    uint32_t opcode;
    uint32_t frame; /* in which it was looked for, counted from 1 */
} Barrier;

MgbaBreakpoints gf_mgba_breakpoints;
static GfTapBreakpoints *const set = &gf_mgba_breakpoints.set;
static Barrier *barriers; /* two for each code breakpoint: in ARM code, and in Thumb code */

static bool fold(void *user, uint32_t address, uint32_t *folded) {
    (void)user;
    if (!gf_mgba_is_ram(address))
        return false;
    *folded = gf_mgba_fold(address);
    return true;
}

bool gf_mgba_set_breakpoints(const GfBreakpoints *request, GfHitHook hook, void *user, GfError *error) {
    if (!gf_breakpoints_set(set, request, hook, user, fold, NULL, error))
        return false;
    free(barriers);
    barriers = gf_alloc(2 * arrlenu(set->code) + 1, sizeof *barriers);
    memset(gf_mgba_breakpoints.near_pages, 0, sizeof gf_mgba_breakpoints.near_pages);
    for (ptrdiff_t i = 0; i < arrlen(set->code); i++)
        for (uint32_t back = 0; back < REACH_BYTES + MGBA_CODE_PAGE; back += MGBA_CODE_PAGE)
            gf_mgba_breakpoints.near_pages[gf_mgba_code_page(set->code[i] - back)] = true;
    return true;
}

void gf_mgba_breakpoints_close(void) {
    gf_breakpoints_free(set);
    free(barriers);
    barriers = NULL;
    memset(&gf_mgba_breakpoints, 0, sizeof gf_mgba_breakpoints);
}

/* The position of the first breakpoint at or after an address. */
static size_t first_from(uint32_t address) {
    size_t low = 0, high = arrlenu(set->code);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (set->code[middle] < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Barrier find_barrier(const MgbaCpu *cpu, uint32_t breakpoint) {
    ArmCode code = gf_mgba_code(cpu);
    uint32_t size = gf_mgba_instruction_size(cpu), frame = gf_mgba.video->frames + 1;
    for (uint32_t back = size; back <= GF_MIN(REACH_BYTES, breakpoint); back += size) {
        uint32_t address = (breakpoint & -size) - back;
        if (gf_arm_always_branches(code, address, cpu->thumb))
            return (Barrier){address, gf_arm_opcode(code, address, cpu->thumb), frame};
    }
    return (Barrier){.frame = frame};
}

/* A barrier is relied on only while its opcode is there. One that has been missed costs only time, and is
   looked for again in the next frame. */
static bool is_behind_barrier(const MgbaCpu *cpu, uint32_t pc, size_t index) {
    Barrier *barrier = &barriers[2 * index + cpu->thumb];
    if (pc > barrier->address && barrier->frame == gf_mgba.video->frames + 1)
        return false;
    if (pc > barrier->address ||
        gf_arm_opcode(gf_mgba_code(cpu), barrier->address, cpu->thumb) != barrier->opcode)
        *barrier = find_barrier(cpu, set->code[index]);
    return pc <= barrier->address;
}

uint32_t gf_mgba_cycles_to_breakpoint(const MgbaCpu *cpu, uint32_t pc) {
    size_t index = first_from(pc);
    if (index == arrlenu(set->code) || set->code[index] - pc > REACH_BYTES)
        return UINT32_MAX;
    if (is_behind_barrier(cpu, pc, index))
        return UINT32_MAX;
    /* The game may lower a memory's wait states on the way, but not to 0. */
    uint32_t fetch_cycles = cpu->sequential_waits[cpu->thumb] ? 2 : 1;
    return (set->code[index] - pc) / gf_mgba_instruction_size(cpu) * fetch_cycles;
}
