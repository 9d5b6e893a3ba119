/* Stands between blueMSX's CPU and its memory, ports and timers. That gives crashes, arrivals, printed text
   and the whole keyboard at all times, and every event while tracing. A process has one. */
#pragma once

#include "emulator/bluemsx/layout.h"
#include "emulator/libretro/host.h"

/* `bank_size` is 0 unless the cartridge is a MegaROM. */
void gf_bluemsx_tap_open(GfRetro *retro, const BlueLayout *layout, uint32_t bank_size);
void gf_bluemsx_tap_close(void);
void gf_bluemsx_tap_after_frame(void);
/* Call when the core has reset or loaded a state, which is nothing that the game did. */
void gf_bluemsx_tap_restart(void);
void gf_bluemsx_tap_trace(unsigned wants);
void gf_bluemsx_tap_watch(const uint32_t *addresses, size_t count);
/* What the CPU would read. */
uint8_t gf_bluemsx_peek(uint16_t address);
