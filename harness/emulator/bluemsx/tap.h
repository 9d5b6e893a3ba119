/* Puts the parts of the tap together. They give faults, arrivals, printed text and every key of the keyboard
   at all times, and every event while tracing. A process has one tap. */
#pragma once

#include "emulator/bluemsx/cartridge.h"
#include "emulator/libretro/host.h"

void gf_bluemsx_tap_open(GfRetro *retro, const BlueLayout *layout, BlueBanking banking, bool has_music);
void gf_bluemsx_tap_close(void);
void gf_bluemsx_tap_after_frame(void);
/* Call when the core has reset or loaded a state, which is nothing that the game did. */
void gf_bluemsx_tap_restart(void);

/* For GfEmulatorOps. */
bool gf_bluemsx_read(GfEmulator *emulator, uint32_t address, uint8_t *bytes, size_t count, GfError *error);
bool gf_bluemsx_trace(GfEmulator *emulator, const GfTraceRequest *request, GfError *error);
bool gf_bluemsx_watch(GfEmulator *emulator, const uint32_t *addresses, size_t count, GfError *error);
