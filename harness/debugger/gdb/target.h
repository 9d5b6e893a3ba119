/* A CPU as gdb knows it: its architecture, and its registers in gdb's order and widths. */
#pragma once

#include <glib.h>

#include "cpu/cpu.h"

/* In place of a position in the CPU's `registers`. */
enum { GF_GDB_UNUSED = -1, GF_GDB_BANKED_PC = -2, GF_GDB_FRAME_POINTER = -3 };

/* An address that no console has. The stand-in for a Z80 has its frame pointer there, and finds a list of
   GfZ80Frames. Its symbol file tells gdb how to follow that. */
enum { GF_GDB_FRAME_TABLE = 0x7F000000 };

typedef struct {
    const char *name; /* NULL ends a table */
    int position;
    int bits;
    const char *type; /* NULL for an integer */
} GfGdbRegister;

typedef struct {
    const char *name; /* NULL ends a table */
    const GfGdbRegister *registers;
} GfGdbFeature;

typedef struct {
    const GfCpu *cpu;
    const char *architecture;    /* as `set architecture` takes it */
    const char *const *programs; /* the gdbs that may know it, best first; ended by NULL */
    int elf_machine;
    /* gdb numbers the registers through all of these. It gets those of the first at once, and asks for each
       of the others. */
    const GfGdbFeature *features;
    /* gdb expects a watchpoint to stop the CPU before the access, and then steps over it. */
    bool stops_before_access;
    bool has_frame_table;
} GfGdbTarget;

/* NULL for a CPU that goldframe does not know. */
const GfGdbTarget *gf_gdb_target(const GfCpu *cpu);
/* The target description, to free. */
char *gf_gdb_target_xml(const GfGdbTarget *target);
/* NULL if there is none of that number. */
const GfGdbRegister *gf_gdb_register(const GfGdbTarget *target, uint32_t number);

/* Appends the register's value in hexadecimal. */
void gf_gdb_register_format(const GfGdbTarget *target, const GfGdbRegister *which,
                            const GfRegisters *registers, GString *text);
/* `bytes` has as many as the register is wide. */
void gf_gdb_register_store(const GfGdbTarget *target, const GfGdbRegister *which, const uint8_t *bytes,
                           GfRegisters *registers);
