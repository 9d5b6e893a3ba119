#include "script/hooks.h"

#include <string.h>

bool gf_lua_call_hook(lua_State *lua, GfError *error) {
    /* A hook after a frame may call a function of the game, which has hooks of its own. */
    bool was_in_hook = gf_lua_script(lua)->reads.is_in_hook;
    gf_lua_note_hook(lua, true);
    bool succeeded = gf_lua_call_body(lua, "hook", error);
    gf_lua_note_hook(lua, was_in_hook);
    return succeeded;
}

bool gf_lua_fail_in_hook(lua_State *lua, GfError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    GF_AUTO char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    GfError inner = *error;
    int first_line = (int)strcspn(inner.message, "\n");
    gf_fail_as(error, inner.kind, "%.*s (%s)%s", first_line, inner.message, words,
               inner.message + first_line);
    return gf_lua_hook_failed(lua, error);
}
