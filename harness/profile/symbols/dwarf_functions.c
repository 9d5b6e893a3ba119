/* Finding a function's entry in the DWARF, and reading its parameters. */
#include "profile/symbols/type_table.h"

bool gf_ranges_hold(const GfAddressRange *ranges, uint32_t address) {
    for (ptrdiff_t i = 0; i < arrlen(ranges); i++)
        if (address - ranges[i].start < ranges[i].size)
            return true;
    return false;
}

static bool holds(GfSymbols *symbols, Dwarf_Die *die, uint32_t address) {
    GfAddressRange *ranges = gf_dwarf_ranges(symbols, die);
    bool is_held = gf_ranges_hold(ranges, address);
    arrfree(ranges);
    return is_held;
}

static bool find_function(GfSymbols *symbols, Dwarf_Die *parent, uint32_t address, int depth,
                          Dwarf_Die *die) {
    Dwarf_Die child;
    if (depth == GF_DEEPEST_NESTING)
        return false;
    for (int status = dwarf_child(parent, &child); status == 0; status = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_subprogram && holds(symbols, &child, address)) {
            *die = child;
            return true;
        }
        if (tag == DW_TAG_namespace && find_function(symbols, &child, address, depth + 1, die))
            return true;
    }
    return false;
}

bool gf_dwarf_function_die(GfSymbols *symbols, uint32_t address, Dwarf_Die *die) {
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL; gf_dwarf_next_unit(symbols, &unit, &root);)
        if (holds(symbols, &root, address) && find_function(symbols, &root, address, 0, die))
            return true;
    return false;
}

bool gf_dwarf_entry_die(GfSymbols *symbols, GfEntry entry, Dwarf_Die *die) {
    if (entry.kind == GF_ENTRY_INLINED) {
        const GfInlinedCall *calls = gf_symbols_inlined_calls(symbols, &(size_t){0});
        return dwarf_offdie(gf_dwarf_session(symbols), calls[entry.inlined_call].dwarf_offset, die);
    }
    const GfSymbol *function = gf_symbols_function_at(symbols, entry.address);
    if (!function || function->address != entry.address)
        return false;
    if (!gf_dwarf_function_die(symbols, entry.address, die))
        return false;
    /* The assembler describes its routines too, with no word on their parameters. */
    Dwarf_Die root;
    return dwarf_diecu(die, &root, NULL, NULL) && dwarf_srclang(&root) != DW_LANG_Mips_Assembler;
}

/* What the source declared, of which an inlined call, a clone or LTO's output is a copy. */
static Dwarf_Die origin_of(Dwarf_Die die) {
    Dwarf_Attribute attribute;
    Dwarf_Die origin;
    for (int depth = 0; depth < GF_DEEPEST_NESTING; depth++) {
        if (!dwarf_formref_die(dwarf_attr(&die, DW_AT_abstract_origin, &attribute), &origin))
            break;
        die = origin;
    }
    return die;
}

/* A copy may list its parameters in any order, and leave some out. */
static Dwarf_Die copy_of_parameter(Dwarf_Die *function, Dwarf_Die declared) {
    Dwarf_Die child;
    for (int status = dwarf_child(function, &child); status == 0; status = dwarf_siblingof(&child, &child))
        if (origin_of(child).addr == declared.addr)
            return child;
    return declared;
}

Dwarf_Die *gf_dwarf_parameters(Dwarf_Die *function, bool *is_variadic) {
    Dwarf_Die *parameters = NULL, origin = origin_of(*function), child;
    *is_variadic = false;
    for (int status = dwarf_child(&origin, &child); status == 0; status = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == DW_TAG_formal_parameter)
            arrput(parameters, copy_of_parameter(function, child));
        *is_variadic |= dwarf_tag(&child) == DW_TAG_unspecified_parameters;
    }
    return parameters;
}

const GfSignature *gf_dwarf_signature(GfSymbols *symbols, Dwarf_Die *function) {
    GfTypeTable *table = gf_type_table(symbols);
    const void *key = origin_of(*function).addr;
    const GfSignature *known = hmget(table->signatures_by_die, key);
    if (known)
        return known;
    GfSignature signature = {.result = gf_dwarf_type_of(symbols, function), .sdcccall = -1};
    Dwarf_Die *parameters = gf_dwarf_parameters(function, &signature.is_variadic);
    bool is_complete = true;
    for (ptrdiff_t i = 0; i < arrlen(parameters); i++) {
        GfParameter parameter = {dwarf_diename(&parameters[i]), gf_dwarf_type_of(symbols, &parameters[i]), 0};
        is_complete &= parameter.type != NULL;
        arrput(signature.parameters, parameter);
    }
    arrfree(parameters);
    known = gf_keep_signature(symbols, signature);
    if (!is_complete)
        return NULL;
    hmput(table->signatures_by_die, key, known);
    return known;
}
