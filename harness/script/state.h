/* The inside of a script, for this folder and its core bindings. */
#pragma once

#include "base/memory.h"
#include "script/binding.h"
#include "script/script.h"

#define GF_LUA_MACHINE "machine"
#define GF_LUA_IMAGE "image"

typedef struct {
    bool (*call)(void *user, GfError *error);
    void *user;
} GfVerdict;

struct GfScript {
    lua_State *lua;
    size_t heap_size;
    char *path, *folder;
    GfScriptPlan plan;
    int *shared_setups; /* those that come before every `rom` */

    GfMachine *machine; /* NULL while the file loads */
    int machine_object;
    GfChecks *checks; /* NULL in setup */
    GfOutcome outcome;
    bool expects_crash; /* `assert_fails` has caught one */
    GfVerdict *verdicts;
    char *output;
};

static inline GfScript *gf_lua_script(lua_State *lua) {
    return *(GfScript **)lua_getextraspace(lua);
}

/* Every binding, ended by NULL. */
extern const GfBinding *const gf_bindings[];

/* script.c: fails on a crash that `assert_fails` has not caught, so that a stray `pcall` cannot hide one. */
bool gf_script_game_is_alive(void *user, GfError *error);

/* environment.c: Lua's libraries as tests see them, and every binding. */
void gf_lua_open_environment(lua_State *lua);
/* Pushes a file's code as a function. */
bool gf_lua_load_file(lua_State *lua, const char *path, GfError *error);

/* errors.c: replaces the message on top of the stack with one that starts with the test's file and line. */
void gf_lua_locate(lua_State *lua);
/* The function that `assert_fails` is, so that it can be found on the stack. */
int gf_lua_assert_fails(lua_State *lua);

/* heap.c */
lua_State *gf_lua_new_state(GfScript *script);
/* Lua cannot say at which line this happened. */
bool gf_lua_out_of_memory(lua_State *lua, GfError *error);
