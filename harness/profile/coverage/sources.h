/* Which of a ROM's source files are the user's. */
#pragma once

#include "profile/coverage/coverage.h"

/* Keeps the files in `folders`, an stb_ds array of folders and files, and fails if one of those has none. By
   default it keeps those below the project's `top`, or all if there is none. A path below the top becomes one
   from there, even if the ROM was built in another copy of the project. */
bool gf_coverage_choose_sources(GfCoverage *coverage, const char *top, const char **folders, GfError *error);
