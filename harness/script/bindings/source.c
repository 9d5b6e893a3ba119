/* The game in its source's words: variables by their types, hooks, last writers, registers and backtraces. */
#include <string.h>

#include "base/text.h"
#include "machine/breakpoints.h"
#include "script/call_options.h"
#include "script/hooks.h"
#include "script/values.h"

#define HELD_VALUE "value"
/* The metatables of what a hook is given. */
#define CALL "call"
#define ARGUMENTS "arguments"
#define WRITE "write"

enum { MOST_WATCHED_BYTES = 1 << 20 };

static int clear_held_value(lua_State *lua) {
    gf_value_clear(lua_touserdata(lua, 1));
    return 0;
}

/* Lua may run out of memory while it copies a large value, and its collector then frees that. */
static void push_and_clear(lua_State *lua, GfValue *value) {
    if (!value->items) {
        gf_lua_push_value(lua, value);
        return;
    }
    GfValue *held = lua_newuserdatauv(lua, sizeof *held, 0);
    *held = *value;
    luaL_setmetatable(lua, HELD_VALUE);
    gf_lua_push_value(lua, held);
    gf_value_clear(held);
}

static int get(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    luaL_argexpected(lua, lua_type(lua, 2) == LUA_TSTRING, 2, "a variable's name");
    const char *place = lua_tostring(lua, 2);
    GfVariable variable;
    GfValue value;
    GfError error;
    if (!gf_machine_find_variable(machine, place, &variable, &error))
        return gf_lua_raise(lua, &error);
    if (!gf_machine_read_variable(machine, variable, place, &value, &error))
        return gf_lua_raise(lua, &error);
    gf_lua_note_read(lua, place, variable.address, variable.type->size, variable.type);
    push_and_clear(lua, &value);
    return 1;
}

static int set(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    luaL_argexpected(lua, lua_type(lua, 2) == LUA_TSTRING, 2, "a variable's name");
    luaL_checkany(lua, 3);
    GfValue value;
    GfError error;
    bool succeeded = gf_lua_to_value(lua, 3, &value, &error);
    if (succeeded)
        succeeded = gf_set_value(machine, lua_tostring(lua, 2), &value, &error);
    gf_value_clear(&value);
    return gf_lua_done(lua, succeeded, &error);
}

typedef struct {
    GfScript *script;
    int function;
    const char *kind, *subject; /* "on_call" and "hurt" */
    uint64_t progress_at_start;
    bool is_removed;
} Hook;

/* Argument 2 is its subject, and 3 its function. It stays on top of the stack. */
static Hook *new_hook(lua_State *lua, const char *kind) {
    GfScript *script = gf_lua_script(lua);
    const char *subject = luaL_checkstring(lua, 2);
    luaL_checktype(lua, 3, LUA_TFUNCTION);
    gf_lua_keep(lua, 2);
    Hook *hook = lua_newuserdatauv(lua, sizeof *hook, 0);
    *hook = (Hook){script, gf_lua_keep(lua, 3), kind, subject, gf_machine_progress(script->machine), false};
    gf_lua_keep(lua, -1);
    return hook;
}

static bool check_had_chance(void *user, GfError *error) {
    const Hook *hook = user;
    if (hook->is_removed || gf_machine_progress(hook->script->machine) != hook->progress_at_start)
        return true;
    return gf_fail_as(error, GF_ERROR_MISTAKE,
                      "no frame ran after %s(\"%s\"), so its function could never be called; set the hook "
                      "before the frames that it is to see",
                      hook->kind, hook->subject);
}

/* Gives a function that removes the hook. One that a setup leaves may be for only some of the tests. */
static int give_remover(lua_State *lua, Hook *hook, lua_CFunction remove) {
    if (hook->script->checks && !hook->script->reads.is_in_hook)
        gf_lua_at_end(lua, check_had_chance, hook);
    lua_pushcclosure(lua, remove, 1);
    return 1;
}

/* `push` makes the hook's argument from `facts`, where it may raise an error. */
static bool call_with(const Hook *hook, lua_CFunction push, const void *facts, GfError *error) {
    lua_State *lua = hook->script->lua;
    lua_pushcfunction(lua, push);
    lua_pushlightuserdata(lua, (void *)facts);
    if (!gf_lua_call(lua, 1, 1, error))
        return false;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, hook->function);
    lua_insert(lua, -2);
    return gf_lua_call_hook(lua, error);
}

/* The calls that led to a hook's failure, unless the test expects that. */
static void append_backtrace(GfMachine *machine, const Hook *hook, GfError *error) {
    if (hook->script->assert_fails_depth > 0 || !gf_machine_explains_crashes(machine))
        return;
    if (gf_status_of(error->kind) != GF_FAILED || error->kind == GF_ERROR_SKIP ||
        error->kind == GF_ERROR_TIMEOUT)
        return;
    GF_AUTO char *calls = gf_backtrace(machine, &(GfError){0});
    if (calls && *calls)
        gf_error_append(error, "\n  the game was in %s", calls);
}

