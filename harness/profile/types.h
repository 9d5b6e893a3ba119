/* The types of a ROM's variables and functions, from DWARF or from SDCC's .cdb, and places within variables.
   Types and signatures are read on first use, and last as long as the symbols. Lists are stb_ds arrays. */
#pragma once

#include "profile/source.h"

typedef enum {
    GF_DATA_OPAQUE, /* void, a function, or anything else that has no value to give */
    GF_DATA_INTEGER,
    GF_DATA_BOOL,
    GF_DATA_ENUM,
    GF_DATA_FLOAT, /* IEEE, of 4 or 8 bytes */
    GF_DATA_POINTER,
    GF_DATA_ARRAY,
    GF_DATA_STRUCT /* or a union, or a class */
} GfDataKind;

typedef struct GfDataType GfDataType;

typedef struct {
    const char *name; /* NULL for a base class, or a struct or union whose members count as its holder's */
    const GfDataType *type;
    uint32_t offset;
} GfMember;

typedef struct {
    const char *name;
    int64_t value;
} GfEnumerator;

struct GfDataType {
    GfDataKind kind;
    uint32_t size; /* bytes: at most 8 for a scalar, and 0 where it is not known */
    bool is_signed;
    /* Of a bit field; else 0. It is so many bits of the number that its `size` bytes make. */
    uint32_t bit_count, bit_shift;
    const GfDataType *target; /* of a pointer or an array; never NULL for those */
    uint32_t count;           /* of an array's elements; 0 if it is not known */
    GfMember *members;
    GfEnumerator *enumerators;
};

static inline bool gf_data_is_aggregate(const GfDataType *type) {
    return type->kind == GF_DATA_ARRAY || type->kind == GF_DATA_STRUCT;
}

/* The members that have names, with those of the unnamed ones, as an stb_ds array to free. */
GfMember *gf_named_members(const GfDataType *type);
/* One of those. The error suggests the nearest name. */
bool gf_find_member(const GfDataType *type, const char *name, GfMember *member, GfError *error);
/* Of 1, 2 or 4 bytes; NULL for any other size. */
const GfDataType *gf_integer_type(uint32_t size, bool is_signed);
/* What stands for bytes of no known type: an unsigned integer if they are 1, 2 or 4, and else an array. */
const GfDataType *gf_symbols_raw_type(GfSymbols *symbols, uint32_t size);
/* Of the variable that starts at an address, or NULL. */
const GfDataType *gf_symbols_type_at(GfSymbols *symbols, uint32_t address);

typedef struct {
    const char *name; /* or NULL */
    const GfDataType *type;
    uint32_t stack_offset; /* from the stack pointer at the function's entry, if SDCC says; else 0 */
} GfParameter;

typedef struct {
    GfParameter *parameters;
    const GfDataType *result; /* NULL for void */
    bool is_variadic;         /* SDCC does not say */
    int sdcccall;             /* 1 if a parameter is in registers, 0 if all are on the stack; else -1 */
} GfSignature;

/* Of the function that starts at an address, or NULL. That of a clone is its source's. */
const GfSignature *gf_symbols_signature(GfSymbols *symbols, uint32_t entry);
/* The same for any entry, an inlined one too. */
const GfSignature *gf_symbols_entry_signature(GfSymbols *symbols, GfEntry entry);
