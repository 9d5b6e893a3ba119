/* A hook before each instruction of the core's Z80, which has none of its own. It changes nothing in the run.

   The core fetches code through a map that nothing else uses. While the hook is on, that map shows a page of
   `ld a,(hl)`, whose read of memory is the trap. The trap undoes that instruction, and puts the bytes of the
   real one in the page, so the core runs it next, and then falls into the trap again. */
#pragma once

#include "console/megadrive/bus.h"
#include "cpu/z80/z80.h"

/* The core's, as a save state has them too. Each pair is in the low half of its word. */
typedef struct {
    uint32_t pc, sp, af, bc, de, hl, ix, iy, wz, other_set[4];
    uint8_t r, r_high, iff1, iff2, halt, interrupt_mode, i, nmi_line, nmi_pending, irq_line;
    uint8_t after_ei; /* no interrupt is taken before the next instruction */
    uint32_t clock;   /* master clocks since the frame began */
} GpgxZ80Registers;

enum { GPGX_Z80_CODE_PAGES = 64, GPGX_Z80_CODE_PAGE_SIZE = 1024 };

/* The core runs code from RAM alone, whatever the address. */
static inline uint8_t *gpgx_z80_code_page(uint8_t *ram, int page) {
    return ram + page * GPGX_Z80_CODE_PAGE_SIZE % MEGADRIVE_Z80_RAM_SIZE;
}

typedef uint8_t (*GpgxZ80Read)(unsigned address);
typedef void (*GpgxZ80Write)(unsigned address, uint8_t data);

typedef struct {
    GpgxZ80Registers *registers; /* NULL if the Z80 was not found, or the hook did not prove itself */
    uint8_t *ram;
    uint8_t **code_map;
    GpgxZ80Read *read;
    GpgxZ80Write *write;
} GpgxZ80;

typedef struct {
    /* The instruction is without its index prefixes. One that branches to itself is told of only once. */
    void (*before_instruction)(const GfZ80Instruction *instruction);
    /* The PC is where the code will resume, and the stack pointer has moved down. */
    void (*before_interrupt)(void);
    void (*before_change)(void);      /* a write to a device, or of another value to RAM */
    void (*before_device_read)(void); /* optional */
} GpgxZ80Hooks;

/* Both are for use between two of the core's runs of the Z80, and the second in `before_instruction` too.
   `hooks` is kept. */
void gf_gpgx_z80_hook(const GpgxZ80 *z80, const GpgxZ80Hooks *hooks);
void gf_gpgx_z80_unhook(void);
/* The Z80 is about to go on after the 68000 has had its bus, or has reset it. */
void gf_gpgx_z80_resume(bool was_reset);
