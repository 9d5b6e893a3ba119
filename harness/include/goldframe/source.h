/* A game in the words of its source: variables by their types, calls with their arguments, and who wrote
   what. Types come from DWARF, or from the .cdb beside SDCC's symbol file. */
#pragma once

#include "machine.h"

typedef enum {
    GF_VALUE_INTEGER, /* a pointer too, as the address that gf_address would give */
    GF_VALUE_BOOLEAN, /* `integer` is 0 or 1 */
    GF_VALUE_REAL,
    GF_VALUE_ENUM, /* `text` is the name of `integer`. A value with no name is a plain integer. */
    GF_VALUE_ARRAY,
    GF_VALUE_STRUCT,
    GF_VALUE_UNKNOWN /* `text` says why, as for an argument that the compiler did not keep */
} GfValueKind;

/* The texts of a value that the library gives last as long as the machine. */
typedef struct GfValue {
    GfValueKind kind;
    const char *name; /* of a struct's member or of a parameter; else NULL */
    int64_t integer;
    double real;
    const char *text;
    struct GfValue *items; /* an array's elements or a struct's members */
    size_t count;
} GfValue;

/* A variable by its own type, or else by its size. A place may also go through pointers and name a bit field:
   "leader->target.ammo", "*cursor". Give the value to gf_value_clear. */
GF_API bool gf_get_value(GfMachine *machine, const char *place, GfValue *value, GfError *error);
/* An enum may be given by `text` alone. Members and last elements that are left out stay as they are. If any
   part does not fit, nothing is written. */
GF_API bool gf_set_value(GfMachine *machine, const char *place, const GfValue *value, GfError *error);
GF_API void gf_value_clear(GfValue *value);
/* A struct's member, or NULL. */
GF_API const GfValue *gf_value_member(const GfValue *value, const char *name);

/* Hooks. They are called in the middle of a frame, and may read memory, registers, backtraces and last
   writers. A call's hook may write memory too. None may run frames or look at video. One that returns false,
   with `error` filled in, fails the run when that frame ends. What it is given lasts until it returns.
   It runs inside the emulator, so it must not jump out, as a failed cmocka assertion would. */

typedef struct {
    const char *function;
    int frame;
    const GfValue *arguments; /* if their types are not known, the first four as words */
    size_t argument_count;
} GfCallInfo;

/* For what the symbols do not say of a function. Zeroed, it adds nothing. */
typedef struct {
    const GfType *types; /* of its arguments */
    size_t type_count;
    const char *convention; /* "sdcccall(0)"; default: the one that the symbols show, or the usual one */
} GfCallOptions;

/* One number that a store wrote. */
typedef struct {
    char place[160]; /* "enemies[2].x", even if all of "enemies" was asked for */
    uint32_t address;
    int frame;
    GfValue value, old;
    char where[240]; /* "add_bullet (game.c:22)", "DMA from load (game.c:9)" or "the test" */
} GfWriteInfo;

typedef bool (*GfCallHook)(GfMachine *machine, const GfCallInfo *call, void *user, GfError *error);
typedef bool (*GfWriteHook)(GfMachine *machine, const GfWriteInfo *write, void *user, GfError *error);

/* Calls the hook as each call of the function begins, inlined ones too. `options` may be NULL. */
GF_API bool gf_on_call(GfMachine *machine, const char *function, const GfCallOptions *options,
                       GfCallHook hook, void *user, GfError *error);
/* Calls the hook after each store to the place, once for each number in it that the store touched. `size` is
   0 for the place's own. A pointer in the place is read once, now. */
GF_API bool gf_on_write(GfMachine *machine, const char *place, uint32_t size, GfWriteHook hook, void *user,
                        GfError *error);
/* Each removes all that were added with this pair. */
GF_API void gf_remove_call_hook(GfMachine *machine, GfCallHook hook, void *user);
GF_API void gf_remove_write_hook(GfMachine *machine, GfWriteHook hook, void *user);

typedef struct {
    bool is_found; /* else nothing has written it since power-on */
    GfWriteInfo write;
    char backtrace[1024]; /* "" if it is not known */
} GfLastWrite;

/* The latest store to a place, with no hook set beforehand: a copy of the machine plays the run again. */
GF_API bool gf_last_write(GfMachine *machine, const char *place, uint32_t size, GfLastWrite *last,
                          GfError *error);

/* One of the main CPU's: "d0", "lr", "hl". */
GF_API bool gf_register(GfMachine *machine, const char *name, uint32_t *value, GfError *error);
/* The calls in progress, innermost first: "hurt (game.c:8) < main (game.c:93)". The caller frees the text. */
GF_API char *gf_backtrace(GfMachine *machine, GfError *error);
