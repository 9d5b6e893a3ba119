/* What the harness's upper layers need of a machine, beyond the public calls. */
#pragma once

#include <goldframe/machine.h>

#include "base/process.h"
#include "console/input.h"
#include "console/trace.h"
#include "emulator/emulator.h"
#include "profile/symbols.h"

const GfConsole *gf_machine_console(const GfMachine *machine);
const GfRom *gf_machine_rom(const GfMachine *machine);
GfRegion gf_machine_region(const GfMachine *machine);
GfSymbols *gf_machine_symbols(const GfMachine *machine);
/* For what it can do. A power cycle or a seek backwards replaces it. */
GfEmulator *gf_machine_emulator(const GfMachine *machine);
/* Fails, saying which emulator would do, unless this one has the calls of the ability. */
bool gf_machine_needs_tap(const GfMachine *machine, GfAbility ability, GfError *error);
/* The same, and unless any tap that they need has proved itself. */
bool gf_machine_can(const GfMachine *machine, GfAbility ability, GfError *why_not);
/* Both last until the next frame runs. */
const GfImage *gf_machine_screen(GfMachine *machine, GfError *error);
const GfVideo *gf_machine_video(GfMachine *machine, GfError *error);
/* Gives a plane's `scroll_x` on each of the screen's first `count` lines. */
bool gf_machine_line_scrolls(GfMachine *machine, const char *plane, int count, int *scrolls, GfError *error);
/* For a caller that will not read `vram`, which openMSX is slow to give. */
const GfVideo *gf_machine_video_registers(GfMachine *machine, GfError *error);

/* Runs frames with `extra` added to the input. Only with `draw` is there a picture afterwards. */
bool gf_machine_advance(GfMachine *machine, int frames, GfInput extra, bool draw, GfError *error);
/* Machines with equal hashes have equal views, the screen aside. It costs far less than any view. */
bool gf_machine_video_hash(GfMachine *machine, uint64_t *hash, GfError *error);

/* The frames with the buttons up that gf_press ends with. */
enum { GF_RELEASE_FRAMES = 2 };

/* Replaces the held input. */
void gf_machine_hold(GfMachine *machine, GfInput input);
/* gf_open, with the spans of --input and the file of --replay, either of which may be NULL, added to what is
   held in the frames to come. They count from power-on. */
GfMachine *gf_machine_open_with_input(const GfMachineDesc *desc, const char *spans, const char *replay,
                                      GfError *error);
/* The same for a run that ends with `last_frame`, unless that is 0, so that later ticks need not be played.
 */
GfMachine *gf_machine_open_until(const GfMachineDesc *desc, const char *spans, const char *replay,
                                 int last_frame, GfError *error);
/* The last frame that has scheduled input, or 0. */
int gf_machine_scheduled_until(const GfMachine *machine);
/* The input of every frame since power-on, as a flat list. */
const GfSpan *gf_machine_input_spans(const GfMachine *machine);
/* The last frame whose input is settled beforehand: by the schedule, or after a seek backwards by the
 * journal. */
int gf_machine_planned_end(const GfMachine *machine);
/* Drops both from the next frame on, so that what is held counts alone. */
void gf_machine_forget_future(GfMachine *machine);
/* Drops every hook, breakpoint, listener and sink of sound, as when the test that added them is over. */
void gf_machine_detach(GfMachine *machine);
/* Whether that input alone gives this run: no memory write, reset or power cycle came with it. */
bool gf_machine_replay_is_complete(const GfMachine *machine);

/* For a request's `wants`: the listener also gets the events of a test's calls of single functions. Each call
   looks like an interrupt, and its times are not the console's. */
enum { GF_LISTEN_IN_CALLS = 1 << 30 };

/* Sends events to the sink until gf_machine_unlisten, and copies the request. Several may listen at once:
   each gets what any of them asked for, and a GF_EVENT_START whenever the listeners change. */
bool gf_machine_listen(GfMachine *machine, const GfTraceRequest *request, GfEventSink sink, void *user,
                       GfError *error);
void gf_machine_unlisten(GfMachine *machine, GfEventSink sink, void *user);
/* Sends sound to the sink from now on, through seeks and power cycles; NULL ends that. Gives its rate in
   hertz, or 0 if the emulator hands over none. */
double gf_machine_hear(GfMachine *machine, GfSoundSink sink, void *user);

/* The crash that stopped the machine, or NULL. A crashed machine runs no further, but can be looked at. */
typedef struct {
    GfFault fault;
    int frame;
} GfCrash;

const GfCrash *gf_machine_crash(const GfMachine *machine);
/* Describes that crash in `error`, and returns false. */
bool gf_machine_report_crash(GfMachine *machine, GfError *error);
/* Whether a crash's message gets a backtrace, which costs a second run. It does until this says otherwise. */
void gf_machine_explain_crashes(GfMachine *machine, bool explain);
/* The same holds for the second runs that explain a failed assertion. */
bool gf_machine_explains_crashes(const GfMachine *machine);

/* Hazards. A machine keeps the first of each kind and instruction, through resets, power cycles and seeks. */

typedef enum {
    GF_HAZARD_SUSPECTED, /* an uninitialised read that no second run has confirmed; users never see it */
    GF_HAZARD_FOUND,     /* it fails a test */
    GF_HAZARD_ALLOWED,   /* by the user */
    GF_HAZARD_HARMLESS   /* by a row of the console's */
} GfHazardStatus;

