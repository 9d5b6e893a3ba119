#include "machine/hang/past.h"

#include "machine/hang/history.h"
#include "machine/hang/source.h"

enum {
    FEWEST_TICKS = 4, /* start-up code may wait for a blank or two, and never tick again */
    TICKS_STUDIED = 16,
    FEWEST_TURNS = 3, /* among those; a return to the caller that starts the next scene is only one */
    FIRST_SPAN = 64,  /* frames that are traced at first */
    SPAN_GROWTH = 4,
    FRAMES_AFTER = 7 /* enough to see where the loop waits, or that the game had not yet reached it */
};

/* Positions in a history's ticks: the earlier ones from `first` up to `end`, and from there the loop's own.
 */
typedef struct {
    ptrdiff_t first, end;
    bool is_cut_off; /* by the start of the history */
} Earlier;

static bool is_stuck_in_handler(const GfHistory *history) {
    return history->code.interrupts > 0 && history->frame - history->last_interrupt >= FRAMES_AFTER;
}

static bool is_loops_own(const GfHistory *history, const GfLoop *loop, const GfWaking *tick) {
    if (!loop->ticks)
        return false;
    for (ptrdiff_t i = arrlen(history->ticks) - 1; i >= 0; i--) {
        if (history->ticks[i].frame <= history->frame - FRAMES_AFTER)
            break;
        if (history->ticks[i].wait == tick->wait)
            return true;
    }
    return tick->wait == 0;
}

static Earlier find_earlier_ticks(const GfHistory *history, const GfLoop *loop) {
    const GfWaking *ticks = history->ticks;
    ptrdiff_t end = arrlen(ticks);
    while (end > 0 && is_loops_own(history, loop, &ticks[end - 1]))
        end--;
    ptrdiff_t first = end;
    for (; first > 0 && end - first < TICKS_STUDIED; first--)
        if (ticks[first - 1].wait && is_loops_own(history, loop, &ticks[first - 1]))
            return (Earlier){first, end, false};
    return (Earlier){first, end, end - first < TICKS_STUDIED};
}

/* If a tick is a turn of a loop that several of the earlier ones were, this gives that loop's code. The last
   tick left the loop, so its code is not counted. */
static bool find_earlier_loop(const GfWaking *ticks, Earlier earlier, const GfWaking *turn, GfRange *code) {
    int turns = 0;
    *code = (GfRange){turn->return_to, turn->return_to + 1};
    for (ptrdiff_t i = earlier.first; i < earlier.end - 1; i++) {
        if (ticks[i].return_to != turn->return_to)
            continue;
        turns++;
        *code = (GfRange){GF_MIN(code->start, ticks[i].code.start), GF_MAX(code->end, ticks[i].code.end)};
    }
    return turns >= FEWEST_TURNS;
}

static void study_calls(GfMachine *machine, const GfHistory *history, const GfLoop *loop, Earlier earlier,
                        GfPast *past) {
    const GfWaking *ticks = history->ticks;
    /* The last tick may not have got as far out as the loop's own function. */
    int loop_level = history->code.level;
    for (ptrdiff_t i = earlier.end; i < arrlen(ticks); i++)
        loop_level = GF_MIN(loop_level, ticks[i].level);

    /* A main loop, too, may lead back to a fade or a scene that it has called. */
    uint32_t last_return = ticks[earlier.end - 1].return_to;
    if (loop->only_calls_wait && !gf_loop_runs(loop, last_return))
        past->leads_back = gf_exits_reach_call(&loop->exits, machine, last_return);

    int lowest_since = loop_level;
    for (ptrdiff_t i = earlier.end - 1; i >= earlier.first; i--) {
        GfRange code = {0};
        /* A loop whose turns are slow has not waited in all of its places in the last few frames. */
        bool is_same_loop = loop->ticks && gf_loop_runs(loop, ticks[i].return_to);
        bool is_turn = !is_same_loop && find_earlier_loop(ticks, earlier, &ticks[i], &code);
        if (is_turn)
            past->leads_back |= gf_exits_reach(&loop->exits, machine, ticks[i].return_to);
        lowest_since = GF_MIN(lowest_since, ticks[i].level);
        uint32_t return_to = gf_main_code_call_from(&history->code, ticks[i].level);
        if (!is_turn || ticks[i].level > lowest_since || ticks[i].level >= loop_level || !return_to)
            continue;
        past->is_called = true;
        /* A compiler moves a loop's rare calls to the end of its function. */
        if (!past->breaks_into_tick)
            past->breaks_into_tick = gf_range_holds(code, return_to) ||
                                     gf_is_in_source_of_loop(machine->symbols, code, return_to - 1);
    }
}

