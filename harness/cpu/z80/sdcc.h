/* What SDCC's start-up code looks like. */
#pragma once

#include "cpu/cpu.h"

typedef struct {
    uint32_t from, to;
} GfSdccCopy;

/* Each piece of code that copies the first values of variables to RAM, as an stb_ds array to free. */
GfSdccCopy *gf_sdcc_find_copies(GfCode code);
