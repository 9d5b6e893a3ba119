/* The ELF file that gdb loads a ROM's symbols from. */
#pragma once

#include "debugger/gdb/target.h"
#include "profile/symbols.h"

/* Its full path, to free: the ROM's own ELF, or else one that this writes into the folder. */
char *gf_gdb_symbol_file(GfSymbols *symbols, const GfGdbTarget *target, const char *folder, GfError *error);
