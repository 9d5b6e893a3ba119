/* An ELF's DWARF, for the files of this folder that read it. */
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>

#include "profile/symbols/table.h"

/* How far into nested entries a search goes, so that a damaged file cannot keep it going. */
enum { GF_DEEPEST_NESTING = 64 };

/* Opens the DWARF on first use. NULL if there is none. */
Dwarf *gf_dwarf_session(GfSymbols *symbols);
/* Steps through the compilation units, from a NULL `unit`. */
bool gf_dwarf_next_unit(GfSymbols *symbols, Dwarf_CU **unit, Dwarf_Die *root);
/* The full path of a file that a unit names. */
const char *gf_dwarf_path(GfSymbols *symbols, Dwarf_Die *root, const char *name);
/* The code of a unit, a function or an inlined call, as an stb_ds array to free. */
GfAddressRange *gf_dwarf_ranges(const GfSymbols *symbols, Dwarf_Die *die);
/* The entry of the variable that starts at an address. The first call reads all of the DWARF. */
bool gf_dwarf_variable_at(GfSymbols *symbols, uint32_t address, Dwarf_Die *variable);

static inline bool gf_dwarf_number(Dwarf_Die *die, unsigned name, Dwarf_Word *number) {
    Dwarf_Attribute attribute;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), number) == 0;
}
