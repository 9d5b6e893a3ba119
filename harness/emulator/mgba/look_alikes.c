#include "emulator/mgba/look_alikes.h"

#include <string.h>

#include "base/memory.h"

enum { MOST_BRANCHES = 256 }; /* of a run; the next is taken for a look-alike */
enum { ANSWERS = 4096 };

typedef struct {
    ArmBranch branch;
    uint32_t signature;
} Exit;

typedef struct {
    uint32_t pointer;
    uint32_t opcode; /* tells when code in RAM has been replaced */
    uint32_t instructions;
} Answer;

static Answer answers[ANSWERS];

static bool look_alike(Exit a, Exit b) {
    bool may_share_target = !a.branch.direct || !b.branch.direct || a.branch.target == b.branch.target;
    return may_share_target && a.signature == b.signature;
}

static uint32_t search(ArmCode code, uint32_t start, bool thumb) {
    uint32_t size = gf_arm_instruction_size(thumb);
    Exit exits[MOST_BRANCHES];
    int count = 0;
    for (uint32_t at = start; at - start < GF_MIN(MGBA_LONGEST_BLOCK, code.mask); at += size) {
        ArmBranch branch = gf_arm_branch(code, at, thumb);
        if (branch.kind == ARM_NO_BRANCH)
            continue;
        if (count == MOST_BRANCHES)
            return (at - start) / size;
        exits[count] = (Exit){branch, gf_mgba_signature(gf_arm_opcode(code, at + size, thumb),
                                                        gf_arm_opcode(code, at + 2 * size, thumb))};
        for (int i = 0; i < count; i++)
            if (look_alike(exits[i], exits[count]))
                return (at - start) / size;
        if (gf_arm_always_branches(code, at, thumb))
            break;
        count++;
    }
    return UINT32_MAX;
}

uint32_t gf_mgba_instructions_to_look_alike(uint32_t pointer) {
    bool thumb = pointer & ARM_THUMB_BIT;
    ArmCode code = gf_mgba_memory_at(&gf_mgba, pointer);
    uint32_t opcode = gf_arm_opcode(code, pointer, thumb);
    Answer *answer = &answers[pointer / gf_arm_instruction_size(thumb) % ANSWERS];
    if (answer->pointer != pointer || answer->opcode != opcode)
        *answer = (Answer){pointer, opcode, search(code, gf_arm_address_of(pointer), thumb)};
    return answer->instructions;
}

void gf_mgba_forget_look_alikes(void) {
    memset(answers, UINT8_MAX, sizeof answers);
}
