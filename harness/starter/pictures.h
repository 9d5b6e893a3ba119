/* Tells a game's lasting pictures from the firmware's, from loading screens and from fades. */
#pragma once

#include "machine/machine.h"

/* The frames for which the first picture must keep its brightness. */
enum { GF_STEADY_FRAMES = 60 };

/* The firmware's pictures, like a BIOS logo, as an stb_ds array of hashes, and a frame before their end. */
typedef struct {
    uint64_t *pictures;
    int frames;
} GfFirmware;

/* Which pictures count as the game's. */
typedef struct {
    const GfFirmware *firmware;
    bool takes_flat; /* one colour all over, which most games show only while they load */
} GfPictureFilter;

/* Opens a machine of its own, so no other may be open. */
bool gf_find_firmware(const GfConsole *console, const GfMachineDesc *desc, GfFirmware *firmware,
                      GfError *error);
bool gf_is_game_picture(const GfImage *image, const GfPictureFilter *filter);
/* Runs until the game's first picture has lasted GF_STEADY_FRAMES, and sets `takes_flat` if it must. */
bool gf_run_to_first_picture(GfMachine *machine, GfPictureFilter *filter, GfError *error);
/* Runs past loading and fades, or for ten seconds if they do not end. */
bool gf_run_to_steady_picture(GfMachine *machine, const GfPictureFilter *filter, GfError *error);
/* The share of the pixels that differ, from 0 to 1. */
double gf_changed_share(const GfImage *a, const GfImage *b);
