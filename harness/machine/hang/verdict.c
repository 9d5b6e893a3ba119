#include "machine/hang/verdict.h"

#include "machine/hang/future.h"
#include "machine/hang/past.h"
#include "machine/hang/source.h"
#include "profile/symbols/statements.h"

enum {
    HANG_FRAMES = 600,
    LONGEST_LOAD = 1800 /* a loop that may be a long load or a delay gets half a minute to end */
};

/* It goes to a copy, and comes back filled in. */
typedef struct {
    int frame;
    bool tells_endings;
    bool is_thorough;
    GfHangVerdict verdict;
    uint64_t harmless_hash; /* of a loop that its past has shown to be no hang, or 0 */
} Inquiry;

/* For a loop that tests no condition. */
static bool is_mains_own(GfMachine *machine, const GfLoop *loop) {
    if (gf_relation_to_main(machine->symbols, loop->address) != GF_IN_MAIN_ITSELF)
        return false;
    /* GCC marks each `for (;;);` as a statement. From one that it inlines it drops the mark, and with it all
       else that tells where the loop came from. */
    return !loop->only_waits || !gf_symbols_lack_statement(machine->symbols, loop->start);
}

/* Whether a `for (;;);` is in `main` itself, or in the start-up code that it has returned to. Where the
   symbols do not tell, it is taken to be unless the function of the game's last loop has called it. */
static bool is_ending(GfMachine *machine, const GfLoop *loop, const GfPast *past) {
    if (past->is_in_handler || (past->took_interrupts && !loop->takes_interrupts))
        return false;
    if (gf_relation_to_main(machine->symbols, loop->address) != GF_NOT_IN_MAIN)
        return is_mains_own(machine, loop);
    bool is_main_known = machine->desc.layout.main.end != 0;
    return is_main_known ? past->has_left_main : !past->is_called;
}

/* A loop that ticks is a main loop or an ending, unless it is a wait for something or keeps a tick from
   finishing. */
static bool is_stuck_ticking(const GfLoop *loop, const GfPast *past) {
    if (past->did_more && loop->is_complete)
        return false;
    return loop->exits.leads_away || past->leads_back || past->breaks_into_tick;
}

/* What the game's state is, if it stays in the loop for good. */
static GfGameState state_of(const GfFuture *future, const GfPast *past) {
    const GfLoop *loop = &future->loop;
    /* With interrupts, a program that never ticked may live in its handler. */
    if (!past->has_ticked)
        return loop->takes_interrupts || loop->ticks ? GF_GAME_RUNS : GF_GAME_ENDED;
    if (loop->ticks)
        return is_stuck_ticking(loop, past) ? GF_GAME_HANGS : GF_GAME_RUNS;
    if (gf_future_is_endless(future) && is_ending(future->machine, loop, past))
        return GF_GAME_ENDED;
    return GF_GAME_HANGS;
}

static bool matters(const Inquiry *inquiry, GfGameState state) {
    return state == GF_GAME_HANGS || (state == GF_GAME_ENDED && inquiry->tells_endings);
}

/* Whether the loop is known to be no hang, whatever came before it and whatever comes next. */
static bool is_excused(const Inquiry *inquiry, const GfFuture *future) {
    GfMachine *machine = future->machine;
    const GfLoop *loop = &future->loop;
    if (!loop->ticks && inquiry->tells_endings)
        return false;
    if (gf_loop_hash(loop) == machine->hangs.harmless_hash)
        return true;
    if (!loop->exits.is_endless)
        return false;
    if (loop->ticks)
        return gf_relation_to_main(machine->symbols, loop->address) != GF_NOT_IN_MAIN;
    return loop->takes_interrupts && is_mains_own(machine, loop);
}

static const char *describe(const GfFuture *future) {
    const GfLoop *loop = &future->loop;
    if (loop->ticks)
        return "a loop that waits for each blank and is never left";
    if (gf_future_is_endless(future))
        return loop->takes_interrupts ? "an endless loop" : "an endless loop that no interrupt breaks into";
    if (loop->only_waits)
        return loop->takes_interrupts ? "a wait that nothing ends" : "a wait that no interrupt comes to end";
    return loop->takes_interrupts ? "a busy loop" : "a busy loop that no interrupt breaks into";
}

/* Gives the verdict that would hold if the game stayed in the loop, and leaves the machine inside it. */
static bool study_past(Inquiry *inquiry, GfFuture *future, GfHangVerdict *verdict, GfError *error) {
    GfPast past;
    if (!gf_past_trace(future->machine, inquiry->frame, &future->loop, &past, error))
        return false;
    gf_machine_forget_future(future->machine);
    *verdict = (GfHangVerdict){
        .state = state_of(future, &past),
        .crash = {.fault = {.kind = GF_CRASH_HANG, .instruction = past.address}, .frame = past.frame}};
    g_strlcpy(verdict->crash.fault.detail, describe(future), sizeof verdict->crash.fault.detail);
    return true;
}

