/* The `mask` and `max_pixels` options of checks on pictures. */
#pragma once

#include <goldframe/golden.h>

#include "script/binding.h"

/* Reads them from the options at `index`, which may be absent, and may have only these keys (NULL-ended). It
   pushes values, and the mask lasts while they are on the stack. */
GfTolerance gf_lua_tolerance(lua_State *lua, int index, const char *const *keys);
