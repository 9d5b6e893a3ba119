/* A game's values as Lua's. */
#pragma once

#include <goldframe/source.h>
#include <lua.h>

/* An enum is its name, an array a list from 1, and a struct a table by its fields. An unknown value is nil.
 */
void gf_lua_push_value(lua_State *lua, const GfValue *value);
/* The other way, and it raises no Lua error. Give the value to gf_value_clear, even if this fails. Its texts
   last as long as Lua's. */
bool gf_lua_to_value(lua_State *lua, int index, GfValue *value, GfError *error);
