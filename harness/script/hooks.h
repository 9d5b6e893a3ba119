/* A test's function that the machine calls: after each frame, at a call, or at a store. */
#pragma once

#include "script/state.h"

/* Calls the function below its one argument on the stack. If it fails, call gf_lua_fail_in_hook. */
bool gf_lua_call_hook(lua_State *lua, GfError *error);
/* Adds words such as "in each_frame, after frame 9" to the first line of that error, and lists it, since a
   hook is a check too. Returns false. */
bool gf_lua_fail_in_hook(lua_State *lua, GfError *error, const char *format, ...) GF_PRINTF(3, 4);
