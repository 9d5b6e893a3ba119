/* Opening an ELF's DWARF, and reading its paths, its ranges of code and where its variables are. */
#include "profile/symbols/dwarf.h"

struct GfDwarf {
    Dwarf *session; /* NULL if the file has no DWARF */
    bool is_indexed;
    struct {
        uint32_t key; /* address */
        Dwarf_Die value;
    } * variables;
};

static GfDwarf *open_dwarf(GfSymbols *symbols) {
    if (!symbols->dwarf) {
        symbols->dwarf = gf_alloc(1, sizeof(GfDwarf));
        symbols->dwarf->session = symbols->elf ? dwarf_begin_elf(symbols->elf, DWARF_C_READ, NULL) : NULL;
    }
    return symbols->dwarf;
}

void gf_dwarf_free(GfDwarf *dwarf) {
    if (!dwarf)
        return;
    hmfree(dwarf->variables);
    dwarf_end(dwarf->session);
    free(dwarf);
}

Dwarf *gf_dwarf_session(GfSymbols *symbols) {
    return open_dwarf(symbols)->session;
}

bool gf_dwarf_next_unit(GfSymbols *symbols, Dwarf_CU **unit, Dwarf_Die *root) {
    Dwarf *session = gf_dwarf_session(symbols);
    return session && dwarf_get_units(session, *unit, unit, NULL, NULL, root, NULL) == 0;
}

const char *gf_dwarf_path(GfSymbols *symbols, Dwarf_Die *root, const char *name) {
    Dwarf_Attribute folder;
    return gf_symbols_keep_path(symbols, dwarf_formstring(dwarf_attr(root, DW_AT_comp_dir, &folder)), name);
}

GfAddressRange *gf_dwarf_ranges(const GfSymbols *symbols, Dwarf_Die *die) {
    /* The linker moves the code that it discards to address 0, or in older lists of ranges to 1. */
    enum { LAST_DISCARDED = 1 };
    GfAddressRange *ranges = NULL;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        GfAddressRange range = {(uint32_t)start & gf_symbols_cpu(symbols)->address_mask,
                                (uint32_t)(end - start)};
        if (start > LAST_DISCARDED && end > start && range.size <= UINT32_MAX - range.start)
            arrput(ranges, range);
    }
    return ranges;
}

static void note_variable(GfSymbols *symbols, Dwarf_Die *variable) {
    Dwarf_Attribute location;
    Dwarf_Op *steps;
    size_t count;
    if (dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &location), &steps, &count) != 0 ||
        count != 1 || steps[0].atom != DW_OP_addr)
        return;
    uint32_t address = (uint32_t)steps[0].number & gf_symbols_cpu(symbols)->address_mask;
    hmput(symbols->dwarf->variables, address, *variable);
}

static void index_children(GfSymbols *symbols, Dwarf_Die *parent, int depth) {
    Dwarf_Die die;
    if (depth == GF_DEEPEST_NESTING || dwarf_child(parent, &die) != 0)
        return;
    do {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_variable)
            note_variable(symbols, &die);
        bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
        if (is_function || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace)
            index_children(symbols, &die, depth + 1);
    } while (dwarf_siblingof(&die, &die) == 0);
}

static GfDwarf *indexed_dwarf(GfSymbols *symbols) {
    GfDwarf *dwarf = open_dwarf(symbols);
    if (dwarf->is_indexed)
        return dwarf;
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL; gf_dwarf_next_unit(symbols, &unit, &root);)
        index_children(symbols, &root, 0);
    dwarf->is_indexed = true;
    return dwarf;
}

bool gf_dwarf_variable_at(GfSymbols *symbols, uint32_t address, Dwarf_Die *variable) {
    GfDwarf *dwarf = indexed_dwarf(symbols);
    ptrdiff_t found = hmgeti(dwarf->variables, address);
    if (found < 0)
        return false;
    *variable = dwarf->variables[found].value;
    return true;
}
