/* The YM2612, and the Z80's bus, on which it lies. */
#ifndef SOUND_PORTS_H
#define SOUND_PORTS_H

#include "md_types.h"

#define Z80_RAM ((volatile uint8_t *)0xA00000)
#define FM_PORTS ((volatile uint8_t *)0xA04000) /* the first reads as the status */
#define Z80_BUS (*(volatile uint16_t *)0xA11100)
#define Z80_RESET (*(volatile uint16_t *)0xA11200)
#define PSG (*(volatile uint8_t *)0xC00011)

enum { Z80_LINE = 0x100, FM_BUSY = 0x80 };
enum { FM_TIMER_A_HIGH = 0x24, FM_TIMER_A_LOW, FM_TIMER_B, FM_MODE };

static inline void take_z80_bus(void) {
    Z80_BUS = Z80_LINE;
    Z80_RESET = Z80_LINE;
    while (Z80_BUS & Z80_LINE) {
    }
}

static inline void fm_write(uint8_t number, uint8_t value) {
    while (FM_PORTS[0] & FM_BUSY) {
    }
    FM_PORTS[0] = number;
    FM_PORTS[1] = value;
}

#endif
