/* SDCC's conventions. Version 1 is its default since 4.2, and version 0 was before. */
#include "cpu/z80/conventions.h"

#include "cpu/z80/registers.h"

enum { BYTE = 1, WORD = 2, LONG = 4 };

static bool fits_registers(GfValueShape value) {
    return gf_is_scalar(value) && value.size <= LONG;
}

static GfLocation in_a(void) {
    GfLocation location = gf_in_register(GF_Z80_AF, BYTE);
    location.shift = 8;
    return location;
}

/* Puts the arguments from `first` on above the return address, with no padding. The address for a result that
   fits no registers comes before them. */
static uint32_t locate_on_stack(const GfCallShape *shape, int first, GfLocation *locations) {
    uint32_t offset = WORD;
    if (shape->result.size > 0 && !fits_registers(shape->result))
        offset += WORD;
    for (int i = first; i < shape->argument_count; i++) {
        GfValueShape argument = shape->arguments[i];
        locations[i] = gf_is_scalar(argument) ? gf_on_stack(offset, argument.size) : gf_no_location();
        offset += argument.size;
    }
    return offset;
}

static uint32_t locate_arguments_0(const GfCallShape *shape, GfLocation *locations) {
    return locate_on_stack(shape, 0, locations);
}

/* L, HL or DEHL. */
static GfLocation locate_result_0(GfValueShape result) {
    if (!fits_registers(result))
        return gf_no_location();
    if (result.size > WORD)
        return gf_in_registers(GF_Z80_DE, GF_Z80_HL, LONG);
    return gf_in_register(GF_Z80_HL, result.size);
}

/* A, the given pair, or HLDE. */
static GfLocation in_registers_1(GfValueShape value, GfZ80Register pair) {
    if (value.size == BYTE)
        return in_a();
    if (value.size == WORD)
        return gf_in_register(pair, WORD);
    return gf_in_registers(GF_Z80_HL, GF_Z80_DE, LONG);
}

static uint32_t locate_arguments_1(const GfCallShape *shape, GfLocation *locations) {
    if (shape->is_variadic || shape->argument_count == 0 || !fits_registers(shape->arguments[0]))
        return locate_on_stack(shape, 0, locations);
    GfValueShape first = shape->arguments[0];
    locations[0] = in_registers_1(first, GF_Z80_HL);
    if (shape->argument_count == 1 || first.size > WORD || !fits_registers(shape->arguments[1]))
        return locate_on_stack(shape, 1, locations);
    GfValueShape second = shape->arguments[1];
    if (second.size > WORD || (second.size == BYTE && first.size != BYTE))
        return locate_on_stack(shape, 1, locations);
    locations[1] = gf_in_register(second.size == BYTE ? GF_Z80_HL : GF_Z80_DE, second.size);
    return locate_on_stack(shape, 2, locations);
}

static GfLocation locate_result_1(GfValueShape result) {
    return fits_registers(result) ? in_registers_1(result, GF_Z80_DE) : gf_no_location();
}

/* __z88dk_fastcall, which MSXgl uses: its one argument is where version 0 has a result. */
static uint32_t locate_arguments_fastcall(const GfCallShape *shape, GfLocation *locations) {
    if (shape->argument_count == 0)
        return locate_on_stack(shape, 0, locations);
    locations[0] = locate_result_0(shape->arguments[0]);
    return locate_on_stack(shape, 1, locations);
}

const GfCallingConvention gf_z80_conventions[] = {
    {.name = "sdcccall(1)",
     .link_register = GF_NO_REGISTER,
     .pointer_size = WORD,
     .stack_alignment = BYTE,
     .locate_arguments = locate_arguments_1,
     .locate_result = locate_result_1},
    {.name = "sdcccall(0)",
     .link_register = GF_NO_REGISTER,
     .pointer_size = WORD,
     .stack_alignment = BYTE,
     .locate_arguments = locate_arguments_0,
     .locate_result = locate_result_0},
    {.name = "z88dk_fastcall",
     .link_register = GF_NO_REGISTER,
     .pointer_size = WORD,
     .stack_alignment = BYTE,
     .locate_arguments = locate_arguments_fastcall,
     .locate_result = locate_result_0},
    {0},
};
