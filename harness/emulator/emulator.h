/* The one interface to emulators. Each folder here with an adapter.c defines `gf_adapter_<folder>`, and the
   build lists them. No host clock, user configuration or save file may reach a run. */
#pragma once

#include "console/input.h"
#include "console/ram.h"
#include "console/rom.h"
#include "console/trace.h"
#include "emulator/breakpoints.h"

typedef struct GfEmulator GfEmulator;

/* Everything here outlives the emulator. */
typedef struct {
    const GfRom *rom;
    GfRegion region;
    const char *core;           /* the user's libretro core, or NULL to find one */
    const char *const *options; /* key, value, ..., NULL; never NULL itself. An unknown key is an error. */
    const char *model, *slot;   /* an MSX's, as the user gave them; either may be NULL */
    const uint8_t *battery;     /* NULL for a blank one */
    size_t battery_size;
    GfRamFill ram, video_ram;
    GfRamLayout layout;
    GfEventSink sink; /* gets each frame's events before `run` returns */
    void *user;
    /* Whether a jump stays inside a function. It gets `user` too, and may be NULL. */
    bool (*is_inner_jump)(void *user, uint32_t from, uint32_t to);
} GfEmulatorDesc;

typedef void (*GfSoundSink)(void *user, const int16_t *stereo, size_t frames);

/* Called before an instruction that begins `cycle` cycles into the frame. */
typedef void (*GfStopHook)(void *user, uint32_t cycle);

/* One function of the game, to run on the main CPU alone. */
typedef struct {
    GfRegisters registers;
    uint32_t return_address; /* any that the tap finds easy to trap; it goes on the stack or in a register */
    uint32_t most_cycles;
} GfCall;

typedef struct {
    enum { GF_CALL_RETURNED, GF_CALL_CRASHED, GF_CALL_ENDLESS } end;
    GfRegisters registers; /* as it ended */
    uint32_t cycles;       /* to the end of its return, with wait states and stalls, as a profile counts */
} GfCallResult;

/* What not every emulator can do, and the calls that each ability stands for. */
typedef enum {
    GF_CAN_READ_VIDEO,    /* video */
    GF_CAN_SAVE_STATE,    /* save_state and load_state */
    GF_CAN_HEAR,          /* hear */
    GF_CAN_FORK_CHEAPLY,  /* a fork copies it, with no process to start */
    GF_CAN_TRACE,         /* trace */
    GF_CAN_WATCH,         /* watch; crashes are then noticed too */
    GF_CAN_STOP,          /* stop_at and registers */
    GF_CAN_BREAK,         /* breakpoints */
    GF_CAN_SET_REGISTERS, /* set_registers, and `write` inside a frame */
    GF_CAN_CALL,          /* prepare_call and call */
    GF_CAN_POISON,        /* poison and suspect_reads */
    GF_CAN_SHADOW_VIDEO   /* unwritten_video */
} GfAbility;

/* A call marked "optional" is NULL where the emulator cannot do it. Ask gf_emulator_can before making one, or
   use its gf_emulator_ function where it has one. */
