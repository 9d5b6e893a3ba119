/* A profile's DMA, and the holds of the Z80's bus, as Lua tables. */
#pragma once

#include <goldframe/profile.h>

#include "script/binding.h"

/* Each gives one list, or raises. A `frame` of 0 stands for all. */
int gf_lua_list_dma(lua_State *lua, const GfProfile *profile, int frame);
int gf_lua_list_z80_holds(lua_State *lua, const GfProfile *profile);
/* Adds those of a frame's figures that were measured to the table on top of the stack. */
void gf_lua_set_bus_figures(lua_State *lua, const GfProfile *profile, GfFrameCycles frame);
