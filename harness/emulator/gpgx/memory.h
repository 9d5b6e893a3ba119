/* The memory that a test can reach with no save state: work RAM, battery RAM and the ROM. */
#pragma once

#include "emulator/libretro/host.h"

/* The host's byte for an address of work RAM or battery RAM, or NULL. */
uint8_t *gf_gpgx_writable_byte(const GfRetro *retro, uint32_t address);
/* False if none of the three is there. Only with the tap does it go through the cartridge's mapper. */
bool gf_gpgx_read_byte(const GfRetro *retro, bool has_tap, uint32_t address, uint8_t *byte);
/* For GfEmulatorOps. */
uint8_t *gf_gpgx_battery(GfEmulator *emulator, size_t *size);
