/* A running console. A process holds one at a time, because libretro cores are global state. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "image.h"

typedef struct GfMachine GfMachine;

/* All but `rom` may be NULL. */
typedef struct {
    const char *rom;
    const char *symbols;        /* default: found beside the ROM, or where its SDK leaves them */
    const char *emulator;       /* "gpgx", "mgba", "openmsx" or "bluemsx"; default: the console's */
    const char *core;           /* a libretro core's file */
    const char *region;         /* "ntsc" or "pal"; default: the ROM header's, else NTSC */
    const char *battery;        /* a battery save to start from, which is only read; default: blank */
    const char *const *options; /* the emulator's options: key, value, ..., NULL */
    const char *allow_crash;    /* kinds for gf_allow_crash, from power-on */
    const char *allow_hazard;   /* kinds for gf_allow_hazard, in any function */
    const char *ram;   /* how RAM and video memory power on: "zero", "random" or "random:SEED"; default: the
                          emulator's way */
    const char *model; /* of an MSX: "msx1", "msx2" or "msx2+"; default: "msx2" */
    const char *slot;  /* of an MSX cartridge: "primary" or "subslot"; default: "primary" */
    const char *tick;  /* a function whose calls start the ticks; default: each end of a wait for the blank */
} GfMachineDesc;

typedef struct {
    const char *rom, *console, *emulator, *emulator_version, *region;
    /* Main CPU cycles in a frame: the region's, until a profile finds that the game has switched between 50
       and 60 Hz. 0 for a console that goldframe does not know. */
    int frame_cycles;
} GfMachineInfo;

/* Powers the console on. No frame has run yet. */
GF_API GfMachine *gf_open(const GfMachineDesc *desc, GfError *error);
GF_API void gf_close(GfMachine *machine);
GF_API const GfMachineInfo *gf_info(const GfMachine *machine);

/* Time. A call that runs frames fails when the game crashes or a hook fails. */

/* Returns false, with `error` filled in, to stop the run. It may not run frames itself. */
typedef bool (*GfFrameHook)(GfMachine *machine, void *user, GfError *error);
/* Returns whether the wait is over. It gives up by filling in `error`. */
typedef bool (*GfCondition)(GfMachine *machine, void *user, GfError *error);

/* The last frame that ran, counted from 1 at power-on. */
GF_API int gf_frame(const GfMachine *machine);
GF_API bool gf_run(GfMachine *machine, int frames, GfError *error);
/* Checks before it runs, and fails at its limit. */
GF_API bool gf_run_until(GfMachine *machine, GfCondition condition, void *user, int max_frames,
                         GfError *error);
/* Runs to the end of the first frame in which the function is entered, even where it is inlined. */
GF_API bool gf_run_until_call(GfMachine *machine, const char *function, int max_frames, GfError *error);
/* Calls the hook after each frame, until the same pair is given to gf_remove_hook. */
GF_API void gf_each_frame(GfMachine *machine, GfFrameHook hook, void *user);
GF_API void gf_remove_hook(GfMachine *machine, GfFrameHook hook, void *user);
/* The reset button: frames go on counting. */
GF_API bool gf_reset(GfMachine *machine, GfError *error);
/* Off and on: frames count from 1 again, and only the battery save, holds and hooks remain. */
GF_API bool gf_power_cycle(GfMachine *machine, GfError *error);

/* Crashes. A kind is "illegal_instruction", "address_error", "bad_jump", "reset", "fatal_call", "hang",
   "lock_up", "stack_overflow" or "trap". */

/* Lets the game go on after one kind, or several: "reset+bad_jump". */
GF_API bool gf_allow_crash(GfMachine *machine, const char *kinds, GfError *error);
/* Makes a call of the function a crash, as a call of an SDK's assert screen is. */
GF_API bool gf_crash_on_call(GfMachine *machine, const char *function, GfError *error);

