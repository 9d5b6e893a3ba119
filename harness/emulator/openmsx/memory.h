/* The CPU's memory and registers in an openMSX child. Memory is fetched a line at a time, and kept. */
#pragma once

#include "cpu/z80/z80.h"
#include "emulator/openmsx/link.h"

enum { GF_OPENMSX_LINE_SIZE = 256 };

/* Starts zeroed, but for `link`. */
typedef struct {
    GfLink *link;
    bool has_line[GF_Z80_ADDRESSES / GF_OPENMSX_LINE_SIZE];
    uint8_t bytes[GF_Z80_ADDRESSES];
} GfOpenMsxMemory;

/* Call whenever the machine may have changed. */
void gf_openmsx_forget_memory(GfOpenMsxMemory *memory);
bool gf_openmsx_read(GfOpenMsxMemory *memory, uint32_t address, uint8_t *bytes, size_t count, GfError *error);
/* A view for decoding code. A byte that cannot be fetched reads as 0xFF; the next call then fails too. */
GfZ80Memory gf_openmsx_code(GfOpenMsxMemory *memory);
bool gf_openmsx_write(GfOpenMsxMemory *memory, uint32_t address, GfByteView bytes, GfError *error);

/* The size of openMSX's "CPU regs". */
enum { GF_OPENMSX_REGISTERS_SIZE = 28 };

/* `pc` is the program counter with its bank. */
GfRegisters gf_openmsx_read_registers(const uint8_t bytes[GF_OPENMSX_REGISTERS_SIZE], uint32_t pc);
/* Calls a procedure with the bytes of the registers. They end before the state of interrupts. */
bool gf_openmsx_send_registers(GfLink *link, const char *procedure, const GfRegisters *registers,
                               GfError *error);
bool gf_openmsx_registers(GfLink *link, GfRegisters *registers, GfError *error);
