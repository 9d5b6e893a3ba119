/* The core's private 68000, found in its memory with no symbol. Only this file and cpu.c know the layout. */
#pragma once

#include <setjmp.h>

#include "cpu/cpu.h"
#include "emulator/libretro/core.h"

enum { GPGX_PAGES = 256, GPGX_PAGE_SIZE = 0x10000, GPGX_VDP_MIRROR_PAGES = 8 };

typedef unsigned (*GpgxRead)(unsigned address);
typedef void (*GpgxWrite)(unsigned address, unsigned data);

/* A page of the memory map. The core fetches instructions from `base`, and data too if it has no function. */
typedef struct {
    uint8_t *base;
    GpgxRead read8, read16;
    GpgxWrite write8, write16;
} GpgxPage;

typedef struct {
    uint32_t data_and_address[15], sp;
    uint32_t pc; /* in an instruction's handler, past the opcode */
} GpgxRegisters;

typedef struct {
    uint32_t opcode;
    uint32_t trace, supervisor, extend, negative, not_zero, overflow, carry;
    uint32_t interrupt_mask; /* shifted as in the status register */
    uint32_t interrupt_level, stopped, prefetch_address, prefetch_data;
    uint32_t instruction_mode; /* GPGX_IN_EXCEPTION from the start of an interrupt or a fault to any RTE */
    uint32_t run_mode;         /* GPGX_AFTER_ADDRESS_ERROR from such an error to any RTE */
    uint32_t checks_addresses;
} GpgxControl;

enum { GPGX_STOPPED = 1, GPGX_HALTED = 2, GPGX_IN_EXCEPTION = 8, GPGX_AFTER_ADDRESS_ERROR = 1 };

/* It follows the GpgxControl. */
typedef struct {
    jmp_buf trap; /* where an access at an odd address leads */
    uint32_t address, is_read;
} GpgxAddressError;

/* Runs one instruction. Afterwards the core adds the opcode's fixed cycles to the clock. */
typedef void (*GpgxHandler)(void);

typedef struct {
    GpgxPage *pages;
    int32_t *clock;              /* master clocks since the frame began */
    const int32_t *slice_end;    /* the clock up to which the core is running the CPU */
    const int32_t *next_refresh; /* of RAM; the same as `slice_end` in a build that has none */
    GpgxRegisters *registers;
    GpgxControl *control;
    uint32_t *stacks; /* the pointer of the mode that the CPU is not in, at that mode's `supervisor` */
    GpgxAddressError *address_error;
    GpgxHandler *handlers; /* for each opcode; writable */
    size_t z80_in_state;   /* where a save state has the Z80's registers, of which the PC is the first */
} GpgxCpu;

/* For a core that has just been powered on, and its save state, against which what is found is proved. */
bool gf_gpgx_find_cpu(const GfCore *core, const uint8_t *state, size_t size, GpgxCpu *cpu, GfError *error);

enum { GPGX_SMALLEST_HOST_PAGE = 4096 };

/* Calls `look` at the start of each such page of the core's variables, and gives the first thing it finds. */
typedef void *(*GpgxLook)(uint8_t *at, const GfSegment *segment, const void *user);
void *gf_gpgx_search(const GfCore *core, GpgxLook look, const void *user);

/* The master clocks that the core adds after each opcode's handler; NULL if the table is not found. */
const uint8_t *gf_gpgx_find_opcode_clocks(const GfCore *core);

/* The PC is the core's, so in a handler it is past the opcode. */
GfRegisters gf_gpgx_read_registers(const GpgxCpu *cpu);
/* If the mode changes and the stack pointer does not, the new mode's own is taken. */
void gf_gpgx_write_registers(const GpgxCpu *cpu, const GfRegisters *registers);
uint32_t gf_gpgx_supervisor_sp(const GpgxCpu *cpu);

enum { GPGX_STACKS = 5 };

typedef struct {
    int32_t clock;
    GpgxRegisters registers;
    GpgxControl control;
    uint32_t stacks[GPGX_STACKS];
} GpgxSavedCpu;

GpgxSavedCpu gf_gpgx_save_cpu(const GpgxCpu *cpu);
/* The level of interrupts is the VDP's, and stays as it now is. */
void gf_gpgx_restore_cpu(const GpgxCpu *cpu, const GpgxSavedCpu *saved);

static inline uint16_t gpgx_word(const GpgxCpu *cpu, uint32_t address) {
    return *(const uint16_t *)(cpu->pages[address >> 16 & 0xFF].base + (address & 0xFFFE));
}

static inline uint8_t gpgx_byte(const GpgxCpu *cpu, uint32_t address) {
    return gpgx_word(cpu, address) >> (address % 2 ? 0 : 8);
}

static inline uint32_t gpgx_long(const GpgxCpu *cpu, uint32_t address) {
    return (uint32_t)gpgx_word(cpu, address) << 16 | gpgx_word(cpu, address + 2);
}
