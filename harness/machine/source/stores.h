/* What a store did to a watched variable, in the source's words. */
#pragma once

#include "machine/source/variable.h"

/* A place that is to be watched. `size` replaces its own unless it is 0; with neither, it is one byte. */
bool gf_machine_find_watched(GfMachine *machine, const char *place, uint32_t size, GfVariable *variable,
                             GfError *error);

static inline GfRange gf_variable_range(GfVariable variable) {
    return (GfRange){variable.address, variable.address + variable.type->size};
}

/* Call it in the store's hook. Gives each number in the variable that the store touched, in the order of
   their addresses and with no `where`, as an stb_ds array to free. A bit field shares its bytes, and so
   counts only if it changed. */
GfWriteInfo *gf_machine_stored_numbers(GfMachine *machine, GfVariable variable, const char *name,
                                       const GfHit *hit);
/* Fills in `where`. */
void gf_machine_name_writer(GfMachine *machine, const GfHit *hit, GfWriteInfo *write);
