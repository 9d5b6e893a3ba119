#include "console/gba/polling.h"

#include "cpu/arm/arm.h"
#include "cpu/arm/polling.h"
#include "cpu/loop.h"

/* Room below the stack pointer for the frames of the functions that a waiting loop calls. */
enum { CALLEE_STACK_BYTES = 256 };

GbaRead gf_gba_kind_of_read(uint32_t address) {
    uint32_t word = address & ~3U;
    if (word == GBA_IO + GBA_DISPSTAT || word == GBA_IO + GBA_IE)
        return GBA_READS_BEAM;
    bool is_io = address - GBA_IO < GBA_AREA_SIZE, is_save_chip = address >= GBA_EEPROM;
    return is_io || is_save_chip ? GBA_READS_OTHER : GBA_READS_MEMORY;
}

bool gf_gba_is_wait_loop(GfCode code, uint32_t head_pointer, uint32_t tail) {
    ArmPolled polled;
    if (!gf_arm_read_poll(code, head_pointer & ARM_THUMB_BIT, gf_arm_address_of(head_pointer), tail, &polled))
        return false;
    GfLoopTurn turn = {.takes_interrupts = true};
    for (int i = 0; i < polled.count; i++)
        turn.polls_device |=
            polled.addresses[i] < GBA_EWRAM || gf_gba_kind_of_read(polled.addresses[i]) == GBA_READS_OTHER;
    return gf_loop_kind(turn) == GF_LOOP_WAITS;
}

bool gf_gba_write_is_idle(uint32_t address, uint32_t sp) {
    return address == GBA_IO + GBA_HALTCNT || sp - address - 1 < CALLEE_STACK_BYTES;
}

static unsigned polls_of_halfword(uint32_t offset) {
    if (offset == GBA_DISPSTAT)
        return GBA_POLLS_DISPSTAT;
    if (offset == GBA_VCOUNT)
        return GBA_POLLS_VCOUNT;
    if (offset == GBA_IF)
        return GBA_POLLS_IF;
    bool is_dma_control = offset >= GBA_DMA0CNT_L && offset <= GBA_DMA0CNT_H + 3 * GBA_DMA_STRIDE &&
                          (offset - GBA_DMA0CNT_L) % GBA_DMA_STRIDE < 4;
    bool holds_still =
        offset < GBA_DISPSTAT || offset == GBA_KEYINPUT || offset == GBA_KEYCNT || offset == GBA_IE;
    return is_dma_control || holds_still ? 0 : GBA_POLLS_ANYTHING;
}

unsigned gf_gba_polls_of_register(uint32_t address, uint32_t size) {
    uint32_t offset = (address - GBA_IO) & -size & ~1U;
    return polls_of_halfword(offset) | (size == 4 ? polls_of_halfword(offset + 2) : 0);
}
