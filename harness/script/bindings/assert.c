/* assert_equal and assert_fails. */
#include <string.h>

#include "script/hazards.h"
#include "script/state.h"

enum { DEEPEST_TABLE = 32, LONGEST_SHOWN_STRING = 200 };

/* Pushes a value as a test would write it. */
static const char *push_shown(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TSTRING)
        return gf_lua_push_text(lua, index);
    size_t length;
    const unsigned char *text = (const unsigned char *)lua_tolstring(lua, index, &length);
    luaL_Buffer shown;
    luaL_buffinit(lua, &shown);
    luaL_addchar(&shown, '"');
    for (size_t i = 0; i < GF_MIN(length, LONGEST_SHOWN_STRING); i++) {
        char piece[8];
        snprintf(piece, sizeof piece, text[i] < ' ' || text[i] > '~' ? "\\x%02X" : "%c", text[i]);
        luaL_addstring(&shown, piece);
    }
    luaL_addstring(&shown, length > LONGEST_SHOWN_STRING ? "\"..." : "\"");
    luaL_pushresult(&shown);
    return lua_tostring(lua, -1);
}

static bool push_difference(lua_State *lua, int actual, int expected, const char *path, int depth);

/* Compares the two tables at each key of the one at `keys`. */
static bool push_member_difference(lua_State *lua, int keys, int actual, int expected, const char *path,
                                   int depth) {
    int count = gf_lua_push_keys(lua, keys), list = lua_gettop(lua), key = list + 1;
    for (int i = 1; i <= count; i++, lua_settop(lua, list)) {
        lua_rawgeti(lua, list, i);
        if (lua_type(lua, key) == LUA_TSTRING)
            lua_pushfstring(lua, "%s.%s", path, lua_tostring(lua, key));
        else
            lua_pushfstring(lua, "%s[%s]", path, gf_lua_push_text(lua, key));
        const char *inner = lua_tostring(lua, -1);
        lua_pushvalue(lua, key);
        lua_rawget(lua, actual);
        lua_pushvalue(lua, key);
        int top = lua_gettop(lua);
        lua_rawget(lua, expected);
        /* The second pass only looks for keys that the first did not see. */
        if (keys != expected && !lua_isnil(lua, top))
            continue;
        if (push_difference(lua, top - 1, top, inner, depth + 1))
            return true;
    }
    lua_pop(lua, 1);
    return false;
}

/* If the values differ, leaves words on top of the stack that say where and how. */
static bool push_difference(lua_State *lua, int actual, int expected, const char *path, int depth) {
    luaL_checkstack(lua, 10, NULL);
    if (depth > DEEPEST_TABLE)
        luaL_error(lua, "the tables nest more than %d deep; does one hold itself?", DEEPEST_TABLE);
    if (lua_compare(lua, actual, expected, LUA_OPEQ))
        return false;
    if (lua_istable(lua, actual) && lua_istable(lua, expected)) {
        if (push_member_difference(lua, expected, actual, expected, path, depth))
            return true;
        return push_member_difference(lua, actual, actual, expected, path, depth);
    }
    const char *wanted = push_shown(lua, expected), *got = push_shown(lua, actual);
    if (luaL_testudata(lua, actual, GF_LUA_IMAGE) && luaL_testudata(lua, expected, GF_LUA_IMAGE))
        got = lua_pushfstring(lua, "a different %s", got);
    lua_pushfstring(lua, "expected %s, got %s%s%s", wanted, got, *path ? ", at " : "", path);
    return true;
}

static int raise_assertion(lua_State *lua) {
    return gf_lua_raise_at(lua, 1, (GfErrorTag){GF_ERROR_ASSERTION, GF_NOT_LISTED});
}

/* assert_equal(actual, expected [, message]) */
static int assert_equal(lua_State *lua) {
    luaL_checkany(lua, 2);
    const char *note = lua_isnoneornil(lua, 3) ? "" : lua_pushfstring(lua, "%s: ", gf_lua_push_text(lua, 3));
    if (!push_difference(lua, 1, 2, "", 0)) {
        gf_lua_note_pass(lua);
        return 0;
    }
    lua_pushfstring(lua, "%s%s", note, lua_tostring(lua, -1));
    return raise_assertion(lua);
}

/* The message without the test file's name, which would match words such as "crash" or "budget". */
static const char *without_file(lua_State *lua, const char *message, const char *text) {
    const char *path = gf_lua_script(lua)->path;
    if (strstr(text, ".lua") || !g_str_has_prefix(message, path))
        return message;
    return message + strlen(path);
}

/* Whether the text at `end` goes on with the name or path that a match ended in. */
static bool continues_name(const char *end) {
    if (!g_ascii_isalnum(end[-1]))
        return false;
    return g_ascii_isalnum(end[0]) || (end[0] && strchr("_-./", end[0]) && g_ascii_isalnum(end[1]));
}

/* A slip's message suggests what was meant and quotes paths, so it often holds a word of the failure that the
   test expected: `the machine has no "goldn"; did you mean "golden"?`. Such a match does not name the slip.
 */
static bool names_slip(const char *message, const char *text) {
    static const char *const check_words[] = {"", "budget", "crash", "golden", "hazard", NULL};
    static const char *const hints[] = {"did you mean", "there are:"};
    if (gf_index_of(check_words, text) >= 0)
        return false;
    const char *last_start = message + strlen(message);
    for (size_t i = 0; i < GF_COUNT(hints); i++) {
        const char *hint = strstr(message, hints[i]);
        if (hint)
            last_start = GF_MIN(last_start, hint);
    }
    for (const char *match = strstr(message, text); match && match <= last_start;
         match = strstr(match + 1, text))
        if (!continues_name(match + strlen(text)))
            return true;
    return false;
}

/* assert_fails(fn [, text]) gives the message. */
static int assert_fails(lua_State *lua) {
    GfScript *script = gf_lua_script(lua);
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    const char *text = luaL_optstring(lua, 2, "");
    gf_lua_report_earlier_reads(lua);
    int listed_before = (int)arrlen(gf_lua_failures(lua));
    gf_lua_push_with_end_checks(lua, 1);
    script->assert_fails_depth++;
    int status = lua_pcall(lua, 0, 0, 0);
    script->assert_fails_depth--;
    if (status == LUA_OK) {
        lua_pushliteral(lua, "expected a failure, and there was none");
        return raise_assertion(lua);
    }
    GfErrorTag caught = gf_lua_caught_tag(lua, -1);
    if (caught.kind == GF_ERROR_SKIP || caught.kind == GF_ERROR_TIMEOUT)
        return gf_lua_raise_at(lua, 0, caught);
    const char *message = gf_lua_push_text(lua, -1);
    const char *words = without_file(lua, message, text);
    if (gf_status_of(caught.kind) == GF_CANNOT_RUN && !names_slip(words, text)) {
        lua_pushfstring(
            lua,
            "%s\n  this is a slip in the test, which assert_fails takes only if its text says what the "
            "slip is",
            message);
        return gf_lua_raise_at(lua, 0, caught);
    }
    if (!strstr(words, text)) {
        lua_pushfstring(lua, "expected a failure that says \"%s\", got: %s", text, message);
        return raise_assertion(lua);
    }
    gf_lua_excuse(lua, caught, message, listed_before);
    return 1;
}

const GfBinding gf_binding_assert = {
    .globals =
        (const luaL_Reg[]){{"assert_equal", assert_equal}, {"assert_fails", assert_fails}, {NULL, NULL}},
};
