#include "interrupt.h"

#include "hardware.h"
#include "voxel.h"

IWRAM_CODE static void serve_interrupt(void) {
    REG_IF = IRQ_VBLANK;
    BIOS_IRQ_FLAGS |= IRQ_VBLANK;
    voxel_vblank();
}

void interrupt_start(void) {
    BIOS_IRQ_HANDLER = serve_interrupt;
    REG_DISPSTAT = DISPSTAT_VBLANK_IRQ;
    REG_IE = IRQ_VBLANK;
    REG_IME = 1;
}
