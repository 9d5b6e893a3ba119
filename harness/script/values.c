#include "script/values.h"

#include "machine/source/variable.h"
#include "script/state.h"

enum { SLOTS_FOR_A_TABLE = 3 };

static void push_items(lua_State *lua, const GfValue *value) {
    bool is_list = value->kind == GF_VALUE_ARRAY;
    luaL_checkstack(lua, SLOTS_FOR_A_TABLE, NULL);
    lua_createtable(lua, is_list ? (int)value->count : 0, is_list ? 0 : (int)value->count);
    for (size_t i = 0; i < value->count; i++) {
        gf_lua_push_value(lua, &value->items[i]);
        if (is_list)
            lua_rawseti(lua, -2, (lua_Integer)i + 1);
        else
            lua_setfield(lua, -2, value->items[i].name);
    }
}

void gf_lua_push_value(lua_State *lua, const GfValue *value) {
    switch (value->kind) {
    case GF_VALUE_INTEGER:
        lua_pushinteger(lua, value->integer);
        break;
    case GF_VALUE_BOOLEAN:
        lua_pushboolean(lua, value->integer != 0);
        break;
    case GF_VALUE_REAL:
        lua_pushnumber(lua, value->real);
        break;
    case GF_VALUE_ENUM:
        lua_pushstring(lua, value->text);
        break;
    case GF_VALUE_ARRAY:
    case GF_VALUE_STRUCT:
        push_items(lua, value);
        break;
    case GF_VALUE_UNKNOWN:
        lua_pushnil(lua);
        break;
    }
}

static bool convert(lua_State *lua, int index, int depth, GfValue *value, GfError *error);

static size_t count_keys(lua_State *lua, int table) {
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        count++;
    return count;
}

static bool convert_list(lua_State *lua, int table, int depth, GfValue *value, GfError *error) {
    for (size_t i = 0; i < value->count; i++) {
        lua_rawgeti(lua, table, (lua_Integer)i + 1);
        if (!convert(lua, lua_gettop(lua), depth + 1, &value->items[i], error))
            return false;
        lua_pop(lua, 1);
    }
    return true;
}

static int by_name(const void *first, const void *second) {
    return g_strcmp0(((const GfValue *)first)->name, ((const GfValue *)second)->name);
}

static bool convert_fields(lua_State *lua, int table, int depth, GfValue *value, GfError *error) {
    GfValue *item = value->items;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1), item++) {
        if (lua_type(lua, -2) != LUA_TSTRING)
            return gf_fail_as(error, GF_ERROR_MISTAKE,
                              "a table is either a list from 1 with no gaps, or has only names for keys");
        if (!convert(lua, lua_gettop(lua), depth + 1, item, error))
            return false;
        item->name = lua_tostring(lua, -2);
    }
    /* Lua's own order differs from run to run, and a union's members overwrite each other. */
    qsort(value->items, value->count, sizeof *value->items, by_name);
    return true;
}

static bool convert_table(lua_State *lua, int table, int depth, GfValue *value, GfError *error) {
    if (depth == GF_DEEPEST_VALUE || !lua_checkstack(lua, SLOTS_FOR_A_TABLE))
        return gf_fail_as(error, GF_ERROR_MISTAKE, "the tables nest more than %d deep; does one hold itself?",
                          GF_DEEPEST_VALUE);
    size_t count = count_keys(lua, table);
    bool is_list = count == lua_rawlen(lua, table);
    *value = (GfValue){is_list ? GF_VALUE_ARRAY : GF_VALUE_STRUCT,
                       .items = gf_alloc(count + 1, sizeof *value), .count = count};
    if (is_list)
        return convert_list(lua, table, depth, value, error);
    return convert_fields(lua, table, depth, value, error);
}

static bool convert(lua_State *lua, int index, int depth, GfValue *value, GfError *error) {
    int type = lua_type(lua, index);
    if (type == LUA_TTABLE)
        return convert_table(lua, index, depth, value, error);
    if (lua_isinteger(lua, index))
        *value = (GfValue){GF_VALUE_INTEGER, .integer = lua_tointeger(lua, index)};
    else if (type == LUA_TNUMBER)
        *value = (GfValue){GF_VALUE_REAL, .real = lua_tonumber(lua, index)};
    else if (type == LUA_TBOOLEAN)
        *value = (GfValue){GF_VALUE_BOOLEAN, .integer = lua_toboolean(lua, index)};
    else if (type == LUA_TSTRING)
        *value = (GfValue){GF_VALUE_ENUM, .text = lua_tostring(lua, index)};
    else
        return gf_fail_as(error, GF_ERROR_MISTAKE,
                          "a value is a number, a boolean, an enum's name or a table, and not %s",
                          lua_typename(lua, type));
    return true;
}

bool gf_lua_to_value(lua_State *lua, int index, GfValue *value, GfError *error) {
    int top = lua_gettop(lua);
    *value = (GfValue){0};
    bool converted = convert(lua, lua_absindex(lua, index), 0, value, error);
    lua_settop(lua, top);
    return converted;
}
