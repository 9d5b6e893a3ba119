/* The inside of a script, for this folder and its core bindings. */
#pragma once

#include "base/memory.h"
#include "base/text.h"
#include "check/test/failures.h"
#include "script/binding.h"
#include "script/error_tags.h"
#include "script/reads.h"
#include "script/script.h"

#define GF_LUA_MACHINE "machine"
#define GF_LUA_IMAGE "image"

typedef struct {
    bool (*call)(void *user, GfError *error);
    void *user;
} GfFinalCheck;

typedef struct {
    size_t size;
    uint64_t objects_made;
    GTree *index; /* the blocks of userdata and coroutines, by address */
} GfHeap;

struct GfScript {
    lua_State *lua;
    GfHeap heap;
    char *path, *folder;
    GfScriptPlan plan;
    int *shared_setups; /* those that come before every `rom` */

    GfMachine *machine; /* NULL while the file loads */
    int machine_object;
    GfChecks *checks;           /* NULL in setup */
    GfFinalCheck *final_checks; /* an stb_ds array */
    GString *output;

    GfReads reads;
    GfErrorTags error_tags;
    /* Of the error that gf_lua_call last caught, until C code raises it again. */
    bool has_caught;
    GfErrorTag caught;
    int assert_fails_depth;
    bool crash_was_raised;     /* the one that the machine stands in, which is therefore listed or excused */
    GfFailure *early_failures; /* the list of failures of the top level and the setups */
};

static inline GfScript *gf_lua_script(lua_State *lua) {
    return *(GfScript **)lua_getextraspace(lua);
}

/* Every binding, ended by NULL. */
extern const GfBinding *const gf_bindings[];

/* environment.c: Lua's libraries as tests see them, and every binding. */
void gf_lua_open_environment(lua_State *lua);

/* errors.c: replaces the message on top of the stack with one that starts with the test's file and line. */
void gf_lua_locate(lua_State *lua);
/* Raises the value on top of the stack. As in Lua's `error`, a string first gets the file and line of the
   function at `level`, unless that is 0. */
int gf_lua_raise_at(lua_State *lua, int level, GfErrorTag tag);
/* The tag of an error that was just caught. One with none came from Lua itself, or from a binding's check of
   its arguments, and so is a mistake. */
GfErrorTag gf_lua_caught_tag(lua_State *lua, int index);
/* Whether Lua raised this error in a hook or a scene, and it is only on its way back through C. */
bool gf_lua_is_passing_through(lua_State *lua, const GfError *error);
/* Calls a test, a setup, a hook or a scene, which `what` names. It is on the stack below its one argument. As
   gf_lua_call, but it also fails if the function returns false. */
bool gf_lua_call_body(lua_State *lua, const char *what, GfError *error);

/* standard_*.c: each replaces some of Lua's library. */
void gf_lua_replace_error_calls(lua_State *lua);
void gf_lua_replace_file_calls(lua_State *lua);
void gf_lua_replace_order_calls(lua_State *lua);
void gf_lua_replace_sort(lua_State *lua);
void gf_lua_replace_text_calls(lua_State *lua);
void gf_lua_replace_time_calls(lua_State *lua);
/* Pushes a file's code as a function. */
bool gf_lua_load_file(lua_State *lua, const char *path, GfError *error);
/* Pushes a list of the table's keys in the order of `pairs`, and gives its length. */
int gf_lua_push_keys(lua_State *lua, int table);
/* Pushes what `tostring` gives. */
const char *gf_lua_push_text(lua_State *lua, int index);

/* stop.c: lets GF_SCRIPT_STOP_SIGNAL stop this state's code, or with NULL none. */
void gf_lua_allow_stop(lua_State *lua);
/* Says which coroutine the signal must stop too. Gives the one before, to note again when this one yields. */
lua_State *gf_lua_note_running(lua_State *thread);

/* wrap.c: replaces a function of a library, or of LUA_GNAME. The wrapper gets it as its upvalue. */
void gf_lua_wrap(lua_State *lua, const char *library, const char *name, lua_CFunction wrapper);
/* Ends a wrapper by running that function in its place, on its arguments. The function may have no upvalue.
 */
int gf_lua_call_original(lua_State *lua);

/* failures.c: the running test's list of failures, or else the early one. */
const GfFailure *gf_lua_failures(lua_State *lua);
/* Raises the error of `skip`. */
int gf_lua_skip(lua_State *lua, const char *reason);
/* `assert_fails` has caught the error that it expected, which therefore does not fail the test. The list had
   `listed_before` failures when it began. */
void gf_lua_excuse(lua_State *lua, GfErrorTag caught, const char *message, int listed_before);
/* Lists the error that gf_lua_call caught as it ended the test. */
void gf_lua_list_last_error(lua_State *lua, const GfError *error);
/* A GfFinalCheck for a script. It fails on a crash that no call has raised. */
bool gf_script_check_no_crash(void *user, GfError *error);
/* The kind under which an error fails a test. A call that could not run, as for a view that the console
   lacks, is the test's mistake: the verdict "error" is for a test that could not start, or could not read or
   write a file. */
GfErrorKind gf_kind_in_test(GfErrorKind kind);

/* heap.c */
lua_State *gf_lua_new_state(GfScript *script);
void gf_lua_close_state(GfScript *script);
/* The number of a table, function, userdata or coroutine. One that was made later has a higher one. */
uint64_t gf_lua_object_number(lua_State *lua, int index);
/* Lua cannot say at which line this happened. */
bool gf_lua_out_of_memory(lua_State *lua, GfError *error);