/* A short run that ends on a still screen is cheaper to play again than to play on. */
static bool is_past_cheaper(const Inquiry *inquiry, const GfFuture *future) {
    if (future->loop.is_complete)
        return true;
    if (inquiry->frame > HANG_FRAMES || !future->machine->checkpoints.forks_cheaply)
        return false;
    return future->loop.ticks || future->loop.only_waits;
}

static bool ignores_buttons(const Inquiry *inquiry, GfFuture *future) {
    if (!gf_future_ignores_buttons(future))
        return false;
    if (inquiry->is_thorough && !gf_future_ignores_keys(future))
        return false;
    /* A busy loop is most often a load, which is cheaper to wait for than to trace. */
    if (future->loop.ticks || future->loop.only_waits)
        return true;
    return gf_future_lasts_until(future, inquiry->frame + HANG_FRAMES);
}

static bool stays_for_good(const Inquiry *inquiry, GfFuture *future, GfGameState state) {
    const GfLoop *loop = &future->loop;
    int goal = inquiry->frame + HANG_FRAMES;
    /* Blinking and effects in mid-frame move a picture whose video memory stands still. */
    future->video_hash = 0;
    /* A wait may be for the count that an interrupt keeps. */
    bool may_be_load = !gf_future_is_endless(future) && (!loop->only_waits || loop->takes_interrupts);
    if (inquiry->is_thorough && may_be_load && state == GF_GAME_HANGS) {
        if (!gf_future_stays_until(future, goal))
            return false;
        goal = inquiry->frame + LONGEST_LOAD;
    }
    if (inquiry->is_thorough && !gf_future_ignores_holds(future))
        return false;
    return gf_future_lasts_until(future, goal);
}

/* The cheapest questions come first, and most healthy games answer one of them. */
static bool study_loop(Inquiry *inquiry, GfFuture *future, GfError *error) {
    if (!gf_future_glance(future) || is_excused(inquiry, future))
        return true;
    uint64_t hash = gf_loop_hash(&future->loop);
    if (!gf_future_ignores_chord(future))
        return true;

    GfHangVerdict verdict = {.state = GF_GAME_HANGS};
    bool is_past_final = future->loop.is_complete;
    if (is_past_cheaper(inquiry, future) && !study_past(inquiry, future, &verdict, error))
        return false;
    if (matters(inquiry, verdict.state)) {
        if (!ignores_buttons(inquiry, future))
            return true;
        if (!is_past_final && !study_past(inquiry, future, &verdict, error))
            return false;
    }
    if (verdict.crash.frame > inquiry->frame)
        return true;
    if (verdict.state != GF_GAME_HANGS)
        inquiry->harmless_hash = hash;
    if (matters(inquiry, verdict.state) && stays_for_good(inquiry, future, verdict.state))
        inquiry->verdict = verdict;
    return true;
}

static bool study(GfMachine *machine, void *inquiry, GfError *error) {
    GfFuture future = {.machine = machine};
    bool is_studied = study_loop(inquiry, &future, error);
    gf_loop_free(&future.loop);
    return is_studied;
}

/* Runs the machine itself, and then takes those frames out of all that it has recorded. */
static bool study_in_place(GfMachine *machine, Inquiry *inquiry, GfError *error) {
    size_t hazards = arrlenu(machine->hazards.list);
    GfLog log = gf_log_copy(&machine->log);
    gf_machine_detach(machine);
    gf_machine_keep_checkpoints(machine, GF_CHECKPOINTS_NONE);
    bool is_studied = study(machine, inquiry, error);
    machine->frame = inquiry->frame;
    machine->crashed = false;
    gf_machine_forget_future(machine);
    arrsetlen(machine->hazards.list, hazards);
    gf_log_clear(&machine->log);
    machine->log = log;
    return is_studied;
}

bool gf_hang_judge(GfMachine *machine, GfHangCheck check, bool tells_endings, GfHangVerdict *verdict,
                   GfError *error) {
    *verdict = (GfHangVerdict){.state = GF_GAME_RUNS};
    if (!gf_emulator_can(machine->emulator, GF_CAN_TRACE, NULL))
        return true;
    /* A search, which leaves crashes unexplained, tries a hang many times before it confirms it in full. */
    Inquiry inquiry = {
        .frame = machine->frame, .tells_endings = tells_endings, .is_thorough = machine->explains_crashes};
    /* A search goes on with the same core, whose tap would not repeat a hazard that it met ahead. */
    bool is_copy_needed =
        check == GF_KEEP_MACHINE || (machine->checkpoints.forks_cheaply && !inquiry.is_thorough);
    bool is_studied = is_copy_needed
                          ? gf_machine_second_run_in_place(machine, study, &inquiry, sizeof inquiry, error)
                          : study_in_place(machine, &inquiry, error);
    if (!is_studied)
        return gf_error_prefix(error, "cannot look for a hang");
    if (inquiry.harmless_hash)
        machine->hangs.harmless_hash = inquiry.harmless_hash;
    *verdict = inquiry.verdict;
    return true;
}
