/* The screen and the video state of an openMSX child, fetched when they are first asked for, and kept. */
#pragma once

#include "emulator/openmsx/link.h"
#include "emulator/openmsx/picture.h"

typedef struct {
    GfLink *link;
    bool is_drawn;  /* openMSX drew the last frame, and so has a picture to give */
    bool has_video; /* all of `video` is up to date */
    GfImage *screen;
    GfVideo video;
    struct {
        uint8_t registers[GF_VDP_REGISTERS], palette[2 * GF_VDP_COLOURS];
        GfOpenMsxChip chip;
    } vdp; /* as get_vdp gives it */
    uint8_t vram[GF_VDP_VRAM_SIZE];
} GfOpenMsxDisplay;

/* `display` starts zeroed. */
void gf_openmsx_display_open(GfOpenMsxDisplay *display, GfLink *link, GfRegion region);
/* Frees what is kept. Call it before the machine runs on, and at the end. */
void gf_openmsx_forget_display(GfOpenMsxDisplay *display);
/* Fetches the last frame's picture if openMSX drew it. Call it before whatever rewinds or resets the machine,
   which loses the picture. */
bool gf_openmsx_keep_picture(GfOpenMsxDisplay *display, GfError *error);

/* Each is the GfEmulatorOps member of its name. */
const GfImage *gf_openmsx_screen(GfOpenMsxDisplay *display, GfError *error);
const GfVideo *gf_openmsx_video(GfOpenMsxDisplay *display, GfError *error);
const GfVideo *gf_openmsx_video_registers(GfOpenMsxDisplay *display, GfError *error);