/* Hazards are faults that this emulator survives, and a console may not. The game runs on after one, and
   gf_checks_finish fails its test. A kind is "null_access", "unmapped_access", "rom_write",
   "unaligned_access", "byte_write", "uninitialised_read", "array_overrun", "dma_wrap", "address_race",
   "too_fast_access" or "bad_register". */

/* Accepts one kind, several ("null_access+rom_write") or "all". `function` is NULL for anywhere, a function's
   name, an instruction's address ("0x080012A4"), or "video memory" for a picture that shows unwritten bytes.
 */
GF_API bool gf_allow_hazard(GfMachine *machine, const char *kinds, const char *function, GfError *error);

/* Input. Buttons read "right+a", in any letter case; "p2:" names the second pad and "key:" the keyboard. */

/* Adds buttons to those held, and runs nothing. */
GF_API bool gf_hold(GfMachine *machine, const char *buttons, GfError *error);
/* NULL releases everything. */
GF_API bool gf_release(GfMachine *machine, const char *buttons, GfError *error);
/* Runs `frames` frames with the buttons down, then 2 with them up. */
GF_API bool gf_press(GfMachine *machine, const char *buttons, int frames, GfError *error);
/* Plays a file of spans ("right@10-200", or in ticks "right@t10-200") to its end. Its frame 1 is the next to
 * run, and its tick 1 the next to start. */
GF_API bool gf_replay(GfMachine *machine, const char *path, GfError *error);

/* Memory, in the console's byte order. */

/* The magnitude is the size in bytes. */
typedef enum { GF_U8 = 1, GF_U16 = 2, GF_U32 = 4, GF_S8 = -1, GF_S16 = -2, GF_S32 = -4 } GfType;

/* Resolves "symbol", "symbol+4" or "0xFF0000", and with types "enemies[2].y" or "leader->x". */
GF_API bool gf_address(GfMachine *machine, const char *place, uint32_t *address, GfError *error);
/* A variable, by any such place. A value that the type cannot hold is refused. */
GF_API bool gf_get(GfMachine *machine, const char *place, GfType type, int64_t *value, GfError *error);
GF_API bool gf_set(GfMachine *machine, const char *place, GfType type, int64_t value, GfError *error);
/* By CPU address. `size` is 1, 2 or 4 bytes. */
GF_API bool gf_read(GfMachine *machine, uint32_t address, int size, uint32_t *value, GfError *error);
GF_API bool gf_write(GfMachine *machine, uint32_t address, int size, uint32_t value, GfError *error);
GF_API bool gf_bytes(GfMachine *machine, uint32_t address, void *bytes, size_t count, GfError *error);
GF_API bool gf_vram(GfMachine *machine, uint32_t offset, void *bytes, size_t count, GfError *error);
/* The battery save as a file would hold it. The caller frees it. */
GF_API uint8_t *gf_battery(GfMachine *machine, size_t *size, GfError *error);
/* The last lines that the ROM printed, oldest first, valid until the next frame runs. */
GF_API const char *const *gf_log(const GfMachine *machine, size_t *count);

/* Video, as it stands at the end of the last frame. */

typedef struct {
    int index; /* of the tile's pattern */
    int palette;
    bool flip_x, flip_y, priority;
    uint32_t raw; /* the name table's entry */
} GfTile;

typedef struct {
    int columns, rows;
    int cell_width, cell_height; /* pixels */
    int scroll_x, scroll_y;      /* the plane's pixel at the screen's top left: positive right and down */
} GfPlane;

/* "screen", "palette", "tiles", "sprites", a plane or a page. The caller frees the picture. */
GF_API GfImage *gf_view(GfMachine *machine, const char *name, GfError *error);
GF_API bool gf_plane(GfMachine *machine, const char *name, GfPlane *plane, GfError *error);
GF_API bool gf_tile(GfMachine *machine, const char *plane, int column, int row, GfTile *tile, GfError *error);
/* A column's tiles from the top, in an array that the caller frees. */
GF_API GfTile *gf_column(GfMachine *machine, const char *plane, int column, int *rows, GfError *error);
GF_API bool gf_shown_page(GfMachine *machine, int *page, GfError *error);
