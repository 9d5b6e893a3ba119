/* A check for games that draw into one bitmap page while they show another: the MSX2's screens 5 to 8, and
   the GBA's modes 4 and 5. */
#pragma once

#include "machine.h"

typedef struct {
    const GfRect *mask; /* parts of a page that the game draws while they are shown, such as a score */
    size_t mask_count;
    bool allow_in_blank; /* lets the shown page be drawn into between two pictures, in the vertical blank */
} GfPageCheckDesc;

typedef struct GfPageCheck GfPageCheck;

/* From the next frame on, fails the run when something is drawn into the page being shown, or when a flip
   comes in the middle of the screen or before the command engine has finished that page. What cannot be seen
   is no fault: lines outside the picture, and frames that begin or end with the display off. `desc` may be
   NULL. Free the check before the machine is closed. */
GF_API GfPageCheck *gf_page_check_start(GfMachine *machine, const GfPageCheckDesc *desc, GfError *error);
/* Stops checking. Fails if the game never flipped. */
GF_API bool gf_page_check_finish(GfPageCheck *check, GfError *error);
GF_API int gf_page_check_flips(const GfPageCheck *check);
GF_API void gf_page_check_free(GfPageCheck *check);
