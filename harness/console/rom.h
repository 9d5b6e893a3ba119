/* A ROM as people keep it: under any name, zipped, in a copier's format, or still an ELF. */
#pragma once

#include "console/console.h"

typedef struct {
    char *path;      /* as given */
    char *extension; /* of the file, or of the archive's member: ".gb", in lower case; may be empty */
    uint8_t *data;   /* the plain image */
    size_t size;
    const GfConsole *console;
    bool is_elf; /* the file at `path` then holds the symbols too */
} GfRom;

/* A file that no console knows is refused, unless `fallback` names the console to take it for. */
GfRom *gf_rom_load(const char *path, const GfConsole *fallback, GfError *error);
void gf_rom_free(GfRom *rom);
