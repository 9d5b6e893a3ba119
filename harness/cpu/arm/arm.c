#include "cpu/arm/arm.h"

enum { BL_SIZE = 4 }; /* in both instruction sets */

enum { ALWAYS = 14 }; /* an ARM instruction's condition */

#define ARM_SUBS_PC_LR_4 0x025EF004U
#define ARM_MOVS_PC_LR 0x01B0F00EU
#define ARM_MOV_PC_LR 0x01A0F00EU
#define ARM_MOV_LR_PC 0x01A0E00FU
#define ARM_ADD_LR_PC_0 0x028FE000U
#define ARM_WITHOUT_CONDITION 0x0FFFFFFFU
enum { THUMB_MOV_LR_PC = 0x46FE };

static uint32_t sign_extend(uint32_t value, int bits) {
    uint32_t sign = 1U << (bits - 1);
    return ((value & (2 * sign - 1)) ^ sign) - sign;
}

uint32_t gf_arm_call_before(uint32_t link) {
    uint32_t after = gf_arm_address_of(link);
    return after < BL_SIZE ? after : after - BL_SIZE;
}

static ArmBranch direct(ArmBranchKind kind, uint32_t target) {
    return (ArmBranch){.kind = kind, .direct = true, .simple = true, .target = target};
}

/* Thumb's POP cannot change the instruction set, so a function ends "pop {rN}; [add sp, #n;] bx rN". */
static bool was_popped(ArmCode code, uint32_t address, unsigned number) {
    uint32_t before = gf_arm_opcode(code, address - 2, true);
    if ((before & 0xFF80) == 0xB000) /* ADD SP */
        before = gf_arm_opcode(code, address - 4, true);
    return (before & 0xFF00) == 0xBC00 && number < 8 && before >> number & 1;
}

static ArmBranch thumb_branch(ArmCode code, uint32_t address) {
    uint32_t opcode = gf_arm_opcode(code, address, true), before = gf_arm_opcode(code, address - 2, true);
    if (opcode >= 0xD000 && opcode < 0xDE00) /* Bcc */
        return direct(ARM_JUMP, address + 4 + 2 * sign_extend(opcode, 8));
    if ((opcode & 0xF800) == 0xE000) /* B */
        return direct(ARM_JUMP, address + 4 + 2 * sign_extend(opcode, 11));
    if ((opcode & 0xF800) == 0xF800) /* the second half of BL, which can also stand alone */
        return (ArmBranch){.kind = ARM_CALL, .simple = true};
    if (gf_arm_loads_pc(opcode, true))
        return (ArmBranch){.kind = ARM_RETURN};

    bool is_bx = (opcode & 0xFF00) == 0x4700, moves_to_pc = (opcode & 0xFF87) == 0x4687;
    bool adds_to_pc = (opcode & 0xFF87) == 0x4487;
    if (!is_bx && !moves_to_pc && !adds_to_pc)
        return (ArmBranch){.kind = ARM_NO_BRANCH};
    unsigned source = opcode >> 3 & 15;
    if (before == THUMB_MOV_LR_PC)
        return (ArmBranch){.kind = ARM_CALL, .simple = true};
    bool returns = source == ARM_LR || was_popped(code, address, source);
    return (ArmBranch){.kind = returns ? ARM_RETURN : ARM_JUMP, .simple = true};
}

static bool is_arm_bx(uint32_t opcode) {
    return (opcode & 0x0FFFFFF0) == 0x012FFF10;
}

/* What an instruction that writes the PC means, unless the one before it makes it a call. */
static ArmBranchKind arm_indirect_kind(uint32_t opcode) {
    bool to_pc = (opcode >> 12 & 15) == ARM_PC, from_stack = (opcode >> 16 & 15) == ARM_SP;
    if (opcode == ARM_SUBS_PC_LR_4)
        return ARM_RETURN_FROM_INTERRUPT;
    if (opcode == ARM_MOVS_PC_LR)
        return ARM_RETURN_FROM_SWI;
    if (is_arm_bx(opcode))
        return (opcode & 15) == ARM_LR ? ARM_RETURN : ARM_JUMP;
    if ((opcode & 0x0E108000) == 0x08108000) /* LDM with PC */
        return ARM_RETURN;
    if ((opcode & 0x0C100000) == 0x04100000 && to_pc) /* LDR */
        return from_stack ? ARM_RETURN : ARM_JUMP;
    /* Multiplies, halfword transfers, comparisons and MSR share the arithmetic instructions' space. */
    bool is_arithmetic =
        (opcode & 0x0C000000) == 0 && (opcode & 0x02000090) != 0x90 && (opcode & 0x01800000) != 0x01000000;
    if (is_arithmetic && to_pc)
        return opcode == ARM_MOV_PC_LR ? ARM_RETURN : ARM_JUMP;
    return ARM_NO_BRANCH;
}

static ArmBranch arm_branch(ArmCode code, uint32_t address) {
    uint32_t opcode = gf_arm_opcode(code, address, false) & ARM_WITHOUT_CONDITION;
    if (opcode >> 25 == 5) /* B and BL */
        return direct(opcode >> 24 & 1 ? ARM_CALL : ARM_JUMP, address + 8 + 4 * sign_extend(opcode, 24));
    ArmBranch branch = {.kind = arm_indirect_kind(opcode), .simple = is_arm_bx(opcode)};
    uint32_t before = gf_arm_opcode(code, address - 4, false) & ARM_WITHOUT_CONDITION;
    if (branch.kind != ARM_NO_BRANCH && (before == ARM_MOV_LR_PC || before == ARM_ADD_LR_PC_0))
        branch.kind = ARM_CALL;
    return branch;
}