/* A misspelt field would be nil, and `if write.vaule == 0 then error() end` could never fail. The upvalue
   says what the table is. */
static int refuse_field(lua_State *lua) {
    const char *what = lua_tostring(lua, lua_upvalueindex(1));
    GfNearest nearest = {.name = gf_lua_push_text(lua, 2)};
    /* The test's own write has none. */
    if (strcmp(what, WRITE) == 0 && strcmp(nearest.name, "old") == 0)
        return 0;
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING)
            gf_nearest_offer(&nearest, lua_tostring(lua, -2));
    const char *hint = nearest.best ? lua_pushfstring(lua, "; did you mean \"%s\"?", nearest.best) : "";
    return luaL_error(lua, "the %s has no \"%s\"%s", what, nearest.name, hint);
}

static int check_argument_position(lua_State *lua) {
    if (lua_isinteger(lua, 2) && lua_tointeger(lua, 2) >= 1)
        return 0;
    return luaL_error(lua, "the arguments are a list from 1, and have no \"%s\"", gf_lua_push_text(lua, 2));
}

/* The upvalue has a message for each argument that is not known. */
static int refuse_unknown_argument(lua_State *lua) {
    check_argument_position(lua);
    if (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL)
        return 1;
    return luaL_error(lua, "%s", lua_tostring(lua, -1));
}

static int give_upvalue(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    return 1;
}

