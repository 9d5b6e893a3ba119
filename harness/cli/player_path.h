/* The window is a program of its own, so that this one does not link SDL2. */
#pragma once

#include "base/error.h"

/* The path, to free, of goldframe-play beside this program. Fails, saying how to get it, if it is absent. */
char *gf_player_path(GfError *error);
