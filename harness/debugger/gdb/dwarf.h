/* DWARF for symbols that came from a text file: functions, lines, and variables with their types. */
#pragma once

#include "debugger/gdb/target.h"
#include "profile/symbols.h"

/* The contents of the sections of these names. `frame` is empty unless the target has a table of frames. */
typedef struct {
    GByteArray *abbrev, *info, *line, *frame;
} GfMadeDwarf;

GfMadeDwarf gf_make_dwarf(GfSymbols *symbols, const GfGdbTarget *target);
void gf_made_dwarf_free(GfMadeDwarf *dwarf);

/* Where the symbol file does not say, whatever is not in RAM is taken for code. */
bool gf_is_code_symbol(GfSymbols *symbols, const GfSymbol *symbol);
