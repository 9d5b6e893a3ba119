/* Searches of the core's variables, for a survey. */
#pragma once

#include "emulator/libretro/core.h"

/* Runs of memory. They leave out the ROM, and the many megabytes that were never touched. */
typedef struct {
    uint8_t *start, *end;
} GpgxRun;

/* Both give an stb_ds array to free. */
GpgxRun *gf_gpgx_list_variables(const GfCore *core, size_t rom_size);
/* The variables that point into the core's code, but for those of the 68000's map. */
void ***gf_gpgx_list_code_pointers(const GfCore *core, const GpgxRun *variables);

/* The place that holds these bytes; NULL unless there is exactly one. It must be a multiple of 4, and the
   search is quick if the first four bytes are rare. */
void *gf_gpgx_find_only_copy(const GpgxRun *variables, const void *bytes, size_t size);
