/* What the MSX's taps know alike of crashes and hazards, and the words for each. */
#pragma once

#include "console/fault.h"
#include "console/msx/vdp.h"
#include "cpu/z80/z80.h"

enum { GF_MSX_PAGE_SIZE = 0x4000 };
/* The bytes that a rule looks at, from the instruction on. */
enum { GF_MSX_CODE_AT_FAULT = 12 };

/* In how many bytes, from the start of the last page, reads are checked: those below the stack with which the
   BIOS starts the cartridge. */
uint32_t gf_msx_checked_size(uint16_t sp);

/* Bits of the video chip's registers that a game must never set. */
typedef struct {
    uint8_t number, mask;
    const char *detail;
} GfMsxBadBits;

enum { GF_MSX_BAD_BITS = 2 };
extern const GfMsxBadBits gf_msx_bad_bits[GF_MSX_BAD_BITS];

GfFault gf_msx_bad_register(uint32_t instruction, const GfMsxBadBits *bits);
GfFault gf_msx_bad_psg_directions(uint32_t instruction);
GfFault gf_msx_bad_ppi_mode(uint32_t instruction);
GfFault gf_msx_too_fast_access(uint32_t instruction);
/* `port` is the one that the instruction uses, and `other` the handler's instruction that spoiled it. */
GfFault gf_msx_address_race(uint32_t instruction, int port, uint32_t other);
GfFault gf_msx_uninitialised_read(uint32_t instruction, uint16_t address);
/* Whether the code at a read of unwritten RAM shows that what is read is never used. */
bool gf_msx_is_harmless_read(const uint8_t code[GF_MSX_CODE_AT_FAULT]);
GfFault gf_msx_jump_into_padding(uint32_t instruction);
GfFault gf_msx_stack_overflow(uint32_t instruction, uint16_t hit, bool is_heap);

/* The screens on which C-BIOS gives up. */
enum { GF_MSX_BIOS_ERRORS = 3 };
/* The instruction at which the BIOS sets out to show one, from its first 16 KB. 0 if it has no such screen.
 */
uint16_t gf_msx_find_bios_error(const uint8_t bios[GF_MSX_PAGE_SIZE], int screen);
GfFault gf_msx_bios_error(uint32_t instruction, int screen);

/* A write that reached the BIOS or the cartridge, and no register there. */
typedef struct {
    uint32_t instruction;
    uint16_t address, sp;
    uint8_t code[GF_MSX_CODE_AT_FAULT];
} GfMsxRomWrite;

/* Starts zeroed. */
typedef struct {
    bool has_probed;
    uint16_t probed; /* where a search for RAM last tried a byte */
} GfMsxRamSearch;

/* False if the write is part of a search for RAM or for a chip. The fault is a `rom_write`, or the
   `stack_overflow` of a stack that has run out of RAM. */
bool gf_msx_judge_rom_write(GfMsxRamSearch *search, const GfMsxRomWrite *write, GfFault *fault);
