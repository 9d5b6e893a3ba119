/* Asks DWARF or SDCC's file, whichever the ROM has, for a type. */
#include "profile/symbols/type_table.h"

const GfDataType *gf_symbols_type_at(GfSymbols *symbols, uint32_t address) {
    if (symbols->is_sdcc) {
        gf_read_cdb(symbols);
        return hmget(symbols->types->variables, address);
    }
    Dwarf_Die variable;
    return gf_dwarf_variable_at(symbols, address, &variable) ? gf_dwarf_type_of(symbols, &variable) : NULL;
}

const GfSignature *gf_symbols_entry_signature(GfSymbols *symbols, GfEntry entry) {
    if (symbols->is_sdcc) {
        gf_read_cdb(symbols);
        return hmget(symbols->types->signatures, entry.address);
    }
    Dwarf_Die function;
    return gf_dwarf_entry_die(symbols, entry, &function) ? gf_dwarf_signature(symbols, &function) : NULL;
}

const GfSignature *gf_symbols_signature(GfSymbols *symbols, uint32_t entry) {
    return gf_symbols_entry_signature(symbols, (GfEntry){entry, GF_ENTRY_PLAIN, GF_NOT_INLINED});
}
