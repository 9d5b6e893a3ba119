/* Reads a blueMSX save state: a count, then files of a name, a size and data. A file's data is records of a
   tag, a length and bytes, padded to four. */
#pragma once

#include "base/error.h"
#include "console/msx/vdp.h"

/* Video memory in the layout of GfVideo. */
typedef struct {
    uint8_t registers[GF_VDP_REGISTERS], palette[2 * GF_VDP_COLOURS], vram[GF_VDP_VRAM_SIZE];
} GfBlueMsxVideo;

/* The number under which a record's name is stored. */
uint32_t gf_bluemsx_tag(const char *name);
/* Whether the name of a file in the state starts so. */
bool gf_bluemsx_state_has(const uint8_t *state, size_t size, const char *prefix);
bool gf_bluemsx_state_video(const uint8_t *state, size_t size, GfBlueMsxVideo *video, GfError *error);
