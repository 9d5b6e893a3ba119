/* A ROM's symbols, under their source names. A ROM with no symbol file has an empty table. */
#pragma once

#include "console/rom.h"

typedef struct GfSymbols GfSymbols;

typedef struct {
    const char *name;
    uint32_t address;
    uint32_t size; /* bytes; up to the next symbol where the file does not say */
} GfSymbol;

/* Reads `path`, or if it is NULL looks where SDKs leave symbols. The ROM must outlive the table. */
GfSymbols *gf_symbols_load(const GfRom *rom, const char *path, GfError *error);
void gf_symbols_free(GfSymbols *symbols);
/* The file that was read, or NULL. */
const char *gf_symbols_path(const GfSymbols *symbols);

/* The address of "symbol", "symbol+4", "0xFF0000" or "enemies[2].x". Tests call it on every frame. */
bool gf_symbols_resolve(GfSymbols *symbols, const char *place, uint32_t *address, GfError *error);
/* Appends the entry of a function and of each of its clones to an stb_ds array. `error` may be NULL, to ask
   cheaply whether there is one. */
bool gf_symbols_entries(GfSymbols *symbols, const char *function, uint32_t **entries, GfError *error);
/* The function that holds an address, or NULL. */
const GfSymbol *gf_symbols_function_at(const GfSymbols *symbols, uint32_t address);
