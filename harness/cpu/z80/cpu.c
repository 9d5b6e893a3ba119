#include <elf.h>

#include "cpu/z80/calls.h"
#include "cpu/z80/conventions.h"
#include "cpu/z80/registers.h"
#include "cpu/z80/z80.h"

static const char *const register_names[GF_Z80_REGISTERS + 1] = {
    [GF_Z80_AF] = "af",        [GF_Z80_BC] = "bc",        [GF_Z80_DE] = "de",
    [GF_Z80_HL] = "hl",        [GF_Z80_SP] = "sp",        [GF_Z80_PC] = "pc",
    [GF_Z80_IX] = "ix",        [GF_Z80_IY] = "iy",        [GF_Z80_OTHER_AF] = "af'",
    [GF_Z80_OTHER_BC] = "bc'", [GF_Z80_OTHER_DE] = "de'", [GF_Z80_OTHER_HL] = "hl'",
    [GF_Z80_IR] = "ir",
};

const GfCpu gf_cpu_z80 = {
    .name = "Z80",
    .elf_machine = EM_NONE,
    .address_mask = 0xFFFFFF,
    .is_banked = true,
    .registers = register_names,
    .pc = GF_Z80_PC,
    .sp = GF_Z80_SP,
    .find_called_functions = gf_z80_find_called_functions,
    .conventions = gf_z80_conventions,
    .decode = gf_z80_decode_instruction,
};
