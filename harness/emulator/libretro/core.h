/* A libretro core's file, loaded into this process and cut off from the host's clock and terminal. */
#pragma once

#include <libretro.h>
#include <sys/types.h>

#include "base/error.h"

#define GF_CORE_CALLS(X)          \
    X(api_version)                \
    X(get_system_info)            \
    X(get_system_av_info)         \
    X(set_environment)            \
    X(set_video_refresh)          \
    X(set_audio_sample)           \
    X(set_audio_sample_batch)     \
    X(set_input_poll)             \
    X(set_input_state)            \
    X(set_controller_port_device) \
    X(init)                       \
    X(deinit)                     \
    X(load_game)                  \
    X(unload_game)                \
    X(run)                        \
    X(reset)                      \
    X(serialize_size)             \
    X(serialize)                  \
    X(unserialize)                \
    X(get_memory_data)            \
    X(get_memory_size)

typedef struct {
    uint8_t *start;
    size_t size;
    size_t file_size;          /* the rest has the variables that start as 0 */
    bool writable, executable; /* as the file has it; tables of pointers are read-only once loaded */
} GfSegment;

typedef struct {
#define GF_CORE_MEMBER(name) __typeof__(retro_##name) *(name);
    GF_CORE_CALLS(GF_CORE_MEMBER)
#undef GF_CORE_MEMBER
    struct retro_system_info info;
    char *path;
    void *library;
    GfSegment *segments; /* an stb_ds array */
} GfCore;

/* Gives fresh global state, even if an earlier load of the same file could not be undone. */
bool gf_core_load(GfCore *core, const char *path, GfError *error);
void gf_core_unload(GfCore *core);
/* The installed `<name>_libretro.so`, to free, or NULL: from $GOLDFRAME_CORES (folders set apart by colons),
   else where RetroArch and the distributions keep cores. */
char *gf_core_find(const char *name);

/* Whether the pointer leads into the core's machine code. */
bool gf_core_holds_code(const GfCore *core, const void *pointer);
/* Makes some of the core's data writable for good. */
bool gf_core_unprotect(void *target, size_t size);
/* Copies bytes over the core's data, even where the loader has made it read-only. */
bool gf_core_patch(void *target, const void *bytes, size_t size);

/* Between these, what is printed through stdout and stderr is dropped, an event sink's words too. They nest,
   and make no system call. */
void gf_core_hush(void);
void gf_core_unhush(void);

/* Replaces the core's imports of the C library's clocks and random numbers. Its time zone becomes UTC, and
   its clock stands at 2000-01-01 00:00 until it is advanced. */
void gf_core_isolate(const GfCore *core);
void gf_core_advance_clock(double seconds);