static uint32_t choose_address(const GfMachine *machine, const GfHistory *history, const GfLoop *loop) {
    uint32_t address = loop->address;
    /* A trace that begins during a halt may give the instruction after it. */
    if (loop->only_waits && history->wait_address)
        address = history->wait_address;
    bool is_in_game =
        gf_area_at(machine->rom->console, address) || gf_symbols_function_at(machine->symbols, address);
    return is_in_game || !history->last_call_site ? address : history->last_call_site;
}

/* In a game that lives in its interrupt, the handler is the tick. */
static GfPast study_stuck_handler(const GfHistory *history, const GfLoop *loop) {
    bool has_ticked = history->frames_with_resume >= FEWEST_TICKS;
    return (GfPast){.frame = history->last_interrupt,
                    .address = loop->address,
                    .has_ticked = has_ticked,
                    .took_interrupts = has_ticked,
                    .is_in_handler = true};
}

/* Gives whether the history reaches far enough back. */
static bool study(GfMachine *machine, const GfHistory *history, const GfLoop *loop, GfPast *past) {
    if (is_stuck_in_handler(history)) {
        *past = study_stuck_handler(history, loop);
        return past->has_ticked;
    }
    const GfWaking *ticks = history->ticks;
    Earlier earlier = find_earlier_ticks(history, loop);
    int games_own = 0, busier = 0;
    for (ptrdiff_t i = earlier.first; i < earlier.end; i++)
        games_own += ticks[i].is_games_own;
    for (ptrdiff_t i = earlier.end; i < arrlen(ticks); i++)
        busier += ticks[i].frame <= history->last_outside;
    *past = (GfPast){.frame = GF_MAX(history->last_outside, history->first_frame),
                     .address = choose_address(machine, history, loop),
                     .has_ticked = games_own >= FEWEST_TICKS,
                     .has_left_main = history->has_left_main,
                     .did_more = busier >= TICKS_STUDIED};
    if (past->has_ticked) {
        past->frame = GF_MAX(past->frame, ticks[earlier.end - 1].frame);
        past->took_interrupts = history->last_resume >= ticks[earlier.first].frame;
        study_calls(machine, history, loop, earlier, past);
    }
    if (!earlier.is_cut_off || (past->did_more && loop->is_complete))
        return true;
    /* The firmware's start-up has no ticks to add, and is slow to trace. */
    return past->has_ticked && history->first_in_game > history->first_frame;
}

bool gf_past_trace(GfMachine *copy, int frame, const GfLoop *loop, GfPast *past, GfError *error) {
    /* Going back costs a replay from the last checkpoint, which in a short run is power-on. */
    int span = loop->is_complete || !loop->ticks ? FIRST_SPAN : frame;
    for (;; span *= SPAN_GROWTH) {
        int after = GF_MAX(frame - span, 0);
        GfHistory history;
        bool is_recorded = gf_history_record(copy, after, frame + FRAMES_AFTER, loop, &history, error);
        bool is_enough = is_recorded && study(copy, &history, loop, past);
        gf_history_free(&history);
        if (!is_recorded || is_enough || after == 0)
            return is_recorded;
    }
}
