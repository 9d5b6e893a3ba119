/* A copy of the machine plays the last stretch again, with the variables watched, then a longer
   stretch before that, and so on. That finds the frame, which it then plays once more for the details. */
#include "machine/source/last_write.h"

#include <stdio.h>
#include <string.h>

#include "base/pack.h"
#include "base/text.h"
#include "machine/breakpoints.h"
#include "machine/slices.h"
#include "machine/source/call_stack.h"
#include "machine/source/stores.h"
#include "machine/timeline/look_back.h"
#include "machine/timeline/seek.h"

enum {
    /* One hit marks a frame. After so many, it is cheaper to stop watching until the next. */
    MOST_HITS_IN_A_FRAME = 8,
    /* A watched frame costs a round trip, so those before a stretch run unwatched. */
    FIRST_STRETCH = 512,
    STRETCH_GROWTH = 3,
    /* Two minutes, so that a long test does not take as long again to fail. */
    MOST_FRAMES_UNASKED = 7200,
    MOST_BACKTRACES_UNASKED = 2,
    NO_FRAME = -1
};

/* Where the machine that asks stands. In a hook, later stores of its frame have yet to happen. */
typedef struct {
    bool is_in_hook;
    GfMoment moment;
    GfHit hit;
} Present;

typedef struct {
    GfNamedVariable named;
    const Present *present;
    GfLastWrite *last;
    /* So many of the journal's actions had been done once the test itself last wrote the variable; or 0. */
    size_t actions_at_test_write;
    bool is_settled;
    int frame_before_store; /* the last that had ended at the latest store so far, or NO_FRAME */
    int hits_in_frame;
    bool is_watching;
    GfBacktrace *backtrace;
} Quest;

typedef struct {
    Quest *quests; /* an stb_ds array */
    Present present;
    int after_frame;
} Search;

static bool is_in_future(const Present *present, GfMoment moment, const GfHit *hit) {
    if (!present->is_in_hook)
        return false;
    int order = gf_moment_compare(moment, present->moment);
    /* A store may carry the cycle at which its instruction began, or at which the next does. */
    bool is_own = present->hit.kind == GF_HIT_CODE && hit->instruction == present->hit.instruction;
    return order > 0 || (order == 0 && is_own);
}

/* The last number of the variable that a store wrote. False if there is none, or the store does not count. */
static bool number_stored(GfMachine *copy, const Quest *quest, const GfHit *hit, GfWriteInfo *write) {
    if (is_in_future(quest->present, gf_machine_now(copy), hit))
        return false;
    if (copy->journal.actions_done < quest->actions_at_test_write)
        return false;
    GfWriteInfo *numbers = gf_machine_stored_numbers(copy, quest->named.variable, quest->named.name, hit);
    bool has_any = arrlen(numbers) > 0;
    if (has_any)
        *write = arrlast(numbers);
    arrfree(numbers);
    return has_any;
}

static bool watch(GfMachine *copy, Quest *quest, GfBreakHook hook, GfError *error) {
    GfRange range = gf_variable_range(quest->named.variable);
    if (gf_machine_set_breakpoints(copy, &(GfBreakpoints){.stores = &range, .store_count = 1}, hook, quest,
                                   error))
        return true;
    return gf_error_prefix(error, "%s", quest->named.name);
}

static bool note_frame(GfMachine *copy, const GfHit *hit, void *user, GfError *error) {
    (void)error;
    Quest *quest = user;
    bool is_marked = quest->frame_before_store == copy->frame;
    if (!is_marked && number_stored(copy, quest, hit, &(GfWriteInfo){0})) {
        quest->frame_before_store = copy->frame;
        quest->hits_in_frame = 0;
    }
    quest->hits_in_frame++;
    if (is_marked && quest->hits_in_frame > MOST_HITS_IN_A_FRAME) {
        gf_machine_clear_breakpoints(copy, note_frame, quest);
        quest->is_watching = false;
    }
    return true;
}

static bool watch_unsettled(GfMachine *copy, Search *search, GfError *error) {
    for (Quest *quest = search->quests; quest < search->quests + arrlen(search->quests); quest++) {
        if (quest->is_settled || quest->is_watching)
            continue;
        if (!watch(copy, quest, note_frame, error))
            return false;
        quest->is_watching = true;
    }
    return true;
}

