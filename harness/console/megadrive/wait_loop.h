/* Whether a loop waits for the vertical blank, by its code alone. */
#pragma once

#include "cpu/cpu.h"

/* The GfConsole member of this name. */
bool gf_md_is_wait_loop(GfCode code, uint32_t head_pointer, uint32_t tail);
