#include "debugger/gdb/target.h"

#include <elf.h>

#include "base/memory.h"
#include "cpu/arm/arm.h"
#include "cpu/convention.h"
#include "cpu/m68000/m68000.h"
#include "cpu/z80/registers.h"
#include "debugger/gdb/packet.h"

#define INTEGER(name, position) \
    { name, position, 32, NULL }
#define POINTER(name, position) \
    { name, position, 32, "data_ptr" }
#define PAIR(name, position) \
    { name, position, 16, "uint16" }
#define UNUSED(name) INTEGER(name, GF_GDB_UNUSED)
#define UNUSED_FLOAT(name) \
    { name, GF_GDB_UNUSED, 80, "i387_ext" }

/* clang-format off */
static const GfGdbRegister m68000_registers[] = {
    INTEGER("d0", 0), INTEGER("d1", 1), INTEGER("d2", 2), INTEGER("d3", 3),
    INTEGER("d4", 4), INTEGER("d5", 5), INTEGER("d6", 6), INTEGER("d7", 7),
    POINTER("a0", 8), POINTER("a1", 9), POINTER("a2", 10), POINTER("a3", 11),
    POINTER("a4", 12), POINTER("a5", 13), POINTER("fp", M68000_FRAME_POINTER), POINTER("sp", M68000_SP),
    INTEGER("ps", M68000_SR), {"pc", M68000_PC, 32, "code_ptr"}, {0}};

static const GfGdbRegister arm_registers[] = {
    INTEGER("r0", 0), INTEGER("r1", 1), INTEGER("r2", 2), INTEGER("r3", 3),
    INTEGER("r4", 4), INTEGER("r5", 5), INTEGER("r6", 6), INTEGER("r7", 7),
    INTEGER("r8", 8), INTEGER("r9", 9), INTEGER("r10", 10), INTEGER("r11", 11),
    INTEGER("r12", 12), POINTER("sp", ARM_SP), INTEGER("lr", ARM_LR), {"pc", ARM_PC, 32, "code_ptr"},
    INTEGER("cpsr", ARM_CPSR), {0}};

/* Its own pc and sp have other names, so that gdb's $pc and $sp keep their bank and their type. */
static const GfGdbRegister z80_registers[] = {
    PAIR("af", GF_Z80_AF), PAIR("bc", GF_Z80_BC), PAIR("de", GF_Z80_DE), PAIR("hl", GF_Z80_HL),
    PAIR("z80_sp", GF_Z80_SP), PAIR("z80_pc", GF_Z80_PC), PAIR("ix", GF_Z80_IX), PAIR("iy", GF_Z80_IY),
    PAIR("af2", GF_Z80_OTHER_AF), PAIR("bc2", GF_Z80_OTHER_BC), PAIR("de2", GF_Z80_OTHER_DE),
    PAIR("hl2", GF_Z80_OTHER_HL), PAIR("ir", GF_Z80_IR), {0}};

/* Distributions build gdb without the Z80, so the i386 stands in for it: it too is little-endian, has
   instructions at any address, and leaves stepping to the target. gdb insists on all of these. */
static const GfGdbRegister i386_registers[] = {
    UNUSED("eax"), UNUSED("ecx"), UNUSED("edx"), UNUSED("ebx"), POINTER("esp", GF_Z80_SP),
    POINTER("ebp", GF_GDB_FRAME_POINTER), UNUSED("esi"), UNUSED("edi"),
    {"eip", GF_GDB_BANKED_PC, 32, "code_ptr"}, UNUSED("eflags"),
    UNUSED("cs"), UNUSED("ss"), UNUSED("ds"), UNUSED("es"), UNUSED("fs"), UNUSED("gs"),
    UNUSED_FLOAT("st0"), UNUSED_FLOAT("st1"), UNUSED_FLOAT("st2"), UNUSED_FLOAT("st3"),
    UNUSED_FLOAT("st4"), UNUSED_FLOAT("st5"), UNUSED_FLOAT("st6"), UNUSED_FLOAT("st7"),
    UNUSED("fctrl"), UNUSED("fstat"), UNUSED("ftag"), UNUSED("fiseg"),
    UNUSED("fioff"), UNUSED("foseg"), UNUSED("fooff"), UNUSED("fop"), {0}};
/* clang-format on */

