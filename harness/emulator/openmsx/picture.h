/* From openMSX's screenshot to the console's own picture. */
#pragma once

#include "console/msx/vdp.h"

/* As vdp.tcl gives it. */
typedef struct {
    uint8_t is_msx1;
    uint8_t text_border; /* as gf_vdp_cut_picture takes it */
} GfOpenMsxChip;

/* Whether the mode needs a screenshot of 640x480 pixels, and not of 320x240. */
bool gf_openmsx_needs_wide_shot(const GfVideo *video);
/* The active area of a raw screenshot, taken of this state. Only its registers and palette are read. */
GfImage *gf_openmsx_picture(const GfImage *shot, const GfVideo *video, GfOpenMsxChip chip, GfError *error);
