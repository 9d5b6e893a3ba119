/* Places in a running game, and gf_get and gf_set for an address that is already known. */
#pragma once

#include <goldframe/machine.h>

#include "profile/places.h"

/* Where a place is now, once its pointers have been read. `text` is its name, for an error. */
bool gf_machine_place_address(GfMachine *machine, const GfPlace *place, const char *text, uint32_t *address,
                              GfError *error);
/* The address of a place that must hold a value of this type's width. */
bool gf_machine_value_address(GfMachine *machine, const char *place, GfType type, uint32_t *address,
                              GfError *error);

bool gf_read_as(GfMachine *machine, uint32_t address, GfType type, int64_t *value, GfError *error);
bool gf_write_as(GfMachine *machine, uint32_t address, GfType type, int64_t value, GfError *error);
/* Any number of bytes, which the journal keeps. */
bool gf_write_bytes(GfMachine *machine, uint32_t address, const uint8_t *bytes, size_t count, GfError *error);
