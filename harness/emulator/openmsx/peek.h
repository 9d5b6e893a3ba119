/* Reads the frame that openMSX is drawing, and its video memory, straight from its process. Its own commands
   give a picture only after the next frame has begun, as a PNG, and video memory byte by byte.

   The objects are found by their C++ type information, with no symbols. Only display.c trusts what this
   gives, once it has proved equal to what those commands give. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "console/msx/vdp.h"

/* Starts zeroed. The addresses hold in forks of that openMSX, and are looked for again when they do not. */
typedef struct {
    uintptr_t rasterizer, rasterizer_type, frame_type; /* a type is the address in an object's first word */
    int frame_member, memory_member; /* the words of the rasterizer in which they were last found */
    GfImage *frame; /* kept, since a new one for each picture would cost as much as filling it */
    bool is_hopeless;
} GfOpenMsxPeek;

enum { GF_OPENMSX_FRAME_HEIGHT = 240 };

void gf_openmsx_peek_free(GfOpenMsxPeek *peek);
/* Finds the objects, unless they are where they were. The calls below do that themselves. */
bool gf_openmsx_peek_prepare(GfOpenMsxPeek *peek, pid_t pid);
/* The lines from `top` up to `bottom` of a frame of `width` pixels, in openMSX's order of colours; the other
   lines mean nothing. It lasts until the next call. NULL if it cannot be read, or if openMSX would blend its
   pixels for a screenshot. */
const GfImage *gf_openmsx_peek_frame(GfOpenMsxPeek *peek, pid_t pid, int width, int top, int bottom);
/* As the chips hold it. */
bool gf_openmsx_peek_vram(GfOpenMsxPeek *peek, pid_t pid, uint8_t vram[GF_VDP_VRAM_SIZE]);
