/* Turns a tap's events into frame loads, a call tree and figures for each function. It runs no emulator:
   give gf_profiler_feed to gf_machine_listen, with the profiler as its user.

   All figures are cycles of that CPU. A function's total, min and max include its callees and stalls, and
   leave out interrupts and waiting. They are up to date after each GF_EVENT_FRAME. A profiler follows one
   CPU, and ignores the events of others. */
#pragma once

#include <goldframe/profile.h>

#include "console/trace.h"
#include "profile/bus.h"
#include "profile/source.h"
#include "profile/ticks/finder.h"

enum { GF_TOP_FUNCTIONS = 3 };

typedef struct {
    uint32_t index, cycles;
} GfShare;

typedef struct {
    int frame;
    bool lag;
    bool has_woken; /* the main code worked, having waited earlier in the profile */
    uint64_t start; /* from the profile's start */
    uint32_t cycles, busy;
    uint32_t console_busy; /* what the same work takes on a console; it may be more than `cycles` */
    uint32_t engine;       /* while a command engine worked; it may still grow during the next frames */
    uint32_t transfer_end; /* of the last video transfer that began in it, from `start`; 0 if none */
    GfBusLoad bus;
    GfShare top[GF_TOP_FUNCTIONS]; /* the functions that are blamed for the most busy cycles */
} GfFrameLoad;

static inline bool gf_lags_on_console(const GfFrameLoad *frame) {
    return frame->lag || frame->console_busy > frame->cycles;
}

/* The cycles of each node of the call tree in one frame. Only frames that set a record keep one. */
typedef struct {
    int users;
    size_t count;
    GfShare nodes[];
} GfBreakdown;

typedef struct {
    uint64_t cycles;
    int frame;
    GfBreakdown *breakdown; /* NULL while there is no record */
} GfPeak;

/* What a cycle golden keeps of some calls. */
typedef struct {
    bool is_known;
    int frame;
    uint64_t cycles;
    uint64_t unexcused; /* the most that any took without its polls, and its ways into and out of waits */
} GfSlowest;

/* The first rows of every profile, which with the functions make `self` add up to every cycle. */
enum { GF_ROW_OTHER, GF_ROW_INTERRUPTS, GF_ROW_WAITING, GF_ROW_STALLS, GF_FIRST_FUNCTION };

typedef struct {
    char *name;       /* "0x1A2C" where no symbol names it */
    uint32_t address; /* of the first entry that was seen */
    bool is_section;  /* between an SDK's markers; it has no `self` */
    bool is_unnamed;
    bool is_listed; /* in the request */
    bool is_helper; /* the compiler calls it by itself, so its caller is blamed for its cycles */
    uint64_t self, total;
    int frames; /* in which it ran */
    /* Of the calls that lie wholly inside the profile. */
    uint64_t calls, calls_total, min;
    GfPeak slowest_call;
    GfSlowest slowest_called, slowest_inlined;
    GfPeak busiest_frame; /* its largest total in one frame */
} GfFunction;

/* Nodes 0 and 1 are the roots, for GF_ROW_OTHER and GF_ROW_INTERRUPTS. A recursion is one node. */
typedef struct {
    uint32_t function, parent;
    uint32_t blamed; /* the node itself, or within a compiler's helper the one that called that */
    uint64_t self, calls;
} GfNode;

enum { GF_ROOT_NODES = 2 };

/* Lists are stb_ds arrays. */
typedef struct {
    GfFrameLoad *frames;
    GfTick *ticks; /* all of them, even with no history; the last is still open */
    GfFunction *functions;
    GfNode *nodes;
    GfEngineCommand *commands; /* in the order of their starts */
    GfBusFigures bus;
    GfPeak slowest_frame, first_lag;
    int lag_frames;
    GfPeak console_slowest_frame, first_console_lag; /* by `console_busy` */
    int console_lag_frames;
    /* Bytes from the highest stack pointer that any branch saw to the lowest, and where that was. */
    uint32_t stack_bytes, stack_node;
    int stack_frame;
} GfFigures;

/* One frame moment by moment. Times count from its start, and a call that crosses its ends is cut there. */
typedef struct {
    uint32_t function, depth, start, cycles;
} GfSlice;

/* Cuts an stb_ds array down to `most`. A caller is never shorter than its callee, so no callee is left
 * without it. */
void gf_drop_shortest_slices(GfSlice **slices, size_t most);

/* Instructions that ran with no taken branch between them. One whose `end` is its `first` has the cycles of
   the helpers and the stalls that the instruction there set off. */
typedef struct {
    uint32_t first, end;
    uint64_t runs, cycles;
} GfBlock;

typedef struct {
    GfSlice *slices; /* of calls, waits and stalls, in no order */
    GfSlice *sections;
    GfBlock *blocks; /* if they are counted */
} GfFrameDetail;

typedef struct GfProfiler GfProfiler;

typedef struct {
    GfSymbols *symbols; /* it must outlive the profiler */
    int first_frame;
    int frame_cycles;
    /* As given to the tap. If any functions are listed, all others count as part of their callers. */
    GfTraceRequest request;
    bool keeps_history; /* else `frames` holds only the last frame, and `commands` nothing */
    bool wants_detail;
    /* These three need every jump of every function. */
    bool follows_inlined, counts_blocks, excuses_polls;
    /* Of inlined functions that count as listed in the request, and as idle. They are stb_ds arrays. */
    const GfSourceFunction **listed_inlined, **idle_inlined;
    const GfEntry *tick_entries; /* an stb_ds array, of the function that starts each tick; or NULL */
    /* NULL, or called as each frame ends, from inside the emulator's run. Its arguments last until the next
       event; `detail` is empty unless it was wanted. */
    void (*on_frame)(void *user, const GfFrameLoad *load, const GfFrameDetail *detail);
    void *user;
    uint8_t cpu; /* as events have it */
} GfProfilerDesc;

GfProfiler *gf_profiler_new(const GfProfilerDesc *desc);
void gf_profiler_free(GfProfiler *profiler);
/* A GfEventSink. GF_TRACE_LOAD alone gives frame loads; GF_TRACE_FLOW adds the functions. */
void gf_profiler_feed(void *user, const GfEvent *events, size_t count);
/* After the last frame: adds the command that is still running, as far as it got. */
void gf_profiler_finish(GfProfiler *profiler);

const GfFigures *gf_profiler_figures(const GfProfiler *profiler);
GfTickPace gf_profiler_tick_pace(const GfProfiler *profiler);
/* Those of all the frames, if they were counted, as an stb_ds array to free. */
GfBlock *gf_profiler_blocks(const GfProfiler *profiler);
/* Gives a row that has only an address the name of a function, unless that function has run under it. */
void gf_profiler_name_row(GfProfiler *profiler, uint32_t row, const char *name);

/* The cycles so far of the longest call of a row that began within the profile and has not ended, or 0. */
uint64_t gf_profiler_open_call(const GfProfiler *profiler, uint32_t row);

/* Whether any of the profile's cycles were spent in it. */
static inline bool gf_function_ran(const GfFunction *function) {
    return function->total || function->calls;
}

/* Of a call, rounded up. */
static inline uint64_t gf_function_mean(const GfFunction *function) {
    return function->calls ? (function->calls_total + function->calls - 1) / function->calls : 0;
}

/* The position in `commands` of the first that began in this frame or later. */
size_t gf_first_command(const GfFigures *figures, int frame);
/* From the profile's start. */
uint64_t gf_command_start(const GfFigures *figures, const GfEngineCommand *command);
