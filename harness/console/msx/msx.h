/* The MSX and MSX2: its clocks, its memory and its BIOS. */
#pragma once

#include "console/console.h"
#include "console/msx/cartridge.h"
#include "cpu/z80/z80.h"

enum {
    GF_MSX_CPU_HERTZ = 3579545,
    GF_MSX_LINE_CYCLES = 228,
    GF_MSX_NTSC_LINES = 262,
    GF_MSX_PAL_LINES = 313,
    GF_MSX_KEY_ROWS = 11,
    GF_MSX_FETCH_WAIT = 1 /* cycles added to each fetch of an opcode */
};

/* Every MSX has RAM in the last page. The BIOS keeps its variables at the top, and its stack below them. */
enum { GF_MSX_RAM = 0xC000, GF_MSX_SYSTEM_AREA = 0xF380 };

/* The bank of code between 0x4000 and 0xBFFF that is neither the cartridge's nor in RAM. */
enum { GF_MSX_FIRMWARE_BANK = 0xFF };

/* A pad's bits are those of the PSG's joystick port, and a key's bit is its row times 8 plus its column. */
extern const GfConsole gf_console_msx;

#define GF_MSX_CBIOS_FOLDER "/usr/share/cbios"
/* goldframe's own extension: an FM chip beside C-BIOS's ROM for it, by which games find it. */
#define GF_MSX_MUSIC_EXTENSION "msx-music"
#define GF_MSX_MUSIC_ROM GF_MSX_CBIOS_FOLDER "/cbios_music.rom"

typedef struct {
    enum { GF_MSX1, GF_MSX2, GF_MSX2_PLUS } model;
    bool is_in_subslot; /* the cartridge */
} GfMsxHardware;

/* Reads the machine options `model` and `slot`, either of which may be NULL. */
bool gf_msx_choose_hardware(const char *model, const char *slot, GfMsxHardware *hardware, GfError *error);
/* Refuses a stretch of bytes that leaves the Z80's addresses. */
bool gf_msx_check_range(uint32_t address, size_t count, GfError *error);
/* The name of an entry of the BIOS, or NULL. */
const char *gf_msx_bios_name(uint32_t address);

extern const GfTrialRom gf_msx_trial;
