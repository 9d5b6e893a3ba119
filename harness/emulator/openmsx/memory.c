#include "emulator/openmsx/memory.h"

#include <string.h>

#include "base/bytes.h"
#include "console/msx/msx.h"
#include "cpu/z80/registers.h"

void gf_openmsx_forget_memory(GfOpenMsxMemory *memory) {
    memset(memory->has_line, 0, sizeof memory->has_line);
}

bool gf_openmsx_read(GfOpenMsxMemory *memory, uint32_t address, uint8_t *bytes, size_t count,
                     GfError *error) {
    if (!gf_msx_check_range(address, count, error))
        return false;
    for (size_t line = address / GF_OPENMSX_LINE_SIZE; line * GF_OPENMSX_LINE_SIZE < address + count;
         line++) {
        if (memory->has_line[line])
            continue;
        if (!gf_link_call(memory->link, error, "get_bytes", "ii", (int)line * GF_OPENMSX_LINE_SIZE,
                          GF_OPENMSX_LINE_SIZE))
            return false;
        memcpy(&memory->bytes[line * GF_OPENMSX_LINE_SIZE], gf_link_reply(memory->link).data,
               GF_OPENMSX_LINE_SIZE);
        memory->has_line[line] = true;
    }
    memcpy(bytes, &memory->bytes[address], count);
    return true;
}

static uint8_t peek(void *memory, uint16_t address) {
    uint8_t byte = 0xFF;
    gf_openmsx_read(memory, address, &byte, 1, &(GfError){0});
    return byte;
}

GfZ80Memory gf_openmsx_code(GfOpenMsxMemory *memory) {
    return (GfZ80Memory){peek, memory};
}

bool gf_openmsx_write(GfOpenMsxMemory *memory, uint32_t address, GfByteView bytes, GfError *error) {
    if (!gf_msx_check_range(address, bytes.size, error))
        return false;
    if (bytes.size == 0)
        return true;
    gf_openmsx_forget_memory(memory);
    return gf_link_call(memory->link, error, "write_ram", "ib", (int)address, bytes);
}

/* openMSX's order. It has the high byte of each pair first. */
static const GfZ80Register pairs[] = {
    GF_Z80_AF,       GF_Z80_BC, GF_Z80_DE, GF_Z80_HL, GF_Z80_OTHER_AF, GF_Z80_OTHER_BC, GF_Z80_OTHER_DE,
    GF_Z80_OTHER_HL, GF_Z80_IX, GF_Z80_IY, GF_Z80_PC, GF_Z80_SP,       GF_Z80_IR};

GfRegisters gf_openmsx_read_registers(const uint8_t bytes[GF_OPENMSX_REGISTERS_SIZE], uint32_t pc) {
    GfRegisters registers = {.values[GF_CODE_BANK] = pc >> GF_BANK_SHIFT};
    for (size_t i = 0; i < GF_COUNT(pairs); i++)
        registers.values[pairs[i]] = gf_be16(bytes + 2 * i);
    return registers;
}

bool gf_openmsx_send_registers(GfLink *link, const char *procedure, const GfRegisters *registers,
                               GfError *error) {
    uint16_t words[GF_COUNT(pairs)];
    for (size_t i = 0; i < GF_COUNT(pairs); i++)
        words[i] = GUINT16_TO_BE(registers->values[pairs[i]]);
    return gf_link_call(link, error, procedure, "b", (GfByteView){(const uint8_t *)words, sizeof words});
}

bool gf_openmsx_registers(GfLink *link, GfRegisters *registers, GfError *error) {
    if (!gf_link_call(link, error, "get_registers_and_bank", ""))
        return false;
    const uint8_t *bytes = gf_link_reply(link).data;
    *registers = gf_openmsx_read_registers(bytes, gf_le32(bytes + GF_OPENMSX_REGISTERS_SIZE));
    return true;
}
