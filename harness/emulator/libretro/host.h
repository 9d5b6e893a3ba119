/* A libretro frontend with no window. An adapter puts a GfRetro first in its own state, and fills its
   GfEmulatorOps with the calls below or with its own. Cores are global state, so a process holds one. */
#pragma once

#include <libretro.h>
#include <setjmp.h>
#include <stdarg.h>

#include "emulator/emulator.h"
#include "emulator/libretro/core.h"
#include "emulator/libretro/frame.h"
#include "emulator/libretro/options.h"
#include "emulator/tap/events.h"
#include "emulator/tap/stop.h"

/* The one option that is ours: a folder with the BIOS files that a core needs. */
#define GF_SYSTEM_FOLDER_OPTION "system_folder"

typedef struct GfRetro GfRetro;

/* What an adapter knows of its core. All but `adapter` and `ops` may be left out. */
typedef struct {
    const GfAdapter *adapter;
    const GfEmulatorOps *ops;
    /* Key, value, ..., NULL. The user's options come on top; a key that this build lacks does no harm. */
    const char *const *options;
    const char *extension; /* that the core is shown, as ".md"; default: the ROM's own */

    const uint8_t *buttons; /* a RETRO_DEVICE_ID_JOYPAD_ for each of the console's; default: by name */
    unsigned device;        /* in both ports; default: a RetroPad */

    bool keeps_frame;  /* the core's picture stays put until the next frame, and need not be copied */
    bool keeps_folder; /* the core reads its files after loading too, so they last until `close` */
    /* The console's colour for a 16-bit pixel, which comes as RGB565; default: each level widened. */
    GfColourOf colour;

    /* Before the core starts: for options that depend on the run, and files in gf_retro_folder. */
    bool (*prepare)(GfRetro *retro, GfError *error);
    /* Gets what the core logs, unformatted, because a crashed game may log a million lines. */
    void (*log)(GfRetro *retro, const char *format, va_list arguments);
    /* Around each retro_run. `left` frames of this run follow, unless an event stops it. */
    void (*before_frame)(GfRetro *retro, int left, bool draw);
    void (*after_frame)(GfRetro *retro);
} GfRetroDesc;

struct GfRetro {
    GfEmulator emulator;
    GfRetroDesc desc;
    GfEmulatorDesc run; /* the ROM, the region and so on */
    GfCore core;
    GfCoreOptions options;
    GfFrame frame;
    GfEvents events;
    GfStop stop; /* for a tap to set and reach; the host clears it before `after_frame` */
    GfInput input;
    struct retro_system_av_info av;
    struct retro_memory_descriptor *regions; /* the core's memory map, as an stb_ds array */

    /* The host's own. */
    GfSoundSink sound;
    void *sound_user;
    double sound_rate, sound_owed;
    struct retro_frame_time_callback frame_time;
    uint16_t pads[GF_PADS];
    jmp_buf *at_input; /* where the core's poll of the pads leads, or NULL */
    struct retro_game_info_ext game;
    bool needs_file, has_started, has_game, has_quit;
    char *folder, *rom_path, complaint[256];
    pid_t folder_owner;
};

/* Powers on, in a zeroed state of `size` bytes that starts with the GfRetro. `close` frees it. */
GfRetro *gf_retro_open(size_t size, const GfRetroDesc *desc, const GfEmulatorDesc *run, GfError *error);
/* A private folder, made on the first call, that the core takes for its system and save folder. */
const char *gf_retro_folder(GfRetro *retro, GfError *error);
/* The host memory behind a CPU address in the core's memory map, or NULL. `region` may be NULL. */
uint8_t *gf_retro_mapped(const GfRetro *retro, uint32_t address,
                         const struct retro_memory_descriptor **region);

/* Runs the start of a frame, and leaves it where the core polls the pads. It is for a tap that knows what its
   core has done by then. */
void gf_retro_run_until_input(GfRetro *retro);

/* For GfEmulatorOps. */
void gf_retro_close(GfEmulator *emulator);
int gf_retro_run(GfEmulator *emulator, const GfInput *input, int frames, bool draw, GfError *error);
bool gf_retro_reset(GfEmulator *emulator, GfError *error);
const GfImage *gf_retro_screen(GfEmulator *emulator, GfError *error);
/* Through the memory map. In a core with no adapter of its own, system RAM comes first: where the console
   has RAM of that size, or from 0 if goldframe does not know the console. */
bool gf_retro_read(GfEmulator *emulator, uint32_t address, uint8_t *bytes, size_t count, GfError *error);
bool gf_retro_write(GfEmulator *emulator, uint32_t address, const uint8_t *bytes, size_t count,
                    GfError *error);
uint8_t *gf_retro_battery(GfEmulator *emulator, size_t *size);
uint8_t *gf_retro_save_state(GfEmulator *emulator, size_t *size, GfError *error);
bool gf_retro_load_state(GfEmulator *emulator, const uint8_t *state, size_t size, GfError *error);
/* Sets `stop`, for a tap that looks at it before each frame and after each hook. */
bool gf_retro_stop_at(GfEmulator *emulator, uint32_t cycle, GfStopHook hook, void *user, GfError *error);
double gf_retro_hear(GfEmulator *emulator, GfSoundSink sink, void *user);

/* The adapter for a core that no other knows: screen, pads and RAM. */
extern const GfAdapter gf_adapter_libretro;
