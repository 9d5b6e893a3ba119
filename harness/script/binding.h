/* For the files in bindings/. Each defines `gf_binding_<file>`, and the build lists them. */
#pragma once

#include <goldframe/checks.h>
#include <lauxlib.h>
#include <lua.h>

#include "base/json.h"

/* Any member may be NULL. */
typedef struct {
    const luaL_Reg *machine_methods; /* m:name() */
    const luaL_Reg *image_methods;   /* image:name() */
    const luaL_Reg *globals;
    void (*open)(lua_State *lua); /* makes the binding's own types */
} GfBinding;

/* Each raises a Lua error if the argument is not what it should be. */
GfMachine *gf_lua_machine(lua_State *lua, int index);
const GfImage *gf_lua_image(lua_State *lua, int index);
int gf_lua_integer(lua_State *lua, int index, int least, int most);
/* A path relative to the test file. The text is pushed, and lasts while it is on the stack. */
const char *gf_lua_path(lua_State *lua, int index);
/* Checks that the argument is absent or a table with only these keys (NULL-ended), and says whether it is
 * there. */
bool gf_lua_options(lua_State *lua, int index, const char *const *keys);
/* The running test's checks. Raises an error in `setup`. */
GfChecks *gf_lua_checks(lua_State *lua);

/* Takes over the picture. */
void gf_lua_push_image(lua_State *lua, GfImage *image);
void gf_lua_push_json(lua_State *lua, const json_t *value);
/* Makes a type of userdata whose unknown members are errors that suggest the nearest. `field`, unless NULL,
   is asked for a key that is no method (object at 1, key at 2): it pushes a value and returns 1, or returns
   0. */
void gf_lua_new_type(lua_State *lua, const char *name, const luaL_Reg *methods, lua_CFunction field,
                     lua_CFunction collect);

/* Raises the error at the test's line. */
int gf_lua_raise(lua_State *lua, const GfError *error);
/* Fails the test at its line but lets it go on, so that one run finds all of its changed goldens. Under
   `pcall` or `assert_fails`, where the test itself wants to know, it raises instead. */
void gf_lua_fail_later(lua_State *lua, const GfError *error);
/* Calls the function below its arguments on the stack, from C code that must not be jumped out of, such as a
 * hook. */
bool gf_lua_call(lua_State *lua, int arguments, int results, GfError *error);
/* Keeps the value at `index` from being collected, for as long as a hook may use it. Gives its registry
 * reference. */
int gf_lua_keep(lua_State *lua, int index);
/* Calls `verdict` when a test's function has returned, for checks that last to its end. Those of `setup`
 * carry over. */
void gf_lua_at_end(lua_State *lua, bool (*verdict)(void *user, GfError *error), void *user);

/* Ends a call that gives no value: `return gf_lua_done(lua, gf_reset(machine, &error), &error)`. */
static inline int gf_lua_done(lua_State *lua, bool succeeded, const GfError *error) {
    return succeeded ? 0 : gf_lua_raise(lua, error);
}
