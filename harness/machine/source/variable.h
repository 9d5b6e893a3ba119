/* A variable's bytes as a value, by its type. */
#pragma once

#include <goldframe/source.h>

#include "machine/machine.h"
#include "profile/types.h"

/* How far structs and arrays may nest, so that a damaged file's type cannot hold itself for ever. */
enum { GF_DEEPEST_VALUE = 32 };

typedef struct {
    uint32_t address;
    const GfDataType *type;
} GfVariable;

/* A place whose value is wanted: its size must be sure. */
bool gf_machine_find_variable(GfMachine *machine, const char *place, GfVariable *variable, GfError *error);
bool gf_machine_read_variable(GfMachine *machine, GfVariable variable, const char *name, GfValue *value,
                              GfError *error);

/* Of a type that is no aggregate. `bits` has the number that its bytes make, and anything above that. */
GfValue gf_scalar_from_bits(const GfMachine *machine, const GfDataType *type, uint64_t bits);
GfValue gf_scalar_from_bytes(const GfMachine *machine, const GfDataType *type, const uint8_t *bytes);
/* The bits of a type that is no aggregate, not yet shifted if it is a bit field. Fails unless the value fits.
 */
bool gf_scalar_to_bits(const GfMachine *machine, const GfDataType *type, const GfValue *value, uint64_t *bits,
                       GfError *error);

/* So many ones, from 1 to 64. */
static inline uint64_t gf_low_bits(uint32_t count) {
    return UINT64_MAX >> (64 - count);
}

static inline uint32_t gf_width_of(const GfDataType *type) {
    return type->bit_count ? type->bit_count : 8 * type->size;
}