/* Plays to the end of a frame, and on through the test's calls that follow it. */
static bool find_frames(GfMachine *copy, Search *search, int end, GfError *error) {
    for (GfFramesEnd last = GF_FRAMES_RAN; copy->frame < end && last == GF_FRAMES_RAN;) {
        if (!watch_unsettled(copy, search, error))
            return false;
        gf_timeline_expect_frames_until(copy, end);
        last = gf_timeline_step(copy, end, (GfInput){0}, false, error);
        if (last == GF_FRAMES_FAILED)
            return false;
    }
    if (!watch_unsettled(copy, search, error) || !gf_timeline_repeat_actions(copy, error))
        return false;
    for (Quest *quest = search->quests; quest < search->quests + arrlen(search->quests); quest++) {
        gf_machine_clear_breakpoints(copy, note_frame, quest);
        quest->is_watching = false;
    }
    return true;
}

static bool note_details(GfMachine *copy, const GfHit *hit, void *user, GfError *error) {
    (void)error;
    const Quest *quest = user;
    GfLastWrite *last = quest->last;
    if (!number_stored(copy, quest, hit, &last->write))
        return true;
    last->is_found = true;
    gf_machine_name_writer(copy, hit, &last->write);
    GF_AUTO char *calls = gf_backtrace_at_hit(quest->backtrace, hit);
    g_strlcpy(last->backtrace, calls ? calls : "", sizeof last->backtrace);
    return true;
}

static bool find_details(GfMachine *copy, Quest *quest, GfError *error) {
    quest->backtrace = gf_backtrace_new(copy->symbols, NULL, 0);
    bool succeeded = gf_seek_following_calls(copy, quest->frame_before_store, quest->backtrace, error);
    if (succeeded)
        succeeded = watch(copy, quest, note_details, error);
    if (succeeded)
        succeeded = gf_play_to_next_frame(copy, error);
    gf_machine_clear_breakpoints(copy, note_details, quest);
    gf_machine_unlisten(copy, gf_backtrace_feed, quest->backtrace);
    gf_backtrace_free(quest->backtrace);
    return succeeded;
}

/* The copy stands at the stretch's start. `is_over` gets whether all the variables are settled. */
static bool search_stretch(GfMachine *copy, Search *search, int end, bool *is_over, GfError *error) {
    size_t actions_at_start = copy->journal.actions_done;
    if (!find_frames(copy, search, end, error))
        return false;
    *is_over = true;
    for (Quest *quest = search->quests; quest < search->quests + arrlen(search->quests); quest++) {
        if (quest->is_settled)
            continue;
        bool is_found = quest->frame_before_store != NO_FRAME;
        if (is_found && !find_details(copy, quest, error))
            return false;
        quest->is_settled = is_found || actions_at_start < quest->actions_at_test_write;
        *is_over &= quest->is_settled;
    }
    return true;
}

/* The answers' texts point into the types, which the parent read before it forked. */
static bool search_backwards(GfMachine *copy, void *user, GByteArray *answer, GfError *error) {
    Search *search = user;
    for (int end = copy->journal.last_frame;;) {
        int64_t length = FIRST_STRETCH + (int64_t)(STRETCH_GROWTH - 1) * (copy->journal.last_frame - end);
        int first = (int)GF_MAX(end - length, GF_MIN(search->after_frame, end));
        int unwatched = GF_MAX(first - copy->frame, 0);
        if (gf_timeline_advance(copy, unwatched, (GfInput){0}, false, error) == GF_FRAMES_FAILED)
            return false;
        int start = copy->frame;
        bool is_over;
        if (!search_stretch(copy, search, end, &is_over, error))
            return false;
        if (is_over || start <= search->after_frame)
            break;
        end = start;
        if (!gf_timeline_rewind_before(copy, end, error))
            return false;
    }
    for (ptrdiff_t i = 0; i < arrlen(search->quests); i++)
        GF_PACK(answer, *search->quests[i].last);
    return true;
}

