/* gf_get and gf_set, for an address that is already known. */
#pragma once

#include <goldframe/machine.h>

bool gf_read_as(GfMachine *machine, uint32_t address, GfType type, int64_t *value, GfError *error);
bool gf_write_as(GfMachine *machine, uint32_t address, GfType type, int64_t value, GfError *error);
