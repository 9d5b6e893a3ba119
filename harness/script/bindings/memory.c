/* Reading and writing memory, the battery save and the log. */
#include "machine/values.h"
#include "script/state.h"

enum { MOST_BYTES = 64 << 20 };

static uint32_t unsigned_at(lua_State *lua, int index) {
    lua_Integer number = luaL_checkinteger(lua, index);
    luaL_argcheck(lua, number >= 0 && number <= UINT32_MAX, index, "not from 0 to 0xFFFFFFFF");
    return (uint32_t)number;
}

/* Argument 2: a symbol, "symbol+4" or a CPU address. */
static uint32_t address_of_place(lua_State *lua, GfMachine *machine) {
    if (lua_type(lua, 2) == LUA_TNUMBER)
        return unsigned_at(lua, 2);
    uint32_t resolved;
    GfError error;
    if (!gf_address(machine, luaL_checkstring(lua, 2), &resolved, &error))
        gf_lua_raise(lua, &error);
    return resolved;
}

static int read_value(lua_State *lua, GfType type) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    const char *place = lua_type(lua, 2) == LUA_TNUMBER ? NULL : luaL_checkstring(lua, 2);
    uint32_t at = place ? 0 : unsigned_at(lua, 2);
    int64_t value;
    GfError error;
    if (place && !gf_machine_value_address(machine, place, type, &at, &error))
        return gf_lua_raise(lua, &error);
    if (!gf_read_as(machine, at, type, &value, &error))
        return gf_lua_raise(lua, &error);
    gf_lua_note_read(lua, place, at, (uint32_t)abs(type), NULL);
    lua_pushinteger(lua, value);
    return 1;
}

static int write_value(lua_State *lua, GfType type) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    lua_Integer value = luaL_checkinteger(lua, 3);
    GfError error;
    bool has_written = lua_type(lua, 2) == LUA_TNUMBER
                           ? gf_write_as(machine, unsigned_at(lua, 2), type, value, &error)
                           : gf_set(machine, luaL_checkstring(lua, 2), type, value, &error);
    return gf_lua_done(lua, has_written, &error);
}

#define ACCESSORS(name, type)                 \
    static int read_##name(lua_State *lua) {  \
        return read_value(lua, type);         \
    }                                         \
    static int write_##name(lua_State *lua) { \
        return write_value(lua, type);        \
    }

ACCESSORS(u8, GF_U8)
ACCESSORS(u16, GF_U16)
ACCESSORS(u32, GF_U32)
ACCESSORS(s8, GF_S8)
ACCESSORS(s16, GF_S16)
ACCESSORS(s32, GF_S32)

static int address(lua_State *lua) {
    lua_pushinteger(lua, address_of_place(lua, gf_lua_machine(lua, 1)));
    return 1;
}

static int push_bytes(lua_State *lua, uint32_t at,
                      bool (*copy)(GfMachine *, uint32_t, void *, size_t, GfError *)) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    size_t count = (size_t)gf_lua_integer(lua, 3, 0, MOST_BYTES);
    luaL_Buffer buffer;
    GfError error;
    if (!copy(machine, at, luaL_buffinitsize(lua, &buffer, count), count, &error))
        return gf_lua_raise(lua, &error);
    luaL_pushresultsize(&buffer, count);
    return 1;
}

static int bytes(lua_State *lua) {
    uint32_t at = address_of_place(lua, gf_lua_machine(lua, 1));
    push_bytes(lua, at, gf_bytes);
    uint32_t count = (uint32_t)lua_rawlen(lua, -1);
    if (count)
        gf_lua_note_read(lua, lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : NULL, at, count, NULL);
    return 1;
}

static int vram(lua_State *lua) {
    return push_bytes(lua, unsigned_at(lua, 2), gf_vram);
}

static int battery(lua_State *lua) {
    size_t size;
    GfError error;
    uint8_t *save = gf_battery(gf_lua_machine(lua, 1), &size, &error);
    if (!save)
        return gf_lua_raise(lua, &error);
    lua_pushlstring(lua, (const char *)save, size);
    free(save);
    return 1;
}

static int log_lines(lua_State *lua) {
    size_t count;
    const char *const *lines = gf_log(gf_lua_machine(lua, 1), &count);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushstring(lua, lines[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static const luaL_Reg methods[] = {
    {"u8", read_u8},          {"u16", read_u16},      {"u32", read_u32},        {"s8", read_s8},
    {"s16", read_s16},        {"s32", read_s32},      {"write_u8", write_u8},   {"write_u16", write_u16},
    {"write_u32", write_u32}, {"write_s8", write_s8}, {"write_s16", write_s16}, {"write_s32", write_s32},
    {"address", address},     {"bytes", bytes},       {"vram", vram},           {"battery", battery},
    {"log", log_lines},       {NULL, NULL},
};

const GfBinding gf_binding_memory = {.machine_methods = methods};
