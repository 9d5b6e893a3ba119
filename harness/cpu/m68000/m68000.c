#include "cpu/m68000/m68000.h"

#include <elf.h>
#include <stddef.h>

#include "base/bytes.h"
#include "cpu/m68000/calls.h"
#include "cpu/m68000/conventions.h"
#include "cpu/m68000/instructions.h"

/* Condition 0 is "always", so BRA always branches, and DBT never does. */
const GfCpu gf_cpu_m68000 = {
    .name = "68000",
    .big_endian = true,
    .elf_machine = EM_68K,
    .address_mask = M68000_ADDRESS_MASK,
    .registers = (const char *const[]){"d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3",
                                       "a4", "a5", "a6", "sp", "sr", "pc", NULL},
    .pc = M68000_PC,
    .sp = M68000_SP,
    .find_called_functions = gf_m68000_find_called_functions,
    .conventions = gf_m68000_conventions,
    .decode = gf_m68000_decode_instruction,
};
