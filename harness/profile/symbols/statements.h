/* Where the line table says that statements begin. */
#pragma once

#include "profile/symbols.h"

/* Whether none begins at an instruction, in a function whose statements the table tells from its other code.
 */
bool gf_symbols_lack_statement(GfSymbols *symbols, uint32_t address);
