/* The source lines that a profile's cycles went to. */
#pragma once

#include "base/json.h"
#include "machine/profiling.h"
#include "profile/line_cycles.h"

typedef struct GfHotLines GfHotLines;

GfHotLines *gf_hot_lines_new(GfSymbols *symbols);
void gf_hot_lines_free(GfHotLines *lines);
/* The line as its file has it, to free; NULL if that is not at hand. */
char *gf_hot_line_text(GfHotLines *lines, GfSourceFrame at);
/* The hottest, for the page: an array of { "location", "function", "cycles" }, with "text" where the source
   is at hand. Where no lines are known, the locations are addresses. */
json_t *gf_hot_lines_of(GfHotLines *lines, const GfBlock *blocks, size_t count);

/* The lines of all of a profile that counted blocks, the most cycles first, as an stb_ds array to free. */
GfLineCycles *gf_profile_lines(const GfProfile *profile);
