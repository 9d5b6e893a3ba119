#include "cpu/instruction.h"
#include "cpu/z80/z80.h"

/* Only branches have their true cycles. Any other instruction takes at least those of fetching its bytes. */
enum { CYCLES_PER_BYTE = 3, REPEAT_VARIABILITY = 1000 };

/* LDIR, OTIR and their like. */
static bool repeats(const uint8_t *bytes) {
    return bytes[0] == GF_Z80_EXTENDED && (bytes[1] & 0xF4) == 0xB0;
}

GfInstruction gf_z80_decode_instruction(const uint8_t *bytes, uint32_t pointer) {
    GfZ80Instruction decoded = gf_z80_decode(bytes, (uint16_t)pointer);
    uint32_t cycles = 1 + CYCLES_PER_BYTE * decoded.length;
    GfInstruction instruction = {.size = decoded.length,
                                 .cycles = cycles,
                                 .cycles_if_taken = cycles,
                                 .variability = repeats(bytes) ? REPEAT_VARIABILITY : 0};
    if (decoded.flow == GF_Z80_PLAIN || decoded.flow == GF_Z80_HALT)
        return instruction;
    instruction.cycles_if_taken = decoded.cycles;
    instruction.has_target = gf_z80_holds_target(&decoded);
    instruction.target = decoded.target;
    instruction.is_conditional = gf_z80_is_conditional(&decoded);
    if (decoded.flow == GF_Z80_CALL)
        instruction.flow = GF_CALLS;
    else
        instruction.flow = decoded.flow == GF_Z80_JUMP ? GF_JUMPS : GF_RETURNS;
    return instruction;
}
