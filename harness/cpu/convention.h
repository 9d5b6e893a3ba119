/* Reading and writing arguments and results where a calling convention puts them. */
#pragma once

#include "cpu/cpu.h"

/* NULL if the CPU has none of that name. */
const GfCallingConvention *gf_convention_named(const GfCpu *cpu, const char *name);

/* `stack` has the bytes from the stack pointer up. Bits above the size of the value's own type mean nothing,
   so cut them off what is read, and extend the sign of what is written. */
uint64_t gf_location_read(const GfCpu *cpu, GfLocation location, const GfRegisters *registers,
                          const uint8_t *stack);
void gf_location_write(const GfCpu *cpu, GfLocation location, uint64_t value, GfRegisters *registers,
                       uint8_t *stack);

/* Makes the code at a pointer, which may have a bank or flags, the next to run. */
void gf_set_code_pointer(const GfCpu *cpu, uint32_t pointer, GfRegisters *registers);

/* For the conventions themselves. */

static inline GfLocation gf_no_location(void) {
    return (GfLocation){.low = GF_NO_REGISTER, .high = GF_NO_REGISTER};
}

static inline GfLocation gf_in_register(int position, uint32_t size) {
    return (GfLocation){.size = size, .low = position, .high = GF_NO_REGISTER};
}

static inline GfLocation gf_in_registers(int high, int low, uint32_t size) {
    return (GfLocation){.size = size, .low = low, .high = high};
}

static inline GfLocation gf_on_stack(uint32_t offset, uint32_t size) {
    return (GfLocation){.size = size, .low = GF_NO_REGISTER, .high = GF_NO_REGISTER, .stack_offset = offset};
}

/* Whether it is an integer or a pointer, of which a location can be read. */
static inline bool gf_is_scalar(GfValueShape shape) {
    return !shape.is_struct && shape.size > 0 && shape.size <= sizeof(uint64_t);
}

static inline uint32_t gf_round_up(uint32_t size, uint32_t unit) {
    return (size + unit - 1) / unit * unit;
}
