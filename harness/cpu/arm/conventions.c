/* The Procedure Call Standard for the Arm Architecture, which GCC, LLVM and Rust follow. */
#include "cpu/arm/conventions.h"

#include "cpu/arm/arm.h"

enum { WORD = 4, DOUBLE_WORD = 8, BYTES_IN_REGISTERS = 4 * WORD };

static GfLocation in_registers(uint32_t first, uint32_t size) {
    if (size == WORD)
        return gf_in_register((int)first, WORD);
    return gf_in_registers((int)first + 1, (int)first, DOUBLE_WORD);
}

static GfLocation at_offset(uint32_t offset, uint32_t size) {
    if (offset < BYTES_IN_REGISTERS)
        return in_registers(offset / WORD, size);
    return gf_on_stack(offset - BYTES_IN_REGISTERS, size);
}

/* Arguments lie as the members of a struct would, each widened to a word, and r0 to r3 hold its first four
   words. The address for a result that is a large struct comes first. */
static uint32_t locate_arguments(const GfCallShape *shape, GfLocation *locations) {
    uint32_t offset = shape->result.is_struct && shape->result.size > WORD ? WORD : 0;
    for (int i = 0; i < shape->argument_count; i++) {
        uint32_t size = gf_round_up(shape->arguments[i].size, WORD);
        locations[i] = gf_no_location();
        if (gf_is_scalar(shape->arguments[i])) {
            offset = gf_round_up(offset, size);
            locations[i] = at_offset(offset, size);
        }
        offset += size;
    }
    return offset > BYTES_IN_REGISTERS ? offset - BYTES_IN_REGISTERS : 0;
}

static GfLocation locate_result(GfValueShape result) {
    return gf_is_scalar(result) ? in_registers(0, gf_round_up(result.size, WORD)) : gf_no_location();
}

const GfCallingConvention gf_arm_conventions[] = {
    {.name = "aapcs",
     .link_register = ARM_LR,
     .pointer_size = WORD,
     .stack_alignment = DOUBLE_WORD,
     .locate_arguments = locate_arguments,
     .locate_result = locate_result},
    {0},
};