typedef struct {
    /* Leaves nothing behind, so that the next `open` in this process is a true power-on. */
    void (*close)(GfEmulator *emulator);
    /* Runs frames with one input, and gives how many ran: fewer only if one brought a fault or an arrival,
       and 0 on an error. `draw` says that the caller will ask for the last frame's screen. An emulator may
       skip drawing any other frame, if that changes nothing else. */
    int (*run)(GfEmulator *emulator, const GfInput *input, int frames, bool draw, GfError *error);
    /* Optional, for a caller that must run frames one at a time: after the next `run`, so many more will run
       before it asks for a screen. */
    void (*expect_frames)(GfEmulator *emulator, int frames);
    bool (*reset)(GfEmulator *emulator, GfError *error);

    /* The last frame's active area in the console's colours. Both last until the next frame runs. */
    const GfImage *(*screen)(GfEmulator *emulator, GfError *error);
    const GfVideo *(*video)(GfEmulator *emulator, GfError *error); /* optional */
    /* Optional, where that is much quicker than to fetch the screen: its gf_image_hash. */
    bool (*screen_hash)(GfEmulator *emulator, uint64_t *hash, GfError *error);
    /* Optional, where that is much quicker: `video`, but that its `vram` may not be read. */
    const GfVideo *(*video_registers)(GfEmulator *emulator, GfError *error);
    /* Bytes as the CPU sees them, with no side effect. Missing memory, or a write to ROM, is an error. */
    bool (*read)(GfEmulator *emulator, uint32_t address, uint8_t *bytes, size_t count, GfError *error);
    bool (*write)(GfEmulator *emulator, uint32_t address, const uint8_t *bytes, size_t count, GfError *error);
    /* Optional. A copy for the caller to free, or NULL if the cartridge has no battery. */
    uint8_t *(*battery)(GfEmulator *emulator, size_t *size);

    /* Optional. A state to free, for searches: restoring may not be exact, and keeps no picture. */
    uint8_t *(*save_state)(GfEmulator *emulator, size_t *size, GfError *error);
    bool (*load_state)(GfEmulator *emulator, const uint8_t *state, size_t size, GfError *error);

    /* Optional, for a tap that can refuse: whether it has proved itself on this core, for GF_CAN_TRACE,
       GF_CAN_WATCH or GF_CAN_STOP. The last stands for the abilities whose calls come with `stop_at` too. */
    bool (*check_tap)(GfEmulator *emulator, GfAbility ability, GfError *error);
    /* Optional, for a tap that misses some of its console's `faults`: whether it finds this kind, with this
       core and these options. It is asked only if GF_CAN_WATCH holds. */
    bool (*can_find)(GfEmulator *emulator, GfFaultKind kind, GfError *why_not);
    /* Optional; both fail, saying why, where the tap cannot prove itself. Each replaces what was asked
       before, and copies what it keeps. Neither changes the run. */
    bool (*trace)(GfEmulator *emulator, const GfTraceRequest *request, GfError *error);
    bool (*watch)(GfEmulator *emulator, const uint32_t *addresses, size_t count, GfError *error);

    /* Optional. In the next frame, calls the hook once, before the main CPU's first instruction that begins
       `cycle` or more cycles after the frame did; a frame begins at the time of the last FRAME event. A
       halted CPU begins no instruction, and a stop that the frame does not reach is dropped. The hook may
       call `registers` and `read`, and `stop_at` for later in the same frame: its own cycle + 1 steps one
       instruction. A new stop replaces the last, and a NULL hook clears it. The run is not changed. */
    bool (*stop_at)(GfEmulator *emulator, uint32_t cycle, GfStopHook hook, void *user, GfError *error);
    /* With `stop_at`. The main CPU's, in a hook or between frames. */
    bool (*registers)(GfEmulator *emulator, GfRegisters *registers, GfError *error);
    /* Optional, with `stop_at`. It works between frames, and in the hook of a stop or of a code breakpoint,
       as `write` then does too. If the program counter changes, the instruction there runs next, and no
       hook is called before it. It takes none of the console's time. */
    bool (*set_registers)(GfEmulator *emulator, const GfRegisters *registers, GfError *error);

    /* Optional, with `stop_at`. Replaces what was asked before, and copies what it keeps; an empty request
       costs nothing. It lasts through resets, loaded states and forks, and does not change the run.

       The hook is called before each instruction at a code address, however the CPU got there, and after a
       stop at that instruction. An instruction that an interrupt puts off is hit once, when it does run.

       It is also called after each store or load that touches a range, through any mirror, and by any CPU,
       DMA or BIOS call, but not for `read` and `write`. All that one instruction stores side by side is one
       hit, and is in memory by then, whether or not it changed anything. An agent's may be several. The
       main CPU's next instruction has not begun, and its registers may be those of the middle of this one.

       The events of a trace up to then have reached the sink. The hook may call `read`, `registers`,
       `stop_at` and this. */
    bool (*breakpoints)(GfEmulator *emulator, const GfBreakpoints *request, GfHitHook hook, void *user,
                        GfError *error);

    /* Optional, with `stop_at`; between frames. It changes nothing. Fills in the return address, and the
       registers as C code would have them here: the present ones with interrupts masked, and on ARM those of
       system mode, whatever mode the CPU is in. */
    bool (*prepare_call)(GfEmulator *emulator, GfCall *call, GfError *error);
    /* With `prepare_call`. Saves the whole CPU, loads the registers, and runs until the CPU is about to run
       the return address, or crashes, or halts, or `most_cycles` have passed. No interrupt is taken, even if
       the function unmasks them. However that ends, the CPU is put back and the next frame begins when it
       would have: a call takes none of the console's time. Its stores stay, and so does the screen.

       Notices, and any flow and sound events that were asked for, reach the sink before it returns. Their
       times go on from the frame's end, where the next frame's start again. Breakpoints and a stop work as in
       a frame, with cycles counted from the call's start. */
    bool (*call)(GfEmulator *emulator, const GfCall *call, GfCallResult *result, GfError *error);

    /* Optional. For a second run: from now on, the chosen instructions read other bytes from RAM that the
       game has not written. It replaces the last, and copies what it keeps. */
    bool (*poison)(GfEmulator *emulator, const GfPoison *poison, GfError *error);
    /* With `poison`. A count that grows with each read of such RAM, repeats too, and is 0 at power-on. */
    uint64_t (*suspect_reads)(GfEmulator *emulator);
    /* Optional. In the shape of `video`: `vram`, `palette` and `extra` are not 0 at each byte that the game
       may not have written, and may be NULL if there is none. Each byte too many can cost a second run, which
       settles it. It lasts until the next frame runs. */
    const GfVideo *(*unwritten_video)(GfEmulator *emulator, GfError *error);

    /* Optional. The first runs in the parent, and the second in the child, which goes on as an exact copy:
       its screen, watches and trace too. The child's `close` leaves the parent's emulator and files alone. */
    bool (*before_fork)(GfEmulator *emulator, GfError *error);
    bool (*after_fork)(GfEmulator *emulator, GfError *error);

    /* Optional. Sends sound to the sink from now on, and gives its rate in hertz. */
    double (*hear)(GfEmulator *emulator, GfSoundSink sink, void *user);
} GfEmulatorOps;

