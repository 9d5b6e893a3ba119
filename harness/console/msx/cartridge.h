/* What the bytes of a cartridge or a disk say about it. */
#pragma once

#include "console/ram.h"

/* Each of these three is the GfConsole member of its name. */
bool gf_msx_recognise(const uint8_t *data, size_t size);
uint32_t gf_msx_rom_address(const uint8_t *data, size_t size);
uint32_t gf_msx_routine_size(const uint8_t *data, size_t size, uint32_t address, uint32_t most);

bool gf_msx_is_disk(const uint8_t *data, size_t size);
/* The address at which the BIOS starts the cartridge. 0 for a disk, and for a cartridge of BASIC. */
uint16_t gf_msx_entry(const uint8_t *data, size_t size);
/* The MegaROM mapper that a cartridge's signature names ("ASCII8", "ASCII16", "Konami", "KonamiSCC"), or
   NULL if it has none. */
const char *gf_msx_signed_mapper(const uint8_t *data, size_t size);
/* Whether it is one of those that only openMSX has, from version 20. */
bool gf_msx_is_new_mapper(const char *mapper);

/* The addresses at which neither the BIOS nor a cartridge with that mapper has a register or a save chip.
   `mapper` is openMSX's name for it, or NULL for a plain ROM. */
GfRanges gf_msx_unwritable_ranges(const char *mapper);

/* Zero is `nop`, and no delay is made of this many. */
enum { GF_MSX_PADDING_ZEROS = 64 };
/* The addresses that a CPU must pass once it has jumped into zero padding, as an stb_ds array to free. */
uint32_t *gf_msx_padding_ends(const uint8_t *data, size_t size, bool has_mapper);

/* Where SDCC's code may make room for `least_bytes` or more of locals: the addresses of each `ld sp, hl` or
   `ld sp, iy`, as an stb_ds array to free. */
uint32_t *gf_msx_large_frames(const uint8_t *data, size_t size, bool has_mapper, int least_bytes);

/* MSXgl's heap starts after all variables, and the word at `top_pointer` is its end. */
typedef struct {
    uint16_t start, top_pointer;
} GfMsxHeap;

/* Found by the start-up code, so it needs no symbols. Zeroed if the game has none. */
GfMsxHeap gf_msx_find_heap(const uint8_t *data, size_t size);

/* What an MSX file is that is no cartridge or disk, and how to run it: a phrase that follows "this is". NULL
   for any other file. `extension` is in lower case, with its dot. */
const char *gf_msx_describe_other_file(const uint8_t *data, size_t size, const char *extension);
