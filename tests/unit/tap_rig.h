/* For the tests of what emulator.h and trace.h promise, which run on every tap. blueMSX takes part if
   BLUEMSX_CORE names its core. Each probe ROM calls the routine in `work` and then the one in `wait`, again
   and again. */
#pragma once

#include "emulator/emulator.h"
#include "profile/symbols.h"
#include "support.h"

enum { EVERYTHING = GF_TRACE_FLOW | GF_TRACE_LOAD | GF_TRACE_VIDEO };

typedef struct {
    const char *rom, *watched_rom;
    int firmware_frames; /* in which other code may run at the ROM's addresses */
    const char *works[4], *waits[4];
    uint32_t frame_cycles[2]; /* by region, from the hardware's manuals; 0 where there is no such model */
    /* A frame is not a round number of the Mega Drive's cycles, and mGBA stretches some by two. */
    uint32_t frame_slack;
    uint32_t firmware_end; /* its BIOS lies from 0 up to here */
} Probe;

typedef struct {
    const char *emulator;
    const Probe *probe;
    const char *core_variable; /* of the environment, or NULL */
    bool needs_core;
    /* If the core also runs with no adapter of its own: a game, and what the adapter sets that bears on it.
     */
    const char *demo, *bare_options[3];
} Tap;

typedef struct {
    uint32_t cycle;
    GfRegisters registers;
    uint32_t return_address; /* if it stands at a function's entry */
} Stop;

/* Those of the test that is running. */
extern const Tap *tap;
extern GfRegion region;
extern GfRom *rom;
extern GfSymbols *symbols;
extern const GfCpu *cpu;
extern GfEmulatorDesc opened;
extern GfEmulator *emulator;
extern GfEvent *events; /* their pointers are stale */
extern Stop *stops;
extern int stops_in_play;
/* A hook runs inside the core, which a failed assertion must not jump out of. */
extern bool has_hook_failed;

#define TAP_TEST(name) cmocka_unit_test_teardown(name, tap_tear_down)
int tap_tear_down(void **state);
/* For `main`. An argument names the one emulator to test. */
int run_on_each_tap(const struct CMUnitTest *tests, size_t count, int argc, char **argv);

/* NULL for the installed one. */
const char *core_of_tap(void);
/* Fills in the rest of `desc`, with all that the symbols say of RAM. */
void open_rom(const char *path, const char *emulator_name, GfEmulatorDesc desc);
/* The same on the tap, and it runs to the frame in which `main` starts. */
void boot(const char *path, GfEmulatorDesc desc);
/* Leaves the probe in its main loop, doing the first of its works and waits. */
void power_on(void);

/* Gives the frames that ran. */
int run(int frames);
/* Runs each work and each wait, paired by the seed. `before_frame` may be NULL. Gives the frames that ran. */
int play(uint64_t seed, void (*before_frame)(uint64_t *seed));
void watch(const char *symbol);
void trace(unsigned wants);
/* Steps so many instructions into `stops`, in the next frame. */
void stop_at(uint32_t cycle, int count);
void point(const char *variable, const char *routine);

uint32_t address_of(const char *symbol);
int pointer_size(void);
uint32_t frame_cycles(void);
int count_of(GfEventKind kind);
uint64_t hash_vram(void);
/* Of the memories, the registers and the screen. */
uint64_t hash_state(void);
