/* The inside of a profiler. flow.c decides what each branch means, and tally.c counts the calls that it
   enters and leaves. blocks.c follows the code between branches, and inlined.c counts the inlined calls in
   it, with a shortcut that whole_calls.c plans. frames.c adds up the totals at each vertical blank. */
#pragma once

#include "base/memory.h"
#include "profile/profiler.h"
#include "profile/timing.h"

#define GF_NONE UINT32_MAX

enum { GF_ADDRESS_SLOTS = 4096, GF_CHILD_SLOTS = 4096, GF_BLOCK_SLOTS = 8192, GF_MOST_INTERRUPTS = 16 };

/* What is known of a code address. */
typedef struct {
    uint32_t address;
    uint32_t start, size;     /* of the code around it */
    uint32_t function;        /* that holds it, or GF_NONE */
    uint32_t called_function; /* that a call to it enters, or GF_NONE until one does */
    bool is_entry;            /* it is the first address of `function` */
    bool has_exact_size, is_clone, is_part, is_label, is_stub; /* as its GfSymbol has them */
    bool jumps_on; /* its instruction jumps to an address in a register */
} GfAddressInfo;

typedef enum {
    GF_BY_CALL,
    GF_BY_TAIL, /* it returns together with the call below it */
    GF_BY_STUB, /* a call whose true target may be still to come; its cycles are its caller's */
    GF_BY_INTERRUPT,
    GF_BY_UNKNOWN /* it was under way when first seen */
} GfEntrance;

/* What is counted for a call in progress, whether it is inlined or not. */
typedef struct {
    bool is_shown;     /* it has a row and a node of its own */
    bool is_outermost; /* no other call of its function is open at this level of interrupts */
    bool is_idle;
    uint32_t node, depth;
    uint32_t outer_level, outer_node; /* its function's `open_level` and `open_node`, to put back */
    uint64_t entered;                 /* a time */
    uint64_t work_at_entry, work_settled, excused_at_entry;
} GfCount;

/* A call in progress. */
typedef struct {
    uint32_t start, size; /* of the code that it is running in */
    uint32_t return_to;   /* or GF_NONE */
    uint32_t sp;          /* after it returns, or GF_NONE */
    uint32_t function;    /* or GF_NONE */
    GfEntrance entrance;
    bool is_counted;         /* its start was seen, so it counts as a call when it ends */
    bool is_part_of_inlined; /* it goes on with an inlined call of its function, and is no further call */

    /* Only tally.c and inlined.c set the rest. */
    GfCount count;
    uint32_t copy;                    /* the innermost inlined one that it is running in */
    uint32_t inner_node, inner_depth; /* of that copy, or else its own */
    uint32_t blamed_address;          /* inside a compiler's helper, of the call of that; else 0 */
} GfCall;

/* Positions in `copies` are those of the symbols' inlined calls, plus 1. */
enum { GF_OWN_CODE };

/* One place where a function was inlined. */
typedef struct {
    uint32_t function, caller;
    uint32_t depth; /* 1 directly in a function; 0 until a block runs through it */
    bool is_touched;
    bool is_put_aside; /* the rest is of a call that has been left, and may go on */
    uint32_t node;
    uint64_t cycles, excused;
} GfInlinedCopy;

typedef struct {
    uint32_t copy, caller_node;
    bool is_counted; /* its entry was seen */
    GfCount count;
} GfOpenCopy;

/* A part of a block that lies in one copy. */
typedef struct {
    uint32_t copy;
    GfProgress end;
    bool begins_call;
    bool starts_block;   /* it begins that call at the block's first address */
    uint16_t whole_call; /* a position in the block's `whole_calls`, if it has those */
} GfStep;

/* An inlined call that begins and is left within one block. */
typedef struct {
    uint32_t copy, function;
    uint32_t caller;            /* a position in the same list, before this one */
    uint32_t node, self, total; /* in the block's last run */
} GfWholeCall;

/* Where `end` is `first`, it stands for one instruction, whose bytes hold that address. */
typedef struct {
    uint32_t first, end;
    GfStep *steps; /* an stb_ds array; NULL if all of it lies in `copy`, and no call begins */
    /* An stb_ds array: the code around the calls, and then each. NULL unless all the steps' calls are whole.
     */
    GfWholeCall *whole_calls;
    uint64_t shared_cycles; /* the length of the run that their cycles were worked out for */
    uint32_t copy, least_cycles;
    uint32_t frame_runs, frame_cycles;
    uint64_t runs, cycles;
    bool only_tests, holds_poll;
    uint64_t last_end, work_at_last_end;
} GfKnownBlock;

/* What an interrupt sets aside. */
typedef struct {
    size_t base; /* where its calls begin on the stack */
    bool is_waiting;
    int idle_calls;
    uint64_t work; /* the cycles of this level that count towards functions */
    uint64_t since;
    uint32_t resume_sp;
    bool has_jumped;        /* to the start of the block that is running */
    uint64_t excused;       /* the part of `work` that may grow when a game gets faster */
    uint64_t work_excused;  /* `work` when a poll last added to that */
    uint64_t testing_since; /* a time, since which the code has changed nothing */
    uint64_t work_at_block; /* `work` when the running block began */
} GfLevel;

