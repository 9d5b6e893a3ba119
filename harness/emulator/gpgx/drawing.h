/* Skips the planes and the conversion of pixels in frames that nobody looks at. The core still draws the
   sprites, since a game can read whether they collided or were too many. */
#pragma once

#include "emulator/gpgx/renderer.h"

/* `found` may be zeroed, and nothing is then skipped. */
void gf_gpgx_drawing_open(GpgxRenderer found);
void gf_gpgx_drawing_before_frame(bool is_seen);
/* Says whether the core's picture of the frame is whole. */
bool gf_gpgx_drawing_after_frame(void);