/* The first member of each adapter's own state. */
struct GfEmulator {
    const GfEmulatorOps *ops;
    const char *name; /* "gpgx"; for any other core, the name that it gives */
    const char *version;
};

/* Whether the emulator can do it here: it has the calls, and any tap that they need has proved itself.
   `why_not` may be NULL. */
bool gf_emulator_can(GfEmulator *emulator, GfAbility ability, GfError *why_not);
/* Whether it has the calls. If it does and yet cannot, something is wrong with the core or its options. */
bool gf_emulator_offers(const GfEmulator *emulator, GfAbility ability);

/* Whether it notices a kind of crash or hazard that applies to its console. */
bool gf_emulator_can_find(GfEmulator *emulator, GfFaultKind kind, GfError *why_not);

/* The optional calls that need no ability of their own: each does the right thing for an emulator without. */
bool gf_emulator_screen_hash(GfEmulator *emulator, uint64_t *hash, GfError *error);
const GfVideo *gf_emulator_video_registers(GfEmulator *emulator, GfError *error);
void gf_emulator_expect_frames(GfEmulator *emulator, int frames);
uint8_t *gf_emulator_battery(GfEmulator *emulator, size_t *size);
bool gf_emulator_before_fork(GfEmulator *emulator, GfError *error);
bool gf_emulator_after_fork(GfEmulator *emulator, GfError *error);

typedef struct {
    const char *name;         /* as `--emulator` takes it */
    const GfConsole *console; /* gf_console_other for the adapter that takes any libretro core */
    const char *library_name; /* how its libretro core introduces itself; NULL if it is not one */
    const char *how_to_get;   /* "install Debian's libretro-mgba" */
    /* The path of the installed core or program, to free, or NULL. */
    char *(*find)(void);
    GfEmulator *(*open)(const GfEmulatorDesc *desc, GfError *error);
} GfAdapter;

/* Every adapter, ended by NULL. */
extern const GfAdapter *const gf_adapters[];

/* The named adapter, else the one that knows `core`, else the console's default. Either may be NULL. */
const GfAdapter *gf_adapter_choose(const GfConsole *console, const char *name, const char *core,
                                   GfError *error);
