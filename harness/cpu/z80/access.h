/* From an opcode in the middle of an access to the instruction that makes it. */
#pragma once

#include "cpu/z80/z80.h"

/* The start of the instruction whose opcode is at `opcode`: there, or at a prefix just before. `next` is
   where the CPU went on. An operand of the instruction before can look like a prefix. Where both readings
   fit, the code before them decides, which is nearly always right. */
uint16_t gf_z80_instruction_start(const GfZ80Memory *memory, uint16_t opcode, uint16_t next);
