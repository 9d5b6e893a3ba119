#include "cpu/arm/flow.h"

#include "cpu/arm/arm.h"

/* The undefined encodings that a compiler's trap uses, and Thumb's that ARMv4T lacks. */
static bool is_undefined(uint32_t opcode, bool thumb) {
    if (thumb)
        return (opcode & 0xFF00) == 0xDE00 || (opcode & 0xF800) == 0xE800;
    return (opcode & 0x0E000010) == 0x06000010 || opcode >> 28 == 0xF;
}

GfFlow gf_arm_decode_flow(const uint8_t window[GF_FLOW_WINDOW], uint32_t pointer) {
    uint32_t thumb = pointer & ARM_THUMB_BIT, address = gf_arm_address_of(pointer);
    uint8_t ring[GF_FLOW_WINDOW];
    for (uint32_t i = 0; i < GF_FLOW_WINDOW; i++)
        ring[(address - GF_FLOW_MIDDLE + i) % GF_FLOW_WINDOW] = window[i];
    ArmCode code = {ring, GF_FLOW_WINDOW - 1};

    uint32_t size = gf_arm_instruction_size(thumb), opcode = gf_arm_opcode(code, address, thumb);
    if (address % size != 0 || is_undefined(opcode, thumb))
        return (GfFlow){.kind = GF_FLOW_UNKNOWN};
    GfFlow flow = {.kind = GF_FLOW_NEXT,
                   .is_conditional = gf_arm_is_conditional_branch(opcode, thumb),
                   .next = pointer + size};
    ArmBranch branch = gf_arm_branch(code, address, thumb);
    if (branch.kind == ARM_JUMP) {
        flow.kind = branch.direct ? GF_FLOW_JUMP : GF_FLOW_UNKNOWN;
        flow.target = branch.target | thumb;
    } else if (branch.kind != ARM_NO_BRANCH && branch.kind != ARM_CALL) {
        flow.kind = GF_FLOW_RETURN;
    }
    return flow;
}
