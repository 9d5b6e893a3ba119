/* A profile as one HTML page, with a bar for each frame and the detail of those that were kept. */
#pragma once

#include "report/profile/kept_frames.h"

/* `budget` is in cycles. */
bool gf_profile_page_write(GfKeptFrames *kept, const GfProfile *profile, int64_t budget, const char *path,
                           GfError *error);