/* No breakpoint sees the test's own writes. Takes the latest for the answer, until a later store is found. */
static void find_test_write(GfMachine *machine, Quest *quest) {
    const GfJournal *journal = &machine->journal;
    GfRange range = gf_variable_range(quest->named.variable);
    for (size_t done = journal->actions_done; done > 0; done--) {
        const GfAction *action = &journal->actions[done - 1];
        GfRange written = {action->address, action->address + action->size};
        if (action->kind != GF_ACTION_WRITE || !gf_ranges_overlap(range, written))
            continue;
        /* The journal does not keep the old bytes. With these, each bit field that it set has changed. */
        GfHit hit = {.kind = GF_HIT_STORE, .address = action->address, .size = action->size};
        for (int i = 0; i < action->size; i++)
            hit.old[i] = (uint8_t)(~action->bytes[i] ^ action->kept_bits);
        GfWriteInfo *numbers =
            gf_machine_stored_numbers(machine, quest->named.variable, quest->named.name, &hit);
        if (!numbers)
            continue;
        *quest->last = (GfLastWrite){.is_found = true, .write = arrlast(numbers)};
        arrfree(numbers);
        quest->last->write.frame = action->frame + (action->phase == GF_IN_FRAME);
        g_strlcpy(quest->last->write.where, "the test", sizeof quest->last->write.where);
        quest->last->write.old = (GfValue){GF_VALUE_UNKNOWN, .text = "the test made this write"};
        quest->actions_at_test_write = done;
        return;
    }
}

bool gf_machine_last_writes(GfMachine *machine, const GfNamedVariable *variables, size_t count,
                            int after_frame, GfLastWrite *lasts, GfError *error) {
    if (!gf_machine_can(machine, GF_CAN_BREAK, error))
        return false;
    Search search = {.after_frame = after_frame};
    if (machine->breakpoints.hit)
        search.present = (Present){true, gf_machine_now(machine), *machine->breakpoints.hit};
    for (size_t i = 0; i < count; i++) {
        lasts[i] = (GfLastWrite){0};
        Quest quest = {variables[i], &search.present, &lasts[i], .frame_before_store = NO_FRAME};
        find_test_write(machine, &quest);
        arrput(search.quests, quest);
    }
    /* Or each copy would read the lines anew. */
    gf_symbols_functions(machine->symbols, &(size_t){0});
    g_autoptr(GBytes) answer =
        gf_machine_look_back(machine, machine->frame, search_backwards, &search, error);
    arrfree(search.quests);
    if (!answer)
        return false;
    GfUnpacker in = gf_unpacker(answer);
    gf_unpack(&in, lasts, count * sizeof *lasts);
    return true;
}

bool gf_last_write(GfMachine *machine, const char *place, uint32_t size, GfLastWrite *last, GfError *error) {
    GfNamedVariable named = {.name = place};
    if (!gf_machine_find_watched(machine, place, size, &named.variable, error))
        return false;
    return gf_machine_last_writes(machine, &named, 1, 0, last, error);
}

bool gf_machine_explains_crashes(const GfMachine *machine) {
    return machine->explains_crashes;
}

static void append_writer(GfError *error, const char *name, const GfLastWrite *last, int after_frame,
                          bool shows_backtrace) {
    const GfWriteInfo *write = &last->write;
    if (after_frame > 0 && (!last->is_found || write->frame < after_frame))
        gf_error_append(error, "\n  %s was not written after frame %d", name, after_frame);
    else if (!last->is_found)
        gf_error_append(error, "\n  %s was never written", name);
    else
        gf_error_append(error, "\n  %s was last written in frame %d by %s", write->place, write->frame,
                        write->where);
    if (shows_backtrace && strstr(last->backtrace, " < "))
        gf_error_append(error, "\n    backtrace: %s", last->backtrace);
}

void gf_machine_append_writers(GfMachine *machine, const GfNamedVariable *variables, size_t count,
                               GfError *error) {
    if (count == 0)
        return;
    int after_frame = GF_MAX(machine->frame - MOST_FRAMES_UNASKED, 0);
    GF_AUTO GfLastWrite *lasts = gf_alloc(count, sizeof *lasts);
    if (!gf_machine_last_writes(machine, variables, count, after_frame, lasts, &(GfError){0}))
        return;
    for (size_t i = 0; i < count; i++)
        append_writer(error, variables[i].name, &lasts[i], after_frame, count <= MOST_BACKTRACES_UNASKED);
}