/* The calls in progress on a stack that the game has switched away from. */
typedef struct {
    GfCall *calls;
    uint64_t work;
    uint32_t sp, highest_sp, lowest_sp;
} GfTask;

/* The working state of each of the figures' functions. */
typedef struct {
    bool is_idle, is_touched, has_new_peak;
    uint32_t open_level, open_node; /* of its outermost call in progress; levels count from 1 */
    uint64_t frame_total;
    uint32_t frame_self, frame_blamed;
} GfFunctionState;

typedef struct {
    uint32_t function, level;
    uint64_t entered, work_at_entry, work_settled, excused_at_entry;
} GfOpenSection;

typedef struct {
    uint64_t start, end;
} GfStretch;

typedef struct {
    char *key;
    uint32_t value;
} GfRowName;

/* What a console needs for the busy time, beyond the emulator's cycles. */
typedef struct {
    int64_t reported;        /* by the tap */
    uint32_t last_total;     /* the last event's `excess` */
    uint32_t refresh_period; /* START's `cycles` */
    uint64_t not_running;    /* the cycles of waits and stalls, to which refresh adds nothing */
    int64_t before_frame;    /* gf_profiler_excess as this frame began */
} GfExcess;

struct GfProfiler {
    GfProfilerDesc desc;
    GfFigures figures;
    bool shows_all; /* every call is traced, and not only those of listed functions */
    bool is_started;

    uint64_t shift; /* from the tap's times to the profile's */
    uint64_t charged_until, stalled_until;
    GfFrameLoad frame;
    GfFrameDetail detail;
    GfExcess excess;
    bool has_waited;    /* the main code has */
    uint64_t main_work; /* its `work` when it first did, or else when this frame began */

    uint64_t waited; /* cycles */
    GfTickFinder *tick_finder;

    GfCall *calls;
    GfLevel level, outer_levels[GF_MOST_INTERRUPTS];
    uint32_t interrupts;
    GfTask *suspended;
    uint32_t highest_sp, lowest_sp, lowest_node;
    int lowest_frame;
    GfOpenSection *sections;

    GfFunctionState *states;
    uint32_t *node_cycles; /* in this frame */
    uint32_t *touched_nodes, *touched_functions;
    GfStretch *engine_work;       /* not yet shared out among frames */
    GfVideoEvent running_command; /* it has a name while there is one */
    uint64_t command_start;
    GfBusTracker bus;

    GfRowName *by_name, *sections_by_name;
    struct {
        uint64_t key; /* parent and function */
        uint32_t value;
    } * children;
    /* A program's hot addresses are few, so these direct-mapped caches spare nearly every search. */
    GfAddressInfo address_cache[GF_ADDRESS_SLOTS];
    uint32_t child_cache[GF_CHILD_SLOTS];
    GfKnownBlock *block_cache[GF_BLOCK_SLOTS];

    bool follows_blocks;
    uint32_t block_first, last_branch;
    uint64_t block_since, counted_until;
    struct {
        uint64_t key; /* first and end */
        GfKnownBlock *value;
    } * blocks;
    GfKnownBlock spare_block, **touched_blocks;
    GfEntry *inlined_entries; /* in the order of their addresses */
    GfInlinedCopy *copies;
    GfOpenCopy *open_copies; /* those of all the calls in progress, outermost first */
    uint32_t *touched_copies;
};

static inline bool gf_is_waiting(const GfLevel *level) {
    return level->is_waiting || level->idle_calls;
}

static inline uint32_t gf_slot(uint32_t key, uint32_t slots) {
    return (key * 0x9E3779B1U >> 16) % slots;
}

static inline uint32_t gf_block_slot(uint32_t first, uint32_t end) {
    return gf_slot(first * 31 + end, GF_BLOCK_SLOTS);
}

/* Most events are the branches of loops, which change nothing on the stack of calls. */
typedef struct {
    uint32_t first, size, return_to, lowest_sp;
} GfLocalJumps;

static inline GfLocalJumps gf_local_jumps(const GfProfiler *profiler) {
    const GfCall *top = &arrlast(profiler->calls);
    return (GfLocalJumps){top->start, top->size, top->return_to, profiler->lowest_sp};
}

static inline bool gf_is_local_jump(const GfLocalJumps *local, const GfEvent *event) {
    return event->kind == GF_EVENT_JUMP && event->to - local->first < local->size &&
           event->to != local->return_to && event->sp >= local->lowest_sp;
}

/* addresses.c */
GfAddressInfo *gf_look_up_address(GfProfiler *profiler, uint32_t address);
/* Valid until the next look-up. */
static inline GfAddressInfo *gf_address_info(GfProfiler *profiler, uint32_t address) {
    GfAddressInfo *info = &profiler->address_cache[gf_slot(address, GF_ADDRESS_SLOTS)];
    return info->address == address && info->size ? info : gf_look_up_address(profiler, address);
}
uint32_t gf_called_function(GfProfiler *profiler, GfAddressInfo *info);
uint32_t gf_row_named(GfProfiler *profiler, const char *name, uint32_t address, bool is_section);
uint32_t gf_row_of_source(GfProfiler *profiler, const GfSourceFunction *function);

