#include "cpu/z80/flow.h"

#include "cpu/z80/z80.h"

GfFlow gf_z80_decode_flow(const uint8_t window[GF_FLOW_WINDOW], uint32_t pointer) {
    GfZ80Instruction instruction = gf_z80_decode(window + GF_FLOW_MIDDLE, (uint16_t)pointer);
    GfFlow flow = {.kind = GF_FLOW_NEXT, .next = instruction.next};
    if (instruction.flow == GF_Z80_PLAIN || instruction.flow == GF_Z80_HALT)
        return flow;
    flow.is_conditional = gf_z80_is_conditional(&instruction);
    if (instruction.flow == GF_Z80_RETURN) {
        flow.kind = GF_FLOW_RETURN;
    } else if (instruction.flow == GF_Z80_JUMP) {
        flow.kind = gf_z80_holds_target(&instruction) ? GF_FLOW_JUMP : GF_FLOW_UNKNOWN;
        flow.target = instruction.target;
    }
    return flow;
}
