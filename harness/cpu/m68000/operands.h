/* Finding addresses among the operands of 68000 code, without decoding it. */
#pragma once

#include "cpu/cpu.h"

/* The offset of the first long operand with this value, or the code's size. */
uint32_t gf_m68000_find_operand(GfCode code, uint32_t value);
/* Appends to an stb_ds array each long that may be an operand of the short loop that the one at `offset`
   starts, such as the end of what it clears. */
void gf_m68000_operands_of_loop(GfCode code, uint32_t offset, uint32_t **values);
