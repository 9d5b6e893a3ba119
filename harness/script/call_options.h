/* The options that say what the symbols do not of a function: `types` and `convention`. */
#pragma once

#include <goldframe/source.h>

#include "script/binding.h"

enum { GF_LUA_MOST_TYPES = 16 };

/* The type that the value on top of the stack names, such as "u8". */
GfType gf_lua_named_type(lua_State *lua);
/* Of a table that gf_lua_options has checked. They point into `types`, and into values that this pushes. */
GfCallOptions gf_lua_call_options(lua_State *lua, int index, GfType types[GF_LUA_MOST_TYPES]);
