/* The cycles of the ARM7TDMI's instructions, in memory with no wait states. */
#include "cpu/arm/arm.h"
#include "cpu/instruction.h"

enum { REFILL_CYCLES = 2 }; /* of the pipeline, after a branch */
enum { ACCESS_VARIABILITY = 4, MULTIPLY_VARIABILITY = 3 };

static GfInstruction computing(uint32_t cycles) {
    return (GfInstruction){.cycles = cycles};
}

static GfInstruction multiplying(uint32_t cycles) {
    return (GfInstruction){.cycles = cycles, .variability = MULTIPLY_VARIABILITY};
}

/* A load takes one more cycle to put its last value in a register. */
static GfInstruction transferring(uint32_t count, bool loads) {
    return (GfInstruction){.cycles = 1 + count + loads, .variability = count * ACCESS_VARIABILITY};
}

static GfInstruction time_thumb(uint32_t opcode) {
    bool loads = opcode & 0x0800;
    if ((opcode & 0xFFC0) == 0x4340) /* MUL */
        return multiplying(2);
    if (gf_arm_shifts_by_register(opcode, true))
        return computing(2);
    if ((opcode & 0xFE00) == 0x5600) /* LDRSB */
        return transferring(1, true);
    if (opcode >= 0x4800 && opcode < 0xA000)
        return transferring(1, loads);
    if ((opcode & 0xF600) == 0xB400) /* PUSH and POP */
        return transferring((uint32_t)__builtin_popcount(opcode & 0x1FF), loads);
    if ((opcode & 0xF000) == 0xC000) /* STMIA and LDMIA */
        return transferring((uint32_t)__builtin_popcount(opcode & 0xFF), loads);
    return computing(1);
}

static GfInstruction time_arm(uint32_t opcode) {
    bool loads = opcode >> 20 & 1;
    if ((opcode & 0x0F0000F0) == 0x90) /* one more cycle to accumulate, and one for a long result */
        return multiplying(2 + (opcode >> 21 & 1) + (opcode >> 23 & 1));
    if ((opcode & 0x0E000090) == 0x90 || (opcode & 0x0C000000) == 0x04000000) /* one register's transfer */
        return transferring(1, loads);
    if ((opcode & 0x0E000000) == 0x08000000) /* STM and LDM */
        return transferring((uint32_t)__builtin_popcount(opcode & 0xFFFF), loads);
    return computing(gf_arm_shifts_by_register(opcode, false) ? 2 : 1);
}

/* A load or a shift into its own source would make progress, as along a list. */
static bool thumb_only_tests(uint32_t opcode) {
    bool has_other_source = (opcode & 7) != (opcode >> 3 & 7);
    bool loads = opcode >= 0x6000 && opcode < 0x9000 && opcode & 0x0800, shifts = opcode < 0x1800;
    if (loads || shifts)
        return has_other_source;
    bool takes_constant = (opcode & 0xF000) == 0x2000 || (opcode & 0xF800) == 0x4800; /* MOV, CMP and LDR */
    return takes_constant || (opcode & 0xFFC0) == 0x4000 ||
           (opcode & 0xFF40) == 0x4200; /* AND, TST and CMP */
}

static bool arm_only_tests(uint32_t opcode) {
    bool loads = (opcode & 0x0F300000) == 0x05100000 || (opcode & 0x0F7000F0) == 0x015000B0;
    if (loads)
        return (opcode >> 12 & 15) != (opcode >> 16 & 15);
    return (opcode & 0x0D900000) == 0x01100000 ||
           (opcode & 0x0FE00000) == 0x02000000; /* comparisons, and AND */
}

/* A variable's address is in any register but the stack pointer, the PC or ARM's frame pointer. */
static void note_access(GfInstruction *instruction, uint32_t opcode, bool thumb) {
    enum { FRAME_POINTER = 11 };
    bool accesses, loads;
    if (thumb) {
        accesses = (opcode >= 0x5000 && opcode < 0x9000) || (opcode & 0xF000) == 0xC000;
        loads = opcode & 0x0800 || (opcode & 0xFE00) == 0x5600;
    } else {
        uint32_t base = opcode >> 16 & 15;
        bool moves_halfword = (opcode & 0x0E000090) == 0x90 && opcode & 0x60;
        bool moves =
            moves_halfword || (opcode & 0x0C000000) == 0x04000000 || (opcode & 0x0E000000) == 0x08000000;
        accesses = moves && base != ARM_SP && base != ARM_PC && base != FRAME_POINTER;
        loads = opcode >> 20 & 1;
    }
    instruction->loads = accesses && loads;
    instruction->stores = accesses && !loads;
}

/* Thumb's BL is two instructions, which count as one here. */
static GfInstruction decode_thumb_call(uint32_t high, uint32_t low, uint32_t address) {
    enum { SIGN = 1 << 22 };
    uint32_t offset = (high & 0x7FF) << 12 | (low & 0x7FF) << 1;
    return (GfInstruction){4,
                           GF_CALLS,
                           .has_target = true,
                           .only_tests = true,
                           .target = address + 4 + (offset ^ SIGN) - SIGN,
                           .cycles = 2 + REFILL_CYCLES,
                           .cycles_if_taken = 2 + REFILL_CYCLES};
}

/* The undefined encodings that a compiler's trap uses, and Thumb's that ARMv4T lacks. */
static bool is_undefined(uint32_t opcode, bool thumb) {
    if (thumb)
        return (opcode & 0xFF00) == 0xDE00 || (opcode & 0xF800) == 0xE800;
    return (opcode & 0x0E000010) == 0x06000010 || opcode >> 28 == 0xF;
}

GfInstruction gf_arm_decode_instruction(const uint8_t *bytes, uint32_t pointer) {
    enum { ALWAYS = 14 };
    bool thumb = pointer & ARM_THUMB_BIT;
    uint32_t address = gf_arm_address_of(pointer), opcode = thumb ? gf_le16(bytes) : gf_le32(bytes);
    if (address % gf_arm_instruction_size(thumb) != 0 || is_undefined(opcode, thumb))
        return (GfInstruction){gf_arm_instruction_size(thumb), .flow = GF_TRAPS};
    if (thumb && (opcode & 0xF800) == 0xF000 && (gf_le16(bytes + 2) & 0xF800) == 0xF800)
        return decode_thumb_call(opcode, gf_le16(bytes + 2), address);

    GfInstruction instruction = thumb ? time_thumb(opcode) : time_arm(opcode);
    instruction.size = gf_arm_instruction_size(thumb);
    instruction.cycles_if_taken = instruction.cycles + REFILL_CYCLES;
    instruction.only_tests = thumb ? thumb_only_tests(opcode) : arm_only_tests(opcode);
    note_access(&instruction, opcode, thumb);
    if (!thumb && opcode >> 28 != ALWAYS) {
        instruction.variability += instruction.cycles - 1;
        instruction.cycles = 1;
    }
    ArmBranch branch =
        gf_arm_branch((ArmCode){bytes - GF_DECODED_BEFORE, UINT32_MAX}, GF_DECODED_BEFORE, thumb);
    if (branch.kind == ARM_NO_BRANCH)
        return instruction;
    instruction.only_tests = true;
    instruction.has_target = branch.direct;
    instruction.target = branch.target - GF_DECODED_BEFORE + address;
    instruction.is_conditional = gf_arm_is_conditional_branch(opcode, thumb);
    if (branch.kind == ARM_CALL)
        instruction.flow = GF_CALLS;
    else
        instruction.flow = branch.kind == ARM_JUMP ? GF_JUMPS : GF_RETURNS;
    return instruction;
}
