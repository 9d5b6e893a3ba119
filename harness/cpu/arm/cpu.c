#include "cpu/cpu.h"

#include <elf.h>
#include <stddef.h>

#include "cpu/arm/arm.h"
#include "cpu/arm/calls.h"
#include "cpu/arm/conventions.h"

const GfCpu gf_cpu_arm = {
    .name = "ARM7TDMI",
    .elf_machine = EM_ARM,
    .address_mask = 0x0FFFFFFF, /* no supported console decodes the top four bits */
    .code_pointer_flags = ARM_THUMB_BIT,
    .registers = (const char *const[]){"r0", "r1", "r2", "r3", "r4", "r5", "r6", "r7", "r8", "r9", "r10",
                                       "r11", "r12", "sp", "lr", "pc", "cpsr", NULL},
    .pc = ARM_PC,
    .sp = ARM_SP,
    .conventions = gf_arm_conventions,
    .decode = gf_arm_decode_instruction,
    .find_called_functions = gf_arm_find_called_functions,
};
