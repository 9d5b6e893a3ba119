#include "console/gba/polling.h"

#include "console/gba/gba.h"

/* Room below the stack pointer for the frames of the functions that a waiting loop calls. */
enum { CALLEE_STACK_BYTES = 256 };

GbaRead gf_gba_kind_of_read(uint32_t address) {
    uint32_t word = address & ~3U;
    if (word == GBA_IO + GBA_DISPSTAT || word == GBA_IO + GBA_IE)
        return GBA_READS_BEAM;
    bool is_io = address - GBA_IO < GBA_AREA_SIZE, is_save_chip = address >= GBA_EEPROM;
    return is_io || is_save_chip ? GBA_READS_OTHER : GBA_READS_MEMORY;
}

bool gf_gba_write_is_idle(uint32_t address, uint32_t sp) {
    return address == GBA_IO + GBA_HALTCNT || sp - address - 1 < CALLEE_STACK_BYTES;
}
