/* What the game does with its two RAMs: reads of unwritten bytes, overruns of arrays, and its stack. */
#pragma once

#include "emulator/mgba/blame.h"
#include "emulator/mgba/hooks.h"
#include "emulator/tap/overrun.h"
#include "emulator/tap/stack.h"

/* For the fast paths in bus.c. */
typedef struct {
    GfShadow ewram, iwram;
    GfStack stack, irq_stack;
    uint32_t sp;        /* as last seen, in whichever mode */
    uint32_t lowest_sp; /* of the main stack, since IWRAM was last cleared */
    GfOverruns overruns;
    uint32_t dma_starter, dma_sp; /* the instruction that started the last DMA; its stack pointer, or 0 */
} MgbaRam;

extern MGBA_HIDDEN MgbaRam gf_mgba_ram;

static inline bool gf_mgba_is_ram(uint32_t address) {
    return address >= GBA_EWRAM && address < GBA_IO;
}

/* Of an address in RAM. */
static inline GfShadow *gf_mgba_shadow_at(uint32_t address) {
    return address < GBA_IWRAM ? &gf_mgba_ram.ewram : &gf_mgba_ram.iwram;
}

/* The address of the same byte in the first of RAM's mirrors, where the game is linked. */
static inline uint32_t gf_mgba_fold(uint32_t address) {
    const GfShadow *shadow = gf_mgba_shadow_at(address);
    return shadow->address + (address & (shadow->size - 1));
}

/* At power-on. It also fills RAM. */
void gf_mgba_ram_open(const GfRamLayout *layout, GfRamFill fill);
void gf_mgba_ram_close(void);
/* After a reset or a loaded state. */
void gf_mgba_ram_restart(void);

/* Both take an aligned address in RAM, before the core's access. */
void gf_mgba_ram_read_unwritten(uint32_t address, uint32_t size);
void gf_mgba_ram_write(uint32_t address, uint32_t size);
/* For a write, to any address, that is not the game's or that the core makes without its bus. */
void gf_mgba_ram_mark_written(uint32_t address, uint32_t size);
void gf_mgba_ram_note_dma(MgbaCulprit culprit, bool is_immediate);
/* Reports a transfer that is about to overrun an array. */
void gf_mgba_ram_check_transfer(MgbaCulprit culprit, GbaTransfer transfer);

/* Tells the stack's guard of a stack pointer that differs from `gf_mgba_ram.sp`. */
void gf_mgba_follow_stack(const MgbaCpu *cpu, uint32_t sp);

/* Which bytes are unwritten, a bit for each, to go with a saved state. */
enum { MGBA_SAVED_SHADOW_SIZE = (GBA_EWRAM_SIZE + GBA_IWRAM_SIZE) / 8 };
void gf_mgba_ram_save_shadow(uint8_t saved[MGBA_SAVED_SHADOW_SIZE]);
void gf_mgba_ram_load_shadow(const uint8_t saved[MGBA_SAVED_SHADOW_SIZE]);
