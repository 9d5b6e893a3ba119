/* The types that a symbol table has read, for the readers of this folder. */
#pragma once

#include "profile/places.h"
#include "profile/symbols/dwarf.h"

/* The lists and maps are stb_ds's. */
struct GfTypeTable {
    GfDataType **owned;
    GfSignature **owned_signatures;
    struct {
        char *key;
        GfPlace value;
    } * places;
    struct {
        uint32_t key; /* size */
        const GfDataType *value;
    } * raw_arrays;

    /* By the address of an entry of the DWARF. */
    struct {
        const void *key;
        const GfDataType *value;
    } * by_die;
    struct {
        const void *key;
        const GfSignature *value;
    } * signatures_by_die;

    /* From SDCC's file, by address. */
    bool has_read_cdb;
    struct {
        uint32_t key;
        const GfDataType *value;
    } * variables;
    struct {
        uint32_t key;
        const GfSignature *value;
    } * signatures;
};

GfTypeTable *gf_type_table(GfSymbols *symbols);
/* Each gives a copy that lasts as long as the table, with the lists that it holds. */
GfDataType *gf_keep_type(GfSymbols *symbols, GfDataType type);
GfSignature *gf_keep_signature(GfSymbols *symbols, GfSignature signature);
/* An array whose size would overflow has no known length. */
GfDataType gf_array_of(const GfDataType *element, uint32_t element_size, uint64_t count);
/* A member of so many bits of an integer type. Bits count from the start of its holder, and within a byte in
   the CPU's order. */
GfMember gf_bit_field(GfSymbols *symbols, const char *name, const GfDataType *type, uint64_t first_bit,
                      uint64_t bit_count);

/* Moves a place that has a type along a path such as "[2].x", which starts `done` characters into `text`. */
bool gf_follow_path(GfPlace *place, const char *text, size_t done, GfError *error);
/* Moves it to what it points at. The pointer's name is the first `name_length` characters of its text. */
bool gf_follow_pointer(GfPlace *place, size_t name_length, GfError *error);

/* The type of a variable, a member or a parameter; NULL if it has none. */
const GfDataType *gf_dwarf_type_of(GfSymbols *symbols, Dwarf_Die *die);
/* The function or the inlined call that begins at an entry. */
bool gf_dwarf_entry_die(GfSymbols *symbols, GfEntry entry, Dwarf_Die *die);
/* The function, as it was compiled, that holds an address. */
bool gf_dwarf_function_die(GfSymbols *symbols, uint32_t address, Dwarf_Die *die);
/* The parameters of such an entry in the source's order, as an stb_ds array to free. Each is this copy's own,
   or the source's if the copy has none. */
Dwarf_Die *gf_dwarf_parameters(Dwarf_Die *function, bool *is_variadic);
const GfSignature *gf_dwarf_signature(GfSymbols *symbols, Dwarf_Die *function);

/* Reads the .cdb beside SDCC's symbol file into the table, once, if there is one. */
void gf_read_cdb(GfSymbols *symbols);
