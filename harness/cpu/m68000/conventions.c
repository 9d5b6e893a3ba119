/* GCC's convention, as SGDK builds with it: an int has 32 bits. */
#include "cpu/m68000/conventions.h"

#include "cpu/m68000/m68000.h"

enum { LONG = 4, WORD = 2 };

/* Every argument is on the stack, widened to a long. */
static uint32_t locate_arguments(const GfCallShape *shape, GfLocation *locations) {
    uint32_t offset = M68000_CALL_FRAME;
    for (int i = 0; i < shape->argument_count; i++) {
        uint32_t size = gf_round_up(shape->arguments[i].size, LONG);
        locations[i] = gf_is_scalar(shape->arguments[i]) ? gf_on_stack(offset, size) : gf_no_location();
        offset += size;
    }
    return offset;
}

static GfLocation locate_result(GfValueShape result) {
    if (!gf_is_scalar(result))
        return gf_no_location();
    if (result.size > LONG)
        return gf_in_registers(M68000_D0, M68000_D0 + 1, 2 * LONG);
    return gf_in_register(M68000_D0, LONG);
}

const GfCallingConvention gf_m68000_conventions[] = {
    {.name = "gcc",
     .link_register = GF_NO_REGISTER,
     .pointer_size = LONG,
     .stack_alignment = WORD,
     .locate_arguments = locate_arguments,
     .locate_result = locate_result},
    {0},
};