static const GfGdbTarget targets[] = {
    {.cpu = &gf_cpu_m68000,
     .architecture = "m68k:68000",
     .programs = (const char *const[]){"gdb-multiarch", "m68k-elf-gdb", "m68k-linux-gnu-gdb", "gdb", NULL},
     .elf_machine = EM_68K,
     .features = (const GfGdbFeature[]){{"org.gnu.gdb.m68k.core", m68000_registers}, {0}}},
    {.cpu = &gf_cpu_arm,
     .architecture = "armv4t",
     .programs = (const char *const[]){"gdb-multiarch", "arm-none-eabi-gdb", "gdb", NULL},
     .elf_machine = EM_ARM,
     .features = (const GfGdbFeature[]){{"org.gnu.gdb.arm.core", arm_registers}, {0}},
     .stops_before_access = true},
    {.cpu = &gf_cpu_z80,
     .architecture = "i386",
     .programs = (const char *const[]){"gdb-multiarch", "gdb", NULL},
     .elf_machine = EM_386,
     .has_frame_table = true,
     .features = (const GfGdbFeature[]){{"goldframe.z80", z80_registers},
                                        {"org.gnu.gdb.i386.core", i386_registers},
                                        {0}}},
};

const GfGdbTarget *gf_gdb_target(const GfCpu *cpu) {
    for (size_t i = 0; i < GF_COUNT(targets); i++)
        if (targets[i].cpu == cpu)
            return &targets[i];
    return NULL;
}

char *gf_gdb_target_xml(const GfGdbTarget *target) {
    GString *xml = g_string_new("<?xml version=\"1.0\"?><!DOCTYPE target SYSTEM \"gdb-target.dtd\">");
    /* Otherwise gdb takes the console for a Linux system, and looks for its signals and libraries. */
    g_string_append_printf(xml, "<target><architecture>%s</architecture><osabi>none</osabi>",
                           target->architecture);
    int number = 0;
    for (const GfGdbFeature *feature = target->features; feature->name; feature++) {
        g_string_append_printf(xml, "<feature name=\"%s\">", feature->name);
        for (const GfGdbRegister *each = feature->registers; each->name; each++)
            g_string_append_printf(xml, "<reg name=\"%s\" bitsize=\"%d\" type=\"%s\" regnum=\"%d\"/>",
                                   each->name, each->bits, each->type ? each->type : "int", number++);
        g_string_append(xml, "</feature>");
    }
    g_string_append(xml, "</target>");
    return g_string_free(xml, FALSE);
}

const GfGdbRegister *gf_gdb_register(const GfGdbTarget *target, uint32_t number) {
    uint32_t count = 0;
    for (const GfGdbFeature *feature = target->features; feature->name; feature++)
        for (const GfGdbRegister *each = feature->registers; each->name; each++, count++)
            if (count == number)
                return each;
    return NULL;
}

/* A register goes in the byte order of memory, and so as it would lie on the stack. */
static GfLocation bytes_of(const GfGdbRegister *which) {
    return gf_on_stack(0, (uint32_t)which->bits / 8);
}

static uint32_t value_of(const GfGdbTarget *target, const GfGdbRegister *which,
                         const GfRegisters *registers) {
    if (which->position == GF_GDB_BANKED_PC)
        return gf_code_address(target->cpu, registers);
    return which->position == GF_GDB_FRAME_POINTER ? GF_GDB_FRAME_TABLE : registers->values[which->position];
}

void gf_gdb_register_format(const GfGdbTarget *target, const GfGdbRegister *which,
                            const GfRegisters *registers, GString *text) {
    uint8_t bytes[16] = {0};
    if (which->position != GF_GDB_UNUSED)
        gf_location_write(target->cpu, bytes_of(which), value_of(target, which, registers), NULL, bytes);
    gf_append_hex(text, bytes, bytes_of(which).size);
}

void gf_gdb_register_store(const GfGdbTarget *target, const GfGdbRegister *which, const uint8_t *bytes,
                           GfRegisters *registers) {
    if (which->position == GF_GDB_UNUSED || which->position == GF_GDB_FRAME_POINTER)
        return;
    uint32_t value = (uint32_t)gf_location_read(target->cpu, bytes_of(which), NULL, bytes);
    if (target->cpu->is_banked)
        value = (uint16_t)value;
    registers->values[which->position == GF_GDB_BANKED_PC ? target->cpu->pc : which->position] = value;
}
