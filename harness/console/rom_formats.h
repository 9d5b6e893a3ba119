/* The wrappings that rom.c takes off. Each call replaces the ROM's data with what it held. */
#pragma once

#include "base/file.h"
#include "console/rom.h"

/* For a ROM, an archive, an archive's member and an ELF alike. The largest cartridges hold 32 MiB. */
#define GF_ROM_LIMIT (128 * GF_MIB)

/* Takes the archive's one ROM: the member that a console knows, or with `any` and none such, the largest. */
bool gf_rom_unzip(GfRom *rom, bool any, GfError *error);
/* Lays out the loaded segments as objcopy would, and sets the console. */
bool gf_rom_from_elf(GfRom *rom, GfError *error);

/* Finds the console that knows the data, and undoes a copier's format. It stays NULL if none does. */
void gf_rom_identify(GfRom *rom);
/* Sets the extension from a file's name. */
void gf_rom_set_extension(GfRom *rom, const char *name);
/* All of gf_rom_load but reading the file. */
bool gf_rom_unwrap(GfRom *rom, const GfConsole *fallback, GfError *error);
