#include "machine/hang/history.h"

#include "base/hash.h"
#include "machine/hang/source.h"
#include "machine/timeline/seek.h"

enum {
    TRACED_STEP = 2,    /* openMSX traces busy code slowly, so it skips frames between these steps */
    SETTLED_FRAMES = 4, /* in the loop, before any is skipped */
    MOST_SKIPPED = 120, /* at a time */
    LAST_TRACED = 6     /* frames at the end that are never skipped */
};

typedef struct {
    const GfMachine *machine;
    const GfLoop *loop;
    GfHistory *history;
    GfWaking next;  /* the one that the current wait will begin */
    int started_in; /* the frame in which the trace last did */
    bool has_woken; /* since then, so that the calls around a wait have been seen */
    bool has_seen_main;
    int main_level;
    /* Each wait's addresses: its own, and those that the calls around it return to. While the history is
       recorded, a tick's `wait` is a position here, from 1. */
    uint32_t **waits;
    uint32_t returned_to; /* by the last step, or 0 */
    struct {
        uint32_t key, value;
    } * continuations; /* from a return address that holds a jump, to its target */
} Recorder;

static void note_code(GfWaking *tick, int level, uint32_t address) {
    if (level < tick->level) {
        tick->level = level;
        tick->return_to = address;
        tick->code = (GfRange){address, address + 1};
    } else if (level == tick->level) {
        tick->code = (GfRange){GF_MIN(tick->code.start, address), GF_MAX(tick->code.end, address + 1)};
    }
}

static void note_wait(Recorder *recorder, uint32_t address) {
    const GfMainCode *code = &recorder->history->code;
    uint32_t *addresses = NULL;
    arrput(addresses, address);
    for (ptrdiff_t i = 0; i < arrlen(code->calls); i++)
        arrput(addresses, code->calls[i].return_to);
    arrput(recorder->waits, addresses);
    recorder->next.wait = recorder->has_woken ? arrlenu(recorder->waits) : 0;
    recorder->next.level = G_MAXINT;
    note_code(&recorder->next, code->level, address);
    recorder->history->wait_address = address;
}

static void take_wake(Recorder *recorder) {
    GfHistory *history = recorder->history;
    if (!recorder->loop->ticks)
        history->last_outside = history->frame;
    history->wait_address = 0;
    recorder->has_woken = true;
    if (arrlen(history->ticks) && arrlast(history->ticks).frame == history->frame)
        return;
    recorder->next.frame = history->frame;
    arrput(history->ticks, recorder->next);
    recorder->next.is_games_own = false;
}

static void follow_main(Recorder *recorder, uint32_t address) {
    int level = recorder->history->code.level;
    if (gf_range_holds(recorder->machine->desc.layout.main, address)) {
        recorder->has_seen_main = true;
        recorder->main_level = level;
        recorder->history->has_left_main = false;
    } else if (recorder->has_seen_main && level < recorder->main_level) {
        recorder->history->has_left_main = true;
    }
}

static void take_step(Recorder *recorder, const GfEvent *event) {
    GfHistory *history = recorder->history;
    const GfConsole *console = recorder->machine->rom->console;
    if (!recorder->next.is_games_own)
        recorder->next.is_games_own = gf_area_at(console, event->to);
    if (recorder->next.is_games_own && !history->first_in_game)
        history->first_in_game = history->frame;
    if (event->kind == GF_EVENT_CALL && gf_area_at(console, event->from))
        history->last_call_site = event->from - 1;
    if (event->kind == GF_EVENT_WAIT)
        note_wait(recorder, event->to);
    if (event->kind == GF_EVENT_JUMP && event->from == recorder->returned_to)
        hmput(recorder->continuations, event->from, event->to);
    recorder->returned_to = event->kind == GF_EVENT_RETURN ? event->to : 0;
    if (event->sp == recorder->loop->sp)
        history->last_in_level = history->frame;
    /* A tap reports more turns of a wait that the trace begins in than of the later ones. */
    bool is_settled = recorder->has_woken || !recorder->loop->ticks || history->frame > recorder->started_in;
    if (is_settled && history->last_outside < history->frame &&
        gf_loop_excludes(recorder->loop, gf_loop_target(event)))
        history->last_outside = history->frame;
    follow_main(recorder, event->to);
    if (!arrlen(history->ticks))
        return;
    note_code(&arrlast(history->ticks), history->code.level, event->to);
    if (event->kind == GF_EVENT_JUMP)
        note_code(&arrlast(history->ticks), history->code.level, event->from);
}

