/* Reads Genesis Plus GX's save states, the only way to its video memory. Upstream and the libretro fork agree
   on everything that is read here. */
#pragma once

#include "console/megadrive/transfers.h"
#include "console/ram.h"

enum { GPGX_STATE_Z80_RAM = 0x10010, GPGX_STATE_Z80_LINES = 0x12010, GPGX_STATE_VRAM = 0x12425 };
enum { GPGX_STATE_VIDEO_END = 0x22551 };

/* The core keeps 16-bit memories as words of the host, so on most hosts the two bytes of each are swapped. */
enum { GPGX_BYTE_SWAP = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ };

typedef struct {
    GfVideo video; /* points into the rest */
    uint16_t vram[VDP_VRAM_SIZE / 2], palette[VDP_COLOURS], extra[VDP_EXTRA_WORDS];
    uint8_t registers[VDP_FIELD + 1];
} GpgxVideo;

/* Fails on a state of a version whose layout is not known. */
bool gf_gpgx_read_video(const uint8_t *state, size_t size, GfRegion region, GpgxVideo *out, GfError *error);
/* These two are for a state that gf_gpgx_read_video takes. */
VdpPorts gf_gpgx_read_ports(const uint8_t *state);
/* Fills work RAM, the Z80's RAM and video memory. */
void gf_gpgx_fill_state(uint8_t *state, GfRamFill ram, GfRamFill video);
