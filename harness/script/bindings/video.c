/* Views, tiles and scrolling. */
#include <limits.h>

#include "script/state.h"

static int view(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    GfError error;
    return gf_lua_give_image(lua, gf_view(machine, luaL_optstring(lua, 2, "screen"), &error), &error);
}

static void push_tile(lua_State *lua, const GfTile *tile) {
    lua_createtable(lua, 0, 6);
    gf_lua_set_integer(lua, "index", tile->index);
    gf_lua_set_integer(lua, "palette", tile->palette);
    gf_lua_set_integer(lua, "raw", tile->raw);
    gf_lua_set_boolean(lua, "flip_x", tile->flip_x);
    gf_lua_set_boolean(lua, "flip_y", tile->flip_y);
    gf_lua_set_boolean(lua, "priority", tile->priority);
}

static int tile(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    const char *plane = luaL_checkstring(lua, 2);
    int x = gf_lua_integer(lua, 3, INT_MIN, INT_MAX), y = gf_lua_integer(lua, 4, INT_MIN, INT_MAX);
    GfTile found;
    GfError error;
    if (!gf_tile(machine, plane, x, y, &found, &error))
        return gf_lua_raise(lua, &error);
    push_tile(lua, &found);
    return 1;
}

static int column(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    const char *plane = luaL_checkstring(lua, 2);
    int rows;
    GfError error;
    GfTile *tiles = gf_column(machine, plane, gf_lua_integer(lua, 3, INT_MIN, INT_MAX), &rows, &error);
    if (!tiles)
        return gf_lua_raise(lua, &error);
    lua_createtable(lua, rows, 0);
    for (int row = 0; row < rows; row++) {
        push_tile(lua, &tiles[row]);
        lua_rawseti(lua, -2, row + 1);
    }
    free(tiles);
    return 1;
}

static int scroll(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    GfPlane plane;
    GfError error;
    if (!gf_plane(machine, luaL_checkstring(lua, 2), &plane, &error))
        return gf_lua_raise(lua, &error);
    lua_pushinteger(lua, plane.scroll_x);
    lua_pushinteger(lua, plane.scroll_y);
    return 2;
}

static int shown_page(lua_State *lua) {
    int page;
    GfError error;
    if (!gf_shown_page(gf_lua_machine(lua, 1), &page, &error))
        return gf_lua_raise(lua, &error);
    lua_pushinteger(lua, page);
    return 1;
}

static const luaL_Reg methods[] = {
    {"view", view}, {"tile", tile}, {"column", column}, {"scroll", scroll}, {"shown_page", shown_page},
    {NULL, NULL},
};

const GfBinding gf_binding_video = {.machine_methods = methods};