static void take_event(Recorder *recorder, const GfEvent *event) {
    GfHistory *history = recorder->history;
    GfMainEvent meaning = gf_main_code_follow(&history->code, event);
    if (meaning == GF_MAIN_STEP) {
        take_step(recorder, event);
    } else if (meaning == GF_MAIN_WAKE) {
        take_wake(recorder);
    } else if (meaning == GF_MAIN_START) {
        recorder->has_woken = false;
        recorder->started_in = history->frame;
    } else if (meaning == GF_MAIN_FRAME) {
        history->frame++;
    } else if (meaning == GF_MAIN_INTERRUPTED) {
        history->last_interrupt = history->frame;
    } else if (meaning != GF_MAIN_NOTHING) {
        history->frames_with_resume += history->last_resume < history->frame;
        history->last_resume = history->frame;
    }
}

static void take_events(void *user, const GfEvent *events, size_t count) {
    for (size_t i = 0; i < count; i++)
        take_event(user, &events[i]);
}

static bool start_tracing(GfMachine *copy, Recorder *recorder, GfError *error) {
    GfTraceRequest request = {.wants = GF_TRACE_FLOW | GF_TRACE_LOAD};
    return gf_machine_listen(copy, &request, take_events, recorder, error);
}

/* They are taken to have stayed in the loop too. */
static GfFramesEnd skip_frames(GfMachine *copy, int frames, Recorder *recorder, GfError *error) {
    gf_machine_unlisten(copy, take_events, recorder);
    recorder->history->frame += frames;
    GfFramesEnd end = gf_timeline_advance(copy, frames, (GfInput){0}, false, error);
    if (end == GF_FRAMES_RAN && !start_tracing(copy, recorder, error))
        return GF_FRAMES_FAILED;
    return end;
}

static bool has_stayed_in_loop(const GfHistory *history) {
    int entry = GF_MAX(history->last_outside, history->first_frame), last_whole = history->frame - 1;
    if (history->code.interrupts > 0 || last_whole - entry < SETTLED_FRAMES)
        return false;
    return history->last_in_level == last_whole;
}

/* How many of the next frames are slow to trace, and give the game no reason to leave the loop. */
static int frames_to_skip(const GfMachine *copy, const GfHistory *history, int last) {
    if (copy->checkpoints.forks_cheaply || !has_stayed_in_loop(history))
        return 0;
    /* The loop is known to ignore input, so only a write or a reset could be one. */
    int end = gf_journal_next_change(&copy->journal, copy->frame - 1);
    end = GF_MIN(end, last - LAST_TRACED);
    return GF_MIN(end - copy->frame, MOST_SKIPPED);
}

/* An optimiser copies the end of a main loop, with its wait, into each branch before it. The copies are one
   place: they have one line, and with no lines they still go on at one address. */
static uint64_t hash_wait(Recorder *recorder, const uint32_t *addresses) {
    GfSymbols *symbols = recorder->machine->symbols;
    uint64_t hash = 0;
    for (ptrdiff_t i = 0; i < arrlen(addresses); i++) {
        uint32_t address = addresses[i];
        bool is_return_address = i > 0;
        if (gf_hash_source_place(symbols, address - is_return_address, &hash))
            continue;
        if (is_return_address && hmgeti(recorder->continuations, address) >= 0)
            address = hmget(recorder->continuations, address);
        hash = gf_hash_more(hash, &address, sizeof address);
    }
    return hash | 1;
}

static void finish_waits(Recorder *recorder) {
    GfWaking *ticks = recorder->history->ticks;
    for (ptrdiff_t i = 0; i < arrlen(ticks); i++)
        if (ticks[i].wait)
            ticks[i].wait = hash_wait(recorder, recorder->waits[ticks[i].wait - 1]);
    for (ptrdiff_t i = 0; i < arrlen(recorder->waits); i++)
        arrfree(recorder->waits[i]);
    arrfree(recorder->waits);
    hmfree(recorder->continuations);
}

bool gf_history_record(GfMachine *copy, int after, int last, const GfLoop *loop, GfHistory *history,
                       GfError *error) {
    *history = (GfHistory){.first_frame = after + 1, .frame = after + 1};
    Recorder recorder = {.machine = copy, .loop = loop, .history = history};
    if (gf_timeline_seek(copy, after, error) != GF_FRAMES_RAN)
        return false;
    if (!start_tracing(copy, &recorder, error))
        return false;
    GfFramesEnd end = GF_FRAMES_RAN;
    while (end == GF_FRAMES_RAN && copy->frame < last) {
        end = gf_timeline_advance(copy, GF_MIN(last - copy->frame, TRACED_STEP), (GfInput){0}, false, error);
        int skipped = end == GF_FRAMES_RAN ? frames_to_skip(copy, history, last) : 0;
        if (skipped > 0)
            end = skip_frames(copy, skipped, &recorder, error);
    }
    gf_machine_unlisten(copy, take_events, &recorder);
    finish_waits(&recorder);
    return end == GF_FRAMES_RAN;
}

void gf_history_free(GfHistory *history) {
    gf_main_code_free(&history->code);
    arrfree(history->ticks);
}