/* flow.c. Times are the profile's. */
void gf_flow_start(GfProfiler *profiler, uint32_t address, uint32_t sp, uint64_t now);
void gf_flow_call(GfProfiler *profiler, const GfEvent *event, uint64_t now);
void gf_flow_leave(GfProfiler *profiler, const GfEvent *event, uint64_t now);
void gf_flow_interrupt(GfProfiler *profiler, const GfEvent *event, uint64_t now);
void gf_flow_resume(GfProfiler *profiler, const GfEvent *event, uint64_t now);
void gf_flow_forget_tasks(GfProfiler *profiler);

/* tally.c. These act at the time that was last charged. */
/* Starts on the call that was just put on the stack. */
void gf_tally_enter(GfProfiler *profiler);
/* Takes the innermost call off the stack; only one that `has_ended` can count as a call. */
void gf_tally_leave(GfProfiler *profiler, bool has_ended);
/* Replaces the calls in progress with their caller, which has only now been seen. */
void gf_tally_replace_with_caller(GfProfiler *profiler, const GfCall *caller);
void gf_tally_section(GfProfiler *profiler, const GfEvent *event);
/* Brings the totals of everything in progress up to date, as a frame ends. */
void gf_tally_settle(GfProfiler *profiler);

/* tree.c */
uint32_t gf_tally_add_node(GfProfiler *profiler, uint32_t parent, uint32_t function);
uint32_t gf_find_child(GfProfiler *profiler, uint32_t parent, uint32_t function);
/* Moves a node that was thought to be outermost under its caller, unless that already has such a child. */
void gf_move_under_caller(GfProfiler *profiler, uint32_t parent, uint32_t node);
/* From `since` to the time that was last charged. */
void gf_add_slice(GfProfiler *profiler, GfSlice **slices, uint32_t function, uint32_t depth, uint64_t since);
/* Charges as much of the time up to `now` as is a stall or a wait. */
void gf_charge_stall_and_wait(GfProfiler *profiler, uint64_t now);

/* inlined.c. These act on the innermost call. */
void gf_inlined_take_steps(GfProfiler *profiler, GfKnownBlock *block, uint64_t since, uint64_t now);
void gf_inlined_move(GfProfiler *profiler, uint32_t copy, uint64_t time);
void gf_inlined_leave_all(GfProfiler *profiler, bool have_ended);
void gf_inlined_end_frame(GfProfiler *profiler);

/* whole_calls.c */
void gf_whole_calls_plan(const GfProfiler *profiler, GfKnownBlock *block);
/* Brings the `self` and `total` of a block's whole calls up to date, for a run of so many cycles. */
void gf_whole_calls_share(GfKnownBlock *block, uint64_t cycles);

/* known_blocks.c */
void gf_known_blocks_start(GfProfiler *profiler);
GfKnownBlock *gf_look_up_block(GfProfiler *profiler, uint32_t first, uint32_t end);
void gf_known_blocks_free(GfProfiler *profiler);

/* blocks.c */
void gf_blocks_take_event(GfProfiler *profiler, const GfEvent *event, uint64_t now);
/* Gives the first event that is no local jump. */
const GfEvent *gf_blocks_take_local_jumps(GfProfiler *profiler, const GfEvent *event, const GfEvent *end);
void gf_blocks_end_frame(GfProfiler *profiler);

/* excess.c */
/* Before the event changes what the game is doing. */
static inline void gf_excess_take_event(GfProfiler *profiler, const GfEvent *event) {
    GfExcess *excess = &profiler->excess;
    if (event->excess == excess->last_total || !gf_event_has_excess(event->kind))
        return;
    if (!gf_is_waiting(&profiler->level))
        excess->reported += (int32_t)(event->excess - excess->last_total);
    excess->last_total = event->excess;
}
void gf_excess_start(GfProfiler *profiler, const GfEvent *start);
/* From the profile's start to the time that was last charged. */
int64_t gf_profiler_excess(const GfProfiler *profiler);
/* Of a stretch that ends at that time, given gf_profiler_excess as it began. */
uint32_t gf_console_busy(const GfProfiler *profiler, uint32_t busy, int64_t excess_before);

/* call_text.c. Gives the text, to free, of the calls in progress, from the one that runs at `address`
   outwards; it may be NULL. `interrupted` has where each open interrupt broke in, or is NULL to end at the
   innermost. */
char *gf_calls_text(const GfProfiler *profiler, const uint32_t *interrupted, uint32_t address);

/* bus.c */
void gf_bus_take_event(GfProfiler *profiler, const GfEvent *event, uint64_t now);
void gf_bus_end_frame(GfProfiler *profiler);
void gf_bus_free(GfProfiler *profiler);

/* frames.c */
void gf_frames_video(GfProfiler *profiler, const GfVideoEvent *video, uint64_t start);
/* For a trace that ends, or starts again, while a command runs. */
void gf_frames_cut_command(GfProfiler *profiler);
void gf_frames_end(GfProfiler *profiler);
void gf_peak_release(GfPeak *peak);
