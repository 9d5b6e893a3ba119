/* From openMSX's screenshot to the console's own picture. */
#pragma once

#include "console/msx/vdp.h"

/* As vdp.tcl gives it. */
typedef struct {
    uint8_t is_msx1;
    uint8_t text_border; /* as gf_vdp_cut_picture takes it */
} GfOpenMsxChip;

/* Of the screenshot that the mode needs: 320 or 640. */
int gf_openmsx_shot_width(const GfVideo *video);
/* The active area of a raw screenshot, taken of this state. Only its registers and palette are read. Its
 * lines may be doubled, and with `is_swapped` its red and blue have changed places. */
GfImage *gf_openmsx_picture(const GfImage *shot, const GfVideo *video, GfOpenMsxChip chip, bool is_swapped,
                            GfError *error);
