/* Reads and changes the CPU's registers, between instructions. */
#pragma once

#include "emulator/mgba/hooks.h"

GfRegisters gf_mgba_registers(void);
/* Fails if the CPSR names a mode that the CPU lacks. A trace shows a new program counter as a jump. */
bool gf_mgba_set_registers(const GfRegisters *registers, GfError *error);
/* The same, but that it always refills the pipeline, and tells neither the trace nor the scheduler. */
bool gf_mgba_load_registers(const GfRegisters *registers, GfError *error);
