/* rom, setup, test and skip. */
#include <string.h>

#include "script/state.h"

enum { LONGEST_TIMEOUT = 7 * 24 * 3600 };

/* The script, if its file is still loading. `line` gets the test file's line that is running. */
static GfScript *loading_script(lua_State *lua, const char *call, int *line) {
    GfScript *script = gf_lua_script(lua);
    if (script->machine)
        luaL_error(lua, "%s belongs at the top level of the file, not inside a test or a setup", call);
    lua_Debug frame;
    *line = 1;
    for (int level = 1; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.source[0] == '@' && strcmp(frame.source + 1, script->path) == 0) {
            *line = frame.currentline;
            break;
        }
    }
    return script;
}

static char *option_text(lua_State *lua, const char *key, bool is_path) {
    int type = lua_getfield(lua, 2, key);
    if (type == LUA_TNIL)
        return NULL;
    if (type != LUA_TSTRING)
        luaL_error(lua, "the option \"%s\" takes a string, not a %s", key, lua_typename(lua, type));
    return gf_strdup(is_path ? gf_lua_path(lua, -1) : lua_tostring(lua, -1));
}

static void read_emulator_options(lua_State *lua, GfMachineDesc *desc) {
    if (lua_getfield(lua, 2, "options") == LUA_TNIL)
        return;
    if (!lua_istable(lua, -1))
        luaL_error(lua, "\"options\" takes a table of the emulator's keys and values");
    char **pairs = NULL;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 3)) {
        arrput(pairs, gf_strdup(luaL_tolstring(lua, -2, NULL)));
        arrput(pairs, gf_strdup(luaL_tolstring(lua, -2, NULL)));
    }
    arrput(pairs, NULL);
    desc->options = (const char *const *)pairs;
}

/* rom(path [, options]) */
static int rom(lua_State *lua) {
    static const char *const keys[] = {"symbols", "emulator",    "core",    "region",
                                       "battery", "allow_crash", "options", NULL};
    int line;
    GfScript *script = loading_script(lua, "rom", &line);
    bool has_options = gf_lua_options(lua, 2, keys);
    char *path = gf_strdup(gf_lua_path(lua, 1));
    arrput(script->plan.roms, ((GfScriptRom){.desc.rom = path, .line = line}));
    if (!has_options)
        return 0;
    GfMachineDesc *desc = &arrlast(script->plan.roms).desc;
    desc->symbols = option_text(lua, "symbols", true);
    desc->core = option_text(lua, "core", true);
    desc->battery = option_text(lua, "battery", true);
    desc->emulator = option_text(lua, "emulator", false);
    desc->region = option_text(lua, "region", false);
    desc->allow_crash = option_text(lua, "allow_crash", false);
    read_emulator_options(lua, desc);
    return 0;
}

/* setup(fn) */
static int setup(lua_State *lua) {
    GfScript *script = loading_script(lua, "setup", &(int){0});
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    int **setups = arrlen(script->plan.roms) ? &arrlast(script->plan.roms).setups : &script->shared_setups;
    arrput(*setups, gf_lua_keep(lua, 1));
    return 0;
}

/* test(name, fn [, { timeout = seconds }]) */
static int test(lua_State *lua) {
    GfScriptTest declared = {0};
    GfScript *script = loading_script(lua, "test", &declared.line);
    const char *name = luaL_checkstring(lua, 1);
    luaL_argcheck(lua, *name, 1, "a test needs a name");
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    if (gf_lua_options(lua, 3, (const char *const[]){"timeout", NULL}) &&
        lua_getfield(lua, 3, "timeout") != LUA_TNIL) {
        lua_replace(lua, 3);
        declared.timeout = gf_lua_integer(lua, 3, 1, LONGEST_TIMEOUT);
    }
    if (!arrlen(script->plan.roms))
        arrput(script->plan.roms, ((GfScriptRom){.line = declared.line}));
    declared.rom = (int)arrlen(script->plan.roms) - 1;
    declared.function = gf_lua_keep(lua, 2);
    declared.name = gf_strdup(name);
    arrput(script->plan.tests, declared);
    return 0;
}

/* skip(reason) ends the test, the setup's tests, or the file. A failure that came before it stands. */
static int skip(lua_State *lua) {
    GfOutcome *outcome = &gf_lua_script(lua)->outcome;
    const char *reason = luaL_checkstring(lua, 1);
    if (!outcome->late_failures) {
        outcome->end = GF_SCRIPT_SKIPPED;
        json_array_append_new(outcome->messages, gf_json_text(reason));
    }
    return luaL_error(lua, "skipped: %s", reason);
}

const GfBinding gf_binding_declare = {
    .globals =
        (const luaL_Reg[]){{"rom", rom}, {"setup", setup}, {"test", test}, {"skip", skip}, {NULL, NULL}},
};
