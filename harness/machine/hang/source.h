/* What the symbols say of where a loop stands in the game's source. */
#pragma once

#include "console/ram.h"
#include "profile/symbols.h"

typedef enum { GF_NOT_IN_MAIN, GF_IN_MAIN_ITSELF, GF_INLINED_INTO_MAIN } GfMainRelation;

GfMainRelation gf_relation_to_main(GfSymbols *symbols, uint32_t address);
/* Whether the line table puts an instruction inside a loop of its function: some of the loop comes later in
   the source, or is of the same line or the same inlined call. */
bool gf_is_in_source_of_loop(GfSymbols *symbols, GfRange loop, uint32_t address);
/* Adds an instruction's line to a hash, with those of the calls that it was inlined by. False if it has none.
 */
bool gf_hash_source_place(GfSymbols *symbols, uint32_t address, uint64_t *hash);