ArmBranch gf_arm_branch(ArmCode code, uint32_t address, bool thumb) {
    return thumb ? thumb_branch(code, address) : arm_branch(code, address);
}

bool gf_arm_is_conditional_branch(uint32_t opcode, bool thumb) {
    if (thumb)
        return opcode >= 0xD000 && opcode < 0xDE00;
    uint32_t operation = opcode & ARM_WITHOUT_CONDITION;
    bool branches = operation >> 25 == 5 || arm_indirect_kind(operation) != ARM_NO_BRANCH;
    return branches && opcode >> 28 < ALWAYS;
}

bool gf_arm_always_branches(ArmCode code, uint32_t address, bool thumb) {
    uint32_t opcode = gf_arm_opcode(code, address, thumb);
    bool has_condition = thumb ? gf_arm_is_conditional_branch(opcode, true) : opcode >> 28 != ALWAYS;
    return !has_condition && gf_arm_branch(code, address, thumb).kind != ARM_NO_BRANCH;
}

bool gf_arm_is_trap(uint32_t opcode, bool thumb) {
    if (thumb)
        return opcode == 0xDEFF || opcode == 0xDEFE;
    return opcode == 0xE7F000F0 || opcode == 0xE7FFDEFE;
}

/* Thumb makes room for an array of variable length with "mov rN, sp; subs rN, rN, rM; mov sp, rN". */
static bool follows_copy_of_sp(ArmCode code, uint32_t address) {
    enum { MOST_BETWEEN = 6 };
    for (uint32_t back = 1; back <= MOST_BETWEEN; back++) {
        bool copies = (gf_arm_opcode(code, address - 2 * back, true) & 0xFF78) == 0x4668; /* MOV rN, SP */
        if (!copies)
            continue;
        for (uint32_t at = address - 2 * back; at != address; at += 2)
            if ((gf_arm_opcode(code, at, true) & 0xFE00) == 0x1A00) /* SUBS */
                return true;
    }
    return false;
}

/* ARM code may work out the room for `alloca` in another register: "sub rN, rM, rSize; ...; mov sp, rN". */
static bool moves_difference_to_sp(ArmCode code, uint32_t address) {
    enum { REACH = 4 };
    uint32_t opcode = gf_arm_opcode(code, address, false);
    if ((opcode & 0x0FEFFFF0) != 0x01A0D000)
        return false;
    uint32_t subtraction = 0x00400000 | (opcode & 15) << 12;
    for (uint32_t back = 1; back <= REACH; back++)
        if ((gf_arm_opcode(code, address - 4 * back, false) & 0x0FE0F000) == subtraction)
            return true;
    return false;
}

bool gf_arm_makes_frame(ArmCode code, uint32_t address, bool thumb) {
    uint32_t opcode = gf_arm_opcode(code, address, thumb);
    if (!thumb)
        return (opcode & 0x0DEFF000) == 0x004DD000 /* SUB SP, SP */ || moves_difference_to_sp(code, address);
    if ((opcode & 0xFF80) == 0xB080 || (opcode & 0xFF87) == 0x4485) /* SUB SP, #n and ADD SP, rN */
        return true;
    return (opcode & 0xFF87) == 0x4685 && follows_copy_of_sp(code, address); /* MOV SP, rN */
}

uint32_t gf_arm_frame_size(uint32_t opcode, bool thumb) {
    if (thumb)
        return (opcode & 0xFF80) == 0xB080 ? (opcode & 0x7F) * 4 : 0; /* SUB SP, #n */
    if ((opcode & 0x0FEFF000) != 0x024DD000)                          /* SUB SP, SP, #n */
        return 0;
    uint32_t byte = opcode & 0xFF, rotation = (opcode >> 8 & 15) * 2;
    return byte >> rotation | byte << (-rotation & 31);
}

bool gf_arm_replaces_sp(ArmCode code, uint32_t address, bool thumb) {
    if (gf_arm_makes_frame(code, address, thumb))
        return false;
    uint32_t opcode = gf_arm_opcode(code, address, thumb);
    if (thumb)
        return (opcode & 0xFF87) == 0x4685;       /* MOV SP, rN */
    return (opcode & 0x0DEFF000) == 0x01A0D000 || /* MOV SP */
           (opcode & 0x0C10F000) == 0x0410D000 || /* LDR SP */
           (opcode & 0x0E102000) == 0x08102000;   /* LDM with SP */
}

bool gf_arm_shifts_by_register(uint32_t opcode, bool thumb) {
    enum { LSL = 2, LSR = 3, ASR = 4, ROR = 7, SHIFTS = 1 << LSL | 1 << LSR | 1 << ASR | 1 << ROR };
    if (thumb)
        return (opcode & 0xFC00) == 0x4000 && SHIFTS >> (opcode >> 6 & 15) & 1;
    /* BX has the same bits, in the place of a comparison that sets no flags. */
    return (opcode & 0x0E000090) == 0x10 && (opcode & 0x01900000) != 0x01000000;
}

bool gf_arm_loads_pc(uint32_t opcode, bool thumb) {
    if (thumb)
        return (opcode & 0xFF00) == 0xBD00; /* POP */
    bool is_ldr = (opcode & 0x0C10F000) == 0x0410F000, is_ldm = (opcode & 0x0E108000) == 0x08108000;
    return is_ldr || is_ldm;
}
