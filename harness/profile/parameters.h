/* Where DWARF says that a function's arguments are as it begins. It serves the copies for which no calling
   convention holds: inlined calls, and clones. */
#pragma once

#include "profile/types.h"

typedef struct GfParameterLocations GfParameterLocations;

/* In the order of the entry's signature. NULL if DWARF does not describe the entry. */
GfParameterLocations *gf_locate_parameters(GfSymbols *symbols, GfEntry entry);
void gf_parameter_locations_free(GfParameterLocations *locations);

/* The CPU as it stands at the entry. */
typedef struct {
    const GfRegisters *registers;
    /* An unsigned number of 1 to 8 bytes. */
    bool (*read)(void *user, uint32_t address, uint32_t size, uint64_t *number);
    void *user;
} GfCpuState;

/* An argument of `size` bytes, from 1 to 8, above which the bits mean nothing. False if the compiler kept it
   nowhere, or does not say where. */
bool gf_read_parameter(const GfParameterLocations *locations, size_t index, uint32_t size,
                       const GfCpuState *state, uint64_t *bits);
