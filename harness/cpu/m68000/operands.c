#include "cpu/m68000/operands.h"

#include "base/bytes.h"
#include "base/memory.h"

enum { OPERAND_SIZE = 4, LOOP_BYTES = 32 };

uint32_t gf_m68000_find_operand(GfCode code, uint32_t value) {
    for (uint32_t offset = 0; offset + OPERAND_SIZE <= code.size; offset += 2)
        if (gf_be32(code.bytes + offset) == value)
            return offset;
    return code.size;
}

void gf_m68000_operands_of_loop(GfCode code, uint32_t offset, uint32_t **values) {
    for (uint32_t at = offset + OPERAND_SIZE; at <= offset + LOOP_BYTES && at + OPERAND_SIZE <= code.size;
         at += 2)
        arrput(*values, gf_be32(code.bytes + at));
}
