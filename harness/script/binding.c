/* Values between Lua and C. */
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "script/state.h"

GfMachine *gf_lua_machine(lua_State *lua, int index) {
    if (luaL_testudata(lua, index, GF_LUA_MACHINE))
        return gf_lua_script(lua)->machine;
    lua_Debug call;
    if (index == 1 && lua_getstack(lua, 0, &call) && lua_getinfo(lua, "n", &call) && call.name)
        luaL_error(lua, "write m:%s(...), with a colon", call.name);
    luaL_typeerror(lua, index, GF_LUA_MACHINE);
    return NULL;
}

const GfImage *gf_lua_image(lua_State *lua, int index) {
    return *(GfImage **)luaL_checkudata(lua, index, GF_LUA_IMAGE);
}

int gf_lua_integer(lua_State *lua, int index, int least, int most) {
    lua_Integer number = luaL_checkinteger(lua, index);
    if (number < least || number > most)
        luaL_argerror(lua, index, lua_pushfstring(lua, "%I is not from %d to %d", number, least, most));
    return (int)number;
}

const char *gf_lua_path(lua_State *lua, int index) {
    char *path = gf_path_join(gf_lua_script(lua)->folder, luaL_checkstring(lua, index));
    const char *pushed = lua_pushstring(lua, path);
    free(path);
    return pushed;
}

bool gf_lua_options(lua_State *lua, int index, const char *const *keys) {
    if (lua_isnoneornil(lua, index))
        return false;
    luaL_checktype(lua, index, LUA_TTABLE);
    index = lua_absindex(lua, index);
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 2)) {
        const char *key = luaL_tolstring(lua, -2, NULL);
        int known = gf_index_of(keys, key);
        if (known < 0 || strcmp(keys[known], key) != 0) {
            GfError error;
            gf_error_unknown(&error, "option", key, keys);
            gf_lua_raise(lua, &error);
        }
    }
    return true;
}

GfChecks *gf_lua_checks(lua_State *lua) {
    GfChecks *checks = gf_lua_script(lua)->checks;
    if (!checks)
        luaL_error(lua, "this check belongs in a test, not in setup");
    return checks;
}

void gf_lua_push_image(lua_State *lua, GfImage *image) {
    *(GfImage **)lua_newuserdatauv(lua, sizeof image, 0) = image;
    luaL_setmetatable(lua, GF_LUA_IMAGE);
    /* The collector cannot see the pixels, and would let thousands of pictures pile up. */
    lua_gc(lua, LUA_GCSTEP,
           (int)((size_t)image->width * (size_t)image->height * sizeof *image->pixels / 1024));
}

void gf_lua_push_json(lua_State *lua, const json_t *value) {
    luaL_checkstack(lua, 2, NULL);
    const json_t *member;
    if (json_is_object(value)) {
        const char *key;
        lua_createtable(lua, 0, (int)json_object_size(value));
        json_object_foreach ((json_t *)value, key, member) {
            gf_lua_push_json(lua, member);
            lua_setfield(lua, -2, key);
        }
    } else if (json_is_array(value)) {
        size_t i;
        lua_createtable(lua, (int)json_array_size(value), 0);
        json_array_foreach (value, i, member) {
            gf_lua_push_json(lua, member);
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        }
    } else if (json_is_integer(value)) {
        lua_pushinteger(lua, json_integer_value(value));
    } else if (json_is_real(value)) {
        lua_pushnumber(lua, json_real_value(value));
    } else if (json_is_boolean(value)) {
        lua_pushboolean(lua, json_is_true(value));
    } else {
        lua_pushstring(lua, json_string_value(value));
    }
}

enum { METHODS = 1, FIELD, TYPE_NAME };

static int find_member(lua_State *lua) {
    lua_pushvalue(lua, 2);
    if (lua_rawget(lua, lua_upvalueindex(METHODS)) != LUA_TNIL)
        return 1;
    lua_settop(lua, 2);
    lua_CFunction field = lua_tocfunction(lua, lua_upvalueindex(FIELD));
    if (field && lua_type(lua, 2) == LUA_TSTRING && field(lua))
        return 1;
    GfNearest nearest = {.name = luaL_tolstring(lua, 2, NULL)};
    for (lua_pushnil(lua); lua_next(lua, lua_upvalueindex(METHODS)); lua_pop(lua, 1))
        gf_nearest_offer(&nearest, lua_tostring(lua, -2));
    const char *hint = nearest.best ? lua_pushfstring(lua, "; did you mean \"%s\"?", nearest.best) : "";
    return luaL_error(lua, "the %s has no \"%s\"%s", lua_tostring(lua, lua_upvalueindex(TYPE_NAME)),
                      nearest.name, hint);
}

void gf_lua_new_type(lua_State *lua, const char *name, const luaL_Reg *methods, lua_CFunction field,
                     lua_CFunction collect) {
    luaL_newmetatable(lua, name);
    lua_newtable(lua);
    if (methods)
        luaL_setfuncs(lua, methods, 0);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -3, "methods");
    if (field)
        lua_pushcfunction(lua, field);
    else
        lua_pushnil(lua);
    lua_pushstring(lua, name);
    lua_pushcclosure(lua, find_member, TYPE_NAME);
    lua_setfield(lua, -2, "__index");
    if (collect) {
        lua_pushcfunction(lua, collect);
        lua_setfield(lua, -2, "__gc");
    }
    lua_pop(lua, 1);
}

int gf_lua_keep(lua_State *lua, int index) {
    lua_pushvalue(lua, index);
    return luaL_ref(lua, LUA_REGISTRYINDEX);
}

void gf_lua_at_end(lua_State *lua, bool (*verdict)(void *user, GfError *error), void *user) {
    arrput(gf_lua_script(lua)->verdicts, ((GfVerdict){verdict, user}));
}