/* Makes it an error to read those of the list on top of the stack that are not known. */
static void guard_unknown_arguments(lua_State *lua, const GfCallInfo *call) {
    lua_createtable(lua, 0, 2);
    lua_newtable(lua);
    for (size_t i = 0; i < call->argument_count; i++) {
        const GfValue *argument = &call->arguments[i];
        if (argument->kind != GF_VALUE_UNKNOWN)
            continue;
        lua_pushfstring(lua, "argument %d of %s%s%s%s is not known: %s", (int)i + 1, call->function,
                        argument->name ? " (" : "", argument->name ? argument->name : "",
                        argument->name ? ")" : "", argument->text);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_pushcclosure(lua, refuse_unknown_argument, 1);
    lua_setfield(lua, -2, "__index");
    lua_pushinteger(lua, (lua_Integer)call->argument_count);
    lua_pushcclosure(lua, give_upvalue, 1);
    lua_setfield(lua, -2, "__len");
    lua_setmetatable(lua, -2);
}

static int push_call(lua_State *lua) {
    const GfCallInfo *call = lua_touserdata(lua, 1);
    lua_createtable(lua, 0, 3);
    luaL_setmetatable(lua, CALL);
    lua_pushstring(lua, call->function);
    lua_setfield(lua, -2, "name");
    gf_lua_set_integer(lua, "frame", call->frame);
    gf_lua_push_value(
        lua, &(GfValue){GF_VALUE_ARRAY, .items = (GfValue *)call->arguments, .count = call->argument_count});
    bool has_unknown = false;
    for (size_t i = 0; i < call->argument_count; i++)
        has_unknown |= call->arguments[i].kind == GF_VALUE_UNKNOWN;
    if (has_unknown)
        guard_unknown_arguments(lua, call);
    else
        luaL_setmetatable(lua, ARGUMENTS);
    lua_setfield(lua, -2, "args");
    return 1;
}

static bool take_call(GfMachine *machine, const GfCallInfo *call, void *user, GfError *error) {
    const Hook *hook = user;
    if (call_with(hook, push_call, call, error))
        return true;
    append_backtrace(machine, hook, error);
    return gf_lua_fail_in_hook(hook->script->lua, error, "in on_call of %s, in frame %d", call->function,
                               call->frame);
}

static int remove_call_hook(lua_State *lua) {
    Hook *hook = lua_touserdata(lua, lua_upvalueindex(1));
    hook->is_removed = true;
    gf_remove_call_hook(hook->script->machine, take_call, hook);
    return 0;
}

/* m:on_call(name, fn [, { types, convention }]) */
static int on_call(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    lua_settop(lua, 4);
    gf_lua_options(lua, 4, (const char *const[]){"types", "convention", NULL});
    GfType types[GF_LUA_MOST_TYPES];
    GfCallOptions options = gf_lua_call_options(lua, 4, types);
    Hook *hook = new_hook(lua, "on_call");
    GfError error;
    if (!gf_on_call(machine, hook->subject, &options, take_call, hook, &error))
        return gf_lua_raise_unchecked(lua, &error);
    return give_remover(lua, hook, remove_call_hook);
}

static void push_write_info(lua_State *lua, const GfWriteInfo *write) {
    lua_createtable(lua, 0, 7);
    luaL_setmetatable(lua, WRITE);
    lua_pushstring(lua, write->place);
    lua_setfield(lua, -2, "place");
    gf_lua_set_integer(lua, "address", write->address);
    gf_lua_set_integer(lua, "frame", write->frame);
    gf_lua_push_value(lua, &write->value);
    lua_setfield(lua, -2, "value");
    gf_lua_push_value(lua, &write->old);
    lua_setfield(lua, -2, "old");
    lua_pushstring(lua, write->where);
    lua_setfield(lua, -2, "where");
}

static int push_write(lua_State *lua) {
    push_write_info(lua, lua_touserdata(lua, 1));
    return 1;
}

static bool take_write(GfMachine *machine, const GfWriteInfo *write, void *user, GfError *error) {
    const Hook *hook = user;
    if (call_with(hook, push_write, write, error))
        return true;
    append_backtrace(machine, hook, error);
    return gf_lua_fail_in_hook(hook->script->lua, error, "in on_write: %s was written in frame %d by %s",
                               write->place, write->frame, write->where);
}

static int remove_write_hook(lua_State *lua) {
    Hook *hook = lua_touserdata(lua, lua_upvalueindex(1));
    hook->is_removed = true;
    gf_remove_write_hook(hook->script->machine, take_write, hook);
    return 0;
}

static uint32_t size_at(lua_State *lua, int index) {
    return lua_isnoneornil(lua, index) ? 0 : (uint32_t)gf_lua_integer(lua, index, 1, MOST_WATCHED_BYTES);
}

/* Argument 2 may be an address. */
static const char *place_at_2(lua_State *lua) {
    if (lua_type(lua, 2) == LUA_TNUMBER) {
        char text[32];
        snprintf(text, sizeof text, "0x%llX", (unsigned long long)luaL_checkinteger(lua, 2));
        lua_pushstring(lua, text);
        lua_replace(lua, 2);
    }
    return luaL_checkstring(lua, 2);
}

/* m:on_write(place, fn [, size]) */
static int on_write(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    const char *place = place_at_2(lua);
    uint32_t size = size_at(lua, 4);
    Hook *hook = new_hook(lua, "on_write");
    GfError error;
    if (!gf_on_write(machine, place, size, take_write, hook, &error))
        return gf_lua_raise_unchecked(lua, &error);
    return give_remover(lua, hook, remove_write_hook);
}

/* m:last_write(place [, size]) gives nil if nothing has written it. */
static int last_write(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    const char *place = place_at_2(lua);
    GfLastWrite last;
    GfError error;
    if (!gf_last_write(machine, place, size_at(lua, 3), &last, &error))
        return gf_lua_raise(lua, &error);
    if (!last.is_found) {
        lua_pushnil(lua);
        return 1;
    }
    push_write_info(lua, &last.write);
    lua_pushstring(lua, last.backtrace);
    lua_setfield(lua, -2, "backtrace");
    return 1;
}

static int get_register(lua_State *lua) {
    GfMachine *machine = gf_lua_machine(lua, 1);
    uint32_t value;
    GfError error;
    if (!gf_register(machine, luaL_checkstring(lua, 2), &value, &error))
        return gf_lua_raise(lua, &error);
    lua_pushinteger(lua, value);
    return 1;
}

static int backtrace(lua_State *lua) {
    GfError error;
    char *calls = gf_backtrace(gf_lua_machine(lua, 1), &error);
    if (!calls)
        return gf_lua_raise(lua, &error);
    lua_pushstring(lua, calls);
    free(calls);
    return 1;
}

/* It has no __name, so its tables print as plain ones. */
static void new_guard(lua_State *lua, const char *name, lua_CFunction missing_key) {
    lua_createtable(lua, 0, 1);
    lua_pushstring(lua, name);
    lua_pushcclosure(lua, missing_key, 1);
    lua_setfield(lua, -2, "__index");
    lua_setfield(lua, LUA_REGISTRYINDEX, name);
}

static void open_types(lua_State *lua) {
    new_guard(lua, CALL, refuse_field);
    new_guard(lua, ARGUMENTS, check_argument_position);
    new_guard(lua, WRITE, refuse_field);
    gf_lua_new_type(lua, HELD_VALUE, NULL, NULL, clear_held_value);
}

static const luaL_Reg methods[] = {
    {"get", get},
    {"set", set},
    {"on_call", on_call},
    {"on_write", on_write},
    {"last_write", last_write},
    {"register", get_register},
    {"backtrace", backtrace},
    {NULL, NULL},
};

const GfBinding gf_binding_source = {.machine_methods = methods, .open = open_types};
