/* The screen and the video state of an openMSX child, fetched when they are first asked for, and kept. */
#pragma once

#include "emulator/openmsx/link.h"
#include "emulator/openmsx/peek.h"
#include "emulator/openmsx/picture.h"

/* Whether a peek gives what openMSX's own command does. */
typedef enum { GF_PEEK_UNTRIED, GF_PEEK_WRONG, GF_PEEK_RIGHT } GfPeekProof;

/* What comparing peeked frames with screenshots has shown. Starts zeroed. */
typedef struct {
    bool is_wrong[2]; /* with red and blue as they are, and swapped */
    bool has_tried_blank, has_tried_detail;
} GfFrameProof;

typedef struct {
    GfLink *link;
    bool is_drawn;  /* openMSX drew the last frame, and so has a picture to give */
    bool has_vdp;   /* `vdp` is up to date */
    bool has_video; /* all of `video` is up to date */
    GfOpenMsxPeek peek;
    GfFrameProof frame_proof;
    GfPeekProof vram_proof;
    GfImage *screen;
    GfVideo video;
    struct {
        uint8_t registers[GF_VDP_REGISTERS], palette[2 * GF_VDP_COLOURS];
        GfOpenMsxChip chip;
        uint8_t has_whole_vram;
        uint8_t beam_line[2];
    } vdp; /* as settle_vdp gives it */
    uint8_t vram[GF_VDP_VRAM_SIZE];
} GfOpenMsxDisplay;

/* `display` starts zeroed. */
void gf_openmsx_display_open(GfOpenMsxDisplay *display, GfLink *link, GfRegion region);
/* Frees what is kept. Call it before the machine runs on, and at the end. */
void gf_openmsx_forget_display(GfOpenMsxDisplay *display);
/* The same, but for the picture. */
void gf_openmsx_forget_video(GfOpenMsxDisplay *display);
/* Fetches the last frame's picture if openMSX drew it. Call it before whatever rewinds or resets the machine,
   which loses the picture. */
bool gf_openmsx_keep_picture(GfOpenMsxDisplay *display, GfError *error);

/* Tries the proofs that are still due, so that each copy of this machine need not. */
bool gf_openmsx_prove_peeks(GfOpenMsxDisplay *display, GfError *error);

/* Each is the GfEmulatorOps member of its name. */
const GfImage *gf_openmsx_screen(GfOpenMsxDisplay *display, GfError *error);
const GfVideo *gf_openmsx_video(GfOpenMsxDisplay *display, GfError *error);
const GfVideo *gf_openmsx_video_registers(GfOpenMsxDisplay *display, GfError *error);
