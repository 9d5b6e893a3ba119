/* Numbers, enums and pointers: between their bits and their values. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/text.h"
#include "machine/source/variable.h"
#include "machine/state.h"

static const GfCpu *cpu_of(const GfMachine *machine) {
    return gf_main_cpu(machine->rom->console);
}

typedef union {
    uint32_t bits;
    float real;
} Single;

typedef union {
    uint64_t bits;
    double real;
} Double;

/* The function whose entry a pointer of this type would reach at the address, or NULL. A function's type is
   opaque, as void is. */
static const GfSymbol *function_pointed_at(const GfMachine *machine, const GfDataType *type,
                                           uint32_t address) {
    if (type->target->kind != GF_DATA_OPAQUE)
        return NULL;
    const GfSymbol *function = gf_symbols_function_at(machine->symbols, address);
    return function && function->address == address ? function : NULL;
}

/* As gf_address would give it: without the bits that the console does not decode, or Thumb's. */
static uint32_t address_of_pointer(const GfMachine *machine, const GfDataType *type, uint32_t pointer) {
    uint32_t address = pointer & cpu_of(machine)->address_mask;
    uint32_t flags = address & cpu_of(machine)->code_pointer_flags;
    const GfSymbol *function = flags ? function_pointed_at(machine, type, address - flags) : NULL;
    return function && function->pointer_flags == flags ? function->address : address;
}

GfValue gf_scalar_from_bits(const GfMachine *machine, const GfDataType *type, uint64_t bits) {
    if (type->kind == GF_DATA_OPAQUE)
        return (GfValue){GF_VALUE_UNKNOWN, .text = "goldframe cannot read a value of its type"};
    uint32_t width = gf_width_of(type);
    bits = bits >> type->bit_shift & gf_low_bits(width);
    if (type->kind == GF_DATA_FLOAT)
        return (GfValue){GF_VALUE_REAL, .real = type->size == sizeof(float) ? (Single){(uint32_t)bits}.real
                                                                            : (Double){bits}.real};
    if (type->kind == GF_DATA_POINTER)
        bits = address_of_pointer(machine, type, (uint32_t)bits);
    uint64_t sign = type->is_signed ? UINT64_C(1) << (width - 1) : 0;
    GfValue value = {GF_VALUE_INTEGER, .integer = (int64_t)((bits ^ sign) - sign)};
    /* A bool that holds anything else has been overwritten, which the number shows. */
    if (type->kind == GF_DATA_BOOL && bits <= 1)
        value.kind = GF_VALUE_BOOLEAN;
    for (ptrdiff_t i = 0; i < arrlen(type->enumerators); i++)
        if (type->enumerators[i].value == value.integer)
            return (GfValue){GF_VALUE_ENUM, .integer = value.integer, .text = type->enumerators[i].name};
    return value;
}

GfValue gf_scalar_from_bytes(const GfMachine *machine, const GfDataType *type, const uint8_t *bytes) {
    uint32_t size = type->kind == GF_DATA_OPAQUE ? 0 : type->size;
    return gf_scalar_from_bits(machine, type, gf_number_in(bytes, size, cpu_of(machine)->big_endian));
}

static bool find_enumerator(const GfDataType *type, const char *name, int64_t *number, GfError *error) {
    if (!arrlen(type->enumerators))
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "the symbols do not say that it is an enum, so give a number");
    for (ptrdiff_t i = 0; i < arrlen(type->enumerators); i++) {
        if (strcmp(type->enumerators[i].name, name) == 0) {
            *number = type->enumerators[i].value;
            return true;
        }
    }
    const char **names = NULL;
    for (ptrdiff_t i = 0; i < arrlen(type->enumerators); i++)
        arrput(names, type->enumerators[i].name);
    arrput(names, NULL);
    gf_error_unknown(error, "enumerator", name, names);
    arrfree(names);
    return false;
}

static bool integer_of(const GfDataType *type, const GfValue *value, int64_t *number, GfError *error) {
    if (value->kind == GF_VALUE_ENUM && value->text)
        return find_enumerator(type, value->text, number, error);
    *number = value->integer;
    if (value->kind != GF_VALUE_REAL)
        return true;
    if (value->real != floor(value->real) || fabs(value->real) >= 0x1p63)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "it holds whole numbers, and not %g", value->real);
    *number = (int64_t)value->real;
    return true;
}

static bool check_range(const GfDataType *type, int64_t number, GfError *error) {
    uint32_t width = type->kind == GF_DATA_BOOL ? 1 : gf_width_of(type);
    if (width == 64)
        return true;
    int64_t least = type->is_signed ? -(INT64_C(1) << (width - 1)) : 0;
    int64_t most = least + (int64_t)gf_low_bits(width);
    if (number >= least && number <= most)
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE, "%" PRId64 " does not fit: it holds %" PRId64 " to %" PRId64,
                      number, least, most);
}

static bool real_to_bits(const GfDataType *type, const GfValue *value, uint64_t *bits, GfError *error) {
    if (value->kind != GF_VALUE_REAL && value->kind != GF_VALUE_INTEGER)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "it holds a number");
    double real = value->kind == GF_VALUE_REAL ? value->real : (double)value->integer;
    if (type->size == sizeof(double)) {
        *bits = (Double){.real = real}.bits;
        return true;
    }
    if (isfinite(real) && fabs(real) > FLT_MAX)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "%g does not fit in a float", real);
    *bits = (Single){.real = (float)real}.bits;
    return true;
}

/* The game compares its pointers with all the bits that the linker gave them, as SGDK's 0xE0FF0000 has.
   The heap and the stack have no symbols, and take those of another in their memory area. */
static uint32_t unused_bits_at(const GfMachine *machine, uint32_t address) {
    const GfSymbol *symbol = gf_symbols_symbol_at(machine->symbols, address);
    if (symbol)
        return symbol->unused_bits;
    const GfMemoryArea *area = gf_area_at(machine->rom->console, address);
    size_t count;
    const GfSymbol *const *layout = gf_symbols_layout(machine->symbols, &count);
    for (size_t i = count; area && i > 0; i--)
        if (gf_area_at(machine->rom->console, layout[i - 1]->address) == area)
            return layout[i - 1]->unused_bits;
    return 0;
}

static uint32_t pointer_to(const GfMachine *machine, const GfDataType *type, uint32_t address) {
    const GfSymbol *function = function_pointed_at(machine, type, address);
    return address | unused_bits_at(machine, address) | (function ? function->pointer_flags : 0);
}

bool gf_scalar_to_bits(const GfMachine *machine, const GfDataType *type, const GfValue *value, uint64_t *bits,
                       GfError *error) {
    if (type->kind == GF_DATA_OPAQUE)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "goldframe cannot write a value of its type");
    if (value->kind == GF_VALUE_ARRAY || value->kind == GF_VALUE_STRUCT || value->kind == GF_VALUE_UNKNOWN)
        return gf_fail_as(error, GF_ERROR_MISTAKE, "it holds one number");
    if (type->kind == GF_DATA_FLOAT)
        return real_to_bits(type, value, bits, error);
    int64_t number = 0;
    if (!integer_of(type, value, &number, error) || !check_range(type, number, error))
        return false;
    if (type->kind == GF_DATA_POINTER && number != 0)
        number = pointer_to(machine, type, (uint32_t)number);
    *bits = (uint64_t)number & gf_low_bits(gf_width_of(type));
    return true;
}