typedef struct {
    GfFault fault;
    int frame;
    GfHazardStatus status;
    const char *reason; /* why it is harmless */
    bool is_reported, is_traced;
    char *backtrace; /* or NULL */
} GfHazard;

/* Whether it counts, and the user has yet to hear of it. */
static inline bool gf_hazard_is_pending(const GfHazard *hazard) {
    return hazard->status == GF_HAZARD_FOUND && !hazard->is_reported;
}

/* An stb_ds array, oldest first, which lasts until the next frame runs. */
const GfHazard *gf_machine_hazards(const GfMachine *machine);
/* Drops them all. Follow it with a seek to power-on, to keep only those that the journal leads to. */
void gf_machine_forget_hazards(GfMachine *machine);
/* Makes a suspicion a hazard, or adds one that no tap has seen. `frame` is that of the fault. */
void gf_machine_confirm_hazard(GfMachine *machine, const GfFault *fault, int frame);
/* Whether the user's word or the console's would excuse it, so that a second run can be spared. */
bool gf_machine_excuses_hazard(GfMachine *machine, const GfFault *fault);

/* Second runs. Each works on a forked copy, so the caller's machine stays as it is. */

/* Starts a child that holds an exact copy of the machine, hooks and listeners too. If the copy cannot be
   made, the child sends the error and ends. */
typedef void (*GfMachineMain)(GfMachine *copy, int socket, void *user);
bool gf_machine_fork(GfMachine *machine, GfChild *child, GfMachineMain child_main, void *user,
                     GfError *error);
/* Runs in a copy that stands where the machine does, with no hooks or listeners, and whose crashes get no
   backtrace. It may read all of the caller's memory, seek and run. It appends plain data to `answer`. */
typedef bool (*GfSecondRun)(GfMachine *copy, void *user, GByteArray *answer, GfError *error);
/* Waits for the answer, which the caller unrefs. */
GBytes *gf_machine_second_run(GfMachine *machine, GfSecondRun run, void *user, GfError *error);
/* The same for an answer of a fixed size: `run` fills in the struct at `data`, which also holds its question,
   and the caller's is then overwritten with the copy's. Pointers that `run` stores there mean nothing. */
typedef bool (*GfSecondRunInPlace)(GfMachine *copy, void *data, GfError *error);
bool gf_machine_second_run_in_place(GfMachine *machine, GfSecondRunInPlace run, void *data, size_t size,
                                    GfError *error);
/* Keeps checkpoints from now on, in this process and in the copies that gf_machine_fork makes. They are
   child processes, which gf_close ends. Call it before starting any thread: if the process has several, they
   are taken to be the core's, which a fork would lose, and none is kept. */
typedef enum {
    GF_CHECKPOINTS_NONE,
    GF_CHECKPOINTS_SPARSE, /* for a test, which should hardly pay for them */
    GF_CHECKPOINTS_SEARCH, /* for a second run that will go back a little, once it has found something */
    GF_CHECKPOINTS_DENSE   /* for a user who waits for each step back */
} GfCheckpointSpacing;
void gf_machine_keep_checkpoints(GfMachine *machine, GfCheckpointSpacing spacing);
/* Takes one unless the last is very near: second runs are likely to start from here. */
void gf_machine_checkpoint_here(GfMachine *machine);
/* Goes to the end of a frame: backwards by playing the journal again, from the nearest checkpoint or from
   power-on. After a seek backwards, gf_run follows the journal to its end too, and then goes on with what is
   held. */
bool gf_machine_seek(GfMachine *machine, int frame, GfError *error);

/* A point in a run: so many of the main CPU's cycles after a frame began, or after a call did. */
typedef struct {
    int frame;
    uint32_t cycle;
    int call; /* 0 in the frame itself, and n in the nth call that a test made after it */
} GfMoment;

/* In a hook of a stop or a breakpoint, its moment. Between frames, `frame` is 0 and so is `call`. */
GfMoment gf_machine_now(const GfMachine *machine);

/* Called before an instruction that begins at `cycle`. It may read memory and registers, and returns whether
   to stop at the next instruction of the frame too. */
typedef bool (*GfInstructionHook)(GfMachine *machine, uint32_t cycle, void *user);
/* Seeks to the end of the moment's frame or call, and on the way calls the hook at the first instruction that
   begins at or after the moment. Fails if there is none. A crash later in that frame is no failure. */
bool gf_machine_stop_at(GfMachine *machine, GfMoment moment, GfInstructionHook hook, void *user,
                        GfError *error);
/* The main CPU's, in such a hook or between frames. */
bool gf_machine_registers(GfMachine *machine, GfRegisters *registers, GfError *error);

/* Saved states, for searches. Loading one brings back its frame and journal, and clears a crash. */
typedef struct GfSnapshot GfSnapshot;
GfSnapshot *gf_snapshot_take(GfMachine *machine, GfError *error);
bool gf_snapshot_load(GfMachine *machine, const GfSnapshot *snapshot, GfError *error);
void gf_snapshot_free(GfSnapshot *snapshot);

/* Calls `beat` whenever frames have run in this process or its copies, for a watchdog. */
void gf_machine_heartbeat(GfMachine *machine, void (*beat)(void *user), void *user);
