#include "script/call_options.h"

#include "script/state.h"

GfType gf_lua_named_type(lua_State *lua) {
    static const char *const names[] = {"u8", "u16", "u32", "s8", "s16", "s32", NULL};
    static const GfType named[] = {GF_U8, GF_U16, GF_U32, GF_S8, GF_S16, GF_S32};
    const char *name = gf_lua_push_text(lua, -1);
    int position = gf_index_of(names, name);
    if (position < 0) {
        GfError error;
        gf_error_unknown(&error, "type", name, names);
        return (GfType)gf_lua_raise(lua, &error);
    }
    lua_pop(lua, 1);
    return named[position];
}

/* Gives their number. */
static size_t read_types(lua_State *lua, int index, GfType types[GF_LUA_MOST_TYPES]) {
    if (gf_lua_option(lua, index, "types") == LUA_TNIL)
        return 0;
    if (!lua_istable(lua, -1) || lua_rawlen(lua, -1) > GF_LUA_MOST_TYPES)
        luaL_error(lua, "types is a list of at most %d, such as { \"u8\", \"s16\" }", GF_LUA_MOST_TYPES);
    size_t count = lua_rawlen(lua, -1);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(lua, -1, (lua_Integer)i + 1);
        types[i] = gf_lua_named_type(lua);
        lua_pop(lua, 1);
    }
    return count;
}

GfCallOptions gf_lua_call_options(lua_State *lua, int index, GfType types[GF_LUA_MOST_TYPES]) {
    GfCallOptions options = {.types = types, .type_count = read_types(lua, index, types)};
    if (gf_lua_option(lua, index, "convention") != LUA_TNIL)
        options.convention = gf_lua_push_text(lua, -1);
    return options;
}
