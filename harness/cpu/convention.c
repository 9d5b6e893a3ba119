#include "cpu/convention.h"

#include <string.h>

#include "cpu/arm/arm.h"

const GfCallingConvention *gf_convention_named(const GfCpu *cpu, const char *name) {
    for (const GfCallingConvention *convention = cpu->conventions; convention->name; convention++)
        if (strcmp(convention->name, name) == 0)
            return convention;
    return NULL;
}

static uint32_t bits_in_each_register(GfLocation location) {
    return 8 * (location.high == GF_NO_REGISTER ? location.size : location.size / 2);
}

static uint32_t shift_of_byte(const GfCpu *cpu, GfLocation location, uint32_t index) {
    return 8 * (cpu->big_endian ? location.size - 1 - index : index);
}

uint64_t gf_location_read(const GfCpu *cpu, GfLocation location, const GfRegisters *registers,
                          const uint8_t *stack) {
    uint64_t value = 0;
    if (location.low == GF_NO_REGISTER) {
        for (uint32_t i = 0; i < location.size; i++)
            value |= (uint64_t)stack[location.stack_offset + i] << shift_of_byte(cpu, location, i);
        return value;
    }
    uint32_t bits = bits_in_each_register(location);
    uint64_t mask = (1ULL << bits) - 1;
    value = registers->values[location.low] >> location.shift & mask;
    if (location.high != GF_NO_REGISTER)
        value |= (registers->values[location.high] & mask) << bits;
    return value;
}

static void replace_bits(uint32_t *bits, uint64_t mask, uint64_t value) {
    *bits = (uint32_t)((*bits & ~mask) | (value & mask));
}

void gf_location_write(const GfCpu *cpu, GfLocation location, uint64_t value, GfRegisters *registers,
                       uint8_t *stack) {
    if (location.low == GF_NO_REGISTER) {
        for (uint32_t i = 0; i < location.size; i++)
            stack[location.stack_offset + i] = (uint8_t)(value >> shift_of_byte(cpu, location, i));
        return;
    }
    uint32_t bits = bits_in_each_register(location);
    uint64_t mask = (1ULL << bits) - 1;
    replace_bits(&registers->values[location.low], mask << location.shift, value << location.shift);
    if (location.high != GF_NO_REGISTER)
        replace_bits(&registers->values[location.high], mask, value >> bits);
}

void gf_set_code_pointer(const GfCpu *cpu, uint32_t pointer, GfRegisters *registers) {
    registers->values[cpu->pc] = (cpu->is_banked ? (uint16_t)pointer : pointer) & ~cpu->code_pointer_flags;
    if (cpu->code_pointer_flags == ARM_THUMB_BIT)
        replace_bits(&registers->values[ARM_CPSR], ARM_CPSR_THUMB,
                     pointer & ARM_THUMB_BIT ? ARM_CPSR_THUMB : 0);
}
