/* A ROM as its sources have it: its lines, its functions, and where each of those was inlined. They come from
   DWARF, or from what SDCC's --debug adds. Each list is read on first use, and lasts as long as the symbols.
   Addresses are those of a trace. Equal paths are equal pointers. */
#pragma once

#include "profile/symbols.h"

#define GF_NOT_INLINED UINT32_MAX

typedef struct {
    uint32_t address;
    uint32_t size;    /* 0 if a later row has this address too: optimised lines share instructions */
    const char *file; /* a full path; SDCC gives only a name, which stays so if the file is not found */
    int line, column;
    bool is_statement; /* a statement of the line begins here */
} GfLineRow;

/* In the order of their addresses. Code that the linker discarded has none. */
const GfLineRow *gf_symbols_lines(GfSymbols *symbols, size_t *count);

typedef struct {
    uint32_t start, size;
} GfAddressRange;

/* `ranges` is an stb_ds array. */
bool gf_ranges_hold(const GfAddressRange *ranges, uint32_t address);

typedef enum {
    GF_ENTRY_PLAIN,  /* the arguments are where the calling convention puts them */
    GF_ENTRY_CLONE,  /* of a copy that the compiler made, and whose arguments it may have changed */
    GF_ENTRY_INLINED /* no call leads here, and the CPU may come by running on */
} GfEntryKind;

/* Where a call of a function begins. */
typedef struct {
    uint32_t address;
    GfEntryKind kind;
    uint32_t inlined_call; /* a position in gf_symbols_inlined_calls, or GF_NOT_INLINED */
} GfEntry;

/* The lists are stb_ds arrays, in no order. */
typedef struct {
    const char *name; /* as a profile has it */
    const char *file; /* of its definition, or NULL if only a symbol names it */
    int line;
    bool may_be_data;       /* the symbol file does not say that it is code */
    GfEntry *entries;       /* of all its copies */
    GfAddressRange *ranges; /* of all its copies, with what was inlined into them */
} GfSourceFunction;

/* Every function that has code in the ROM, once, however often it was cloned or inlined. */
const GfSourceFunction *gf_symbols_functions(GfSymbols *symbols, size_t *count);

/* Appends those that a name stands for to an stb_ds array. */
void gf_symbols_functions_named(GfSymbols *symbols, const char *name, const GfSourceFunction ***found);
/* Whether the compiler put the body of a function of that name into another. */
bool gf_symbols_is_inlined(GfSymbols *symbols, const char *name);

/* Appends to an stb_ds array every address at which a call of a function begins: its own, its clones' and
   those of its inlined copies. Each call passes one of them. `error` may be NULL. */
bool gf_symbols_all_entries(GfSymbols *symbols, const char *function, GfEntry **entries, GfError *error);

/* One place where the compiler put a function's body instead of a call. */
typedef struct {
    uint32_t function; /* a position in gf_symbols_functions */
    uint32_t caller;   /* the inlined call that holds this one and comes before it, or GF_NOT_INLINED */
    const char *file;  /* of the call, or NULL */
    int line;
    bool is_part;          /* the compiler split this off the function that holds it, and then put it back */
    uint64_t dwarf_offset; /* of its entry, which says where its arguments are */
} GfInlinedCall;

const GfInlinedCall *gf_symbols_inlined_calls(GfSymbols *symbols, size_t *count);

/* A stretch of code that has one innermost inlined call, or none. */
typedef struct {
    uint32_t start, size;
    uint32_t inlined_call;
} GfInlinedRange;

GfInlinedRange gf_symbols_inlined_range_at(GfSymbols *symbols, uint32_t address);
/* Whether an instruction is part of an inlined call. A branch from there to the call's entry is a turn of a
   loop that the function starts with, and no new call. */
bool gf_inlined_call_holds(GfSymbols *symbols, uint32_t inlined_call, uint32_t address);
