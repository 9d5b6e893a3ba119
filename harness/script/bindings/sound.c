/* m:sound. */
#include <goldframe/sound.h>
#include <string.h>

#include "script/binding.h"

#define SOUND "sound"
enum { SOUND_KILOBYTES = 32 };

static GfSound *sound_at(lua_State *lua) {
    if (!luaL_testudata(lua, 1, SOUND))
        luaL_error(lua, "call a sound's methods with a colon, as in s:golden(...)");
    return *(GfSound **)lua_touserdata(lua, 1);
}

/* m:sound(function or frames) */
static int sound(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    gf_lua_check_scene(lua, 2);
    if (lua_gettop(lua) > 2)
        return luaL_error(lua, "m:sound takes only frames or a function; the drift is an option of s:golden");
    /* The collector cannot see what a sound holds, and would let thousands pile up. */
    lua_gc(lua, LUA_GCSTEP, SOUND_KILOBYTES);
    GfSound **made = lua_newuserdatauv(lua, sizeof *made, 1);
    GfError error;
    *made = gf_sound_begin(machine, &error);
    luaL_setmetatable(lua, SOUND);
    if (!*made)
        return gf_lua_raise_unchecked(lua, &error);
    bool ran = gf_lua_run_scene(lua, 2, &error);
    /* If both fail, the error of the scene is the one to raise. */
    bool ended = gf_sound_end(*made, ran ? &error : &(GfError){0});
    if (!ran)
        return gf_lua_raise(lua, &error);
    return ended ? 1 : gf_lua_raise_unchecked(lua, &error);
}

/* s:golden(name [, { drift = frames }]) */
static int golden(lua_State *lua) {
    const GfSound *heard = sound_at(lua);
    const char *name = luaL_checkstring(lua, 2);
    gf_lua_options(lua, 3, (const char *const[]){"drift", NULL});
    bool is_given = gf_lua_option(lua, 3, "drift") != LUA_TNIL;
    /* The check refuses -1, and says what it takes. */
    lua_Integer drift = lua_isinteger(lua, -1) ? lua_tointeger(lua, -1) : -1;
    GfSoundTolerance tolerance = {drift == (int)drift ? (int)drift : -1};
    GfError error;
    bool held = gf_sound_golden(gf_lua_checks(lua), heard, name, is_given ? &tolerance : NULL, &error);
    return gf_lua_golden_done(lua, held, &error);
}

/* s:plays(channel) */
static int plays(lua_State *lua) {
    const GfSound *heard = sound_at(lua);
    bool answer;
    GfError error;
    if (!gf_sound_plays(heard, luaL_checkstring(lua, 2), &answer, &error))
        return gf_lua_raise(lua, &error);
    lua_pushboolean(lua, answer);
    return 1;
}

/* s:save(path) */
static int save(lua_State *lua) {
    const GfSound *heard = sound_at(lua);
    GfError error;
    if (!gf_sound_save(heard, gf_lua_path(lua, 2), &error))
        return gf_lua_raise_for_file(lua, &error, false);
    return 0;
}

static void push_note(lua_State *lua, const GfNote *note) {
    lua_createtable(lua, 0, 9);
    lua_pushstring(lua, note->channel);
    lua_setfield(lua, -2, "channel");
    gf_lua_set_integer(lua, "frame", note->frame);
    gf_lua_set_integer(lua, "length", note->length);
    lua_pushstring(lua, note->pitch);
    lua_setfield(lua, -2, "pitch");
    lua_pushnumber(lua, note->hertz);
    lua_setfield(lua, -2, "hertz");
    gf_lua_set_integer(lua, "volume", note->volume);
    lua_pushstring(lua, note->instrument);
    lua_setfield(lua, -2, "instrument");
    gf_lua_set_boolean(lua, "held", note->is_held);
    gf_lua_set_boolean(lua, "slurred", note->is_slurred);
}

/* Made once, so that a loop over s.notes[i] stays linear. */
static void push_notes(lua_State *lua, GfSound *heard) {
    if (lua_getiuservalue(lua, 1, 1) == LUA_TTABLE)
        return;
    size_t count;
    const GfNote *notes = gf_sound_notes(heard, &count);
    lua_createtable(lua, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        push_note(lua, &notes[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, 1, 1);
}

static int field(lua_State *lua) {
    GfSound *heard = sound_at(lua);
    const char *key = lua_tostring(lua, 2);
    if (strcmp(key, "notes") == 0)
        push_notes(lua, heard);
    else if (strcmp(key, "silent") == 0)
        lua_pushboolean(lua, gf_sound_is_silent(heard));
    else
        return 0;
    return 1;
}

static int collect(lua_State *lua) {
    gf_sound_free(*(GfSound **)lua_touserdata(lua, 1));
    return 0;
}

static void open_type(lua_State *lua) {
    static const luaL_Reg methods[] = {{"golden", golden}, {"plays", plays}, {"save", save}, {NULL, NULL}};
    gf_lua_new_type(lua, SOUND, methods, field, collect);
}

const GfBinding gf_binding_sound = {
    .machine_methods = (const luaL_Reg[]){{"sound", sound}, {NULL, NULL}},
    .open = open_type,
};
