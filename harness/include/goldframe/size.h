/* How much ROM and RAM a program takes, by its symbols. The stack and the heap are not counted. */
#pragma once

#include "checks.h"

typedef struct {
    int64_t bytes;
    int64_t capacity; /* of the memory that holds it; for the ROM, the file with its padding */
} GfSize;

/* Of "rom", "ram", one kind of RAM ("iwram", "ewram"), a section (".bss", "_CODE") or a symbol. */
GF_API bool gf_size(GfMachine *machine, const char *name, GfSize *size, GfError *error);
/* Fails if that is more than `limit` bytes, and lists the largest symbols. `checks` may be NULL. */
GF_API bool gf_size_budget(GfChecks *checks, GfMachine *machine, const char *name, int64_t limit,
                           GfError *error);
