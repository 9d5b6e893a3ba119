/* What a loop that waits for the vertical blank may read and write. */
#pragma once

#include "console/gba/gba.h"

typedef enum {
    GBA_READS_MEMORY, /* a constant, or a flag that an interrupt sets */
    GBA_READS_BEAM,   /* a register that tells of the vertical blank */
    GBA_READS_OTHER,  /* DMA, a timer, the keys, a save chip: polling these is work */
} GbaRead;

GbaRead gf_gba_kind_of_read(uint32_t address);
/* The GfConsole member of this name. */
bool gf_gba_is_wait_loop(GfCode code, uint32_t head_pointer, uint32_t tail);
/* Whether a loop that runs with this stack pointer may write here and still only be waiting. */
bool gf_gba_write_is_idle(uint32_t address, uint32_t sp);

/* What can change the bytes that a read gives, other than a store or DMA. */
enum {
    GBA_POLLS_DISPSTAT = 1,
    GBA_POLLS_VCOUNT = 2,
    GBA_POLLS_IF = 4,
    GBA_POLLS_ANYTHING = 8 /* as a timer's count moves with each cycle; or the read has a side effect */
};

/* The keys change only between frames. */
unsigned gf_gba_polls_of_register(uint32_t address, uint32_t size);

static inline unsigned gf_gba_polls_of_read(uint32_t address, uint32_t size) {
    if (gf_gba_area(address) == GBA_IO)
        return gf_gba_polls_of_register(address, size);
    bool is_memory =
        (address >= GBA_EWRAM && address < GBA_IO) || (address >= GBA_ROM && address < GBA_EEPROM);
    return is_memory ? 0 : GBA_POLLS_ANYTHING;
}
