/* The variables that a test has just read, so that a failed assertion can say who last wrote them. */
#pragma once

#include <lua.h>
#include <stdbool.h>

#include "machine/source/variable.h"

enum { GF_READS_KEPT = 16 };

typedef struct {
    char name[96]; /* "" if the test gave an address */
    uint32_t address, size;
    const GfDataType *type; /* or NULL */
    int line;
} GfRead;

/* Zeroed, it has none. The counts are of all reads ever. */
typedef struct {
    GfRead ring[GF_READS_KEPT];
    uint64_t count;
    uint64_t count_at_pass; /* when an assertion last held */
    uint64_t count_at_run;  /* when the game last went on */
    uint64_t progress;      /* gf_machine_progress then */
    bool is_in_hook;
} GfReads;

/* Call it from a method of the machine. `name` and `type` may be NULL. */
void gf_lua_note_read(lua_State *lua, const char *name, uint32_t address, uint32_t size,
                      const GfDataType *type);
void gf_lua_note_pass(lua_State *lua);
/* Call it as a hook begins and as it ends, since the game goes on between two hooks of one frame. */
void gf_lua_note_hook(lua_State *lua, bool is_in_hook);
/* For an assertion that has just failed on `line`, or a wait that has run out: adds the writers to the
   message, unless the test expects a failure. */
void gf_lua_append_writers(lua_State *lua, int line, GfError *error);
