/* gf_backtrace. In a hook, the first answer comes from a second run of the whole frame. A test that asks once
   is likely to ask again, so the machine then follows the calls itself for a while. */
#include <goldframe/source.h>
#include <string.h>

#include "base/pack.h"
#include "machine/breakpoints.h"
#include "machine/slices.h"
#include "machine/source/call_stack.h"
#include "machine/state.h"
#include "machine/timeline/look_back.h"
#include "machine/whereabouts.h"

enum { UNASKED_FRAMES_FOLLOWED = 2 * GF_TRACED_FRAMES };

typedef struct {
    GfMoment moment;
    uint32_t instruction;
    char *text; /* or NULL */
} Answer;

typedef struct {
    /* For each hit in the frame of the last second run, as an stb_ds array. They hold until the test changes
       anything. */
    Answer *answers;
    size_t actions_done;
    int power_cycles;
    char *outermost; /* the last function that the latest of those listed, or NULL */

    GfBacktrace *live; /* NULL unless the calls are being followed */
    int frames_followed, frames_unasked;
    bool has_frame_hook;
} Backtraces;

static void forget_answers(Backtraces *backtraces) {
    for (ptrdiff_t i = 0; i < arrlen(backtraces->answers); i++)
        free(backtraces->answers[i].text);
    arrfree(backtraces->answers);
}

static void free_backtraces(void *user) {
    Backtraces *backtraces = user;
    forget_answers(backtraces);
    free(backtraces->outermost);
    gf_backtrace_free(backtraces->live);
    free(backtraces);
}

static void feed_live(void *user, const GfEvent *events, size_t count) {
    Backtraces *backtraces = user;
    for (size_t i = 0; i < count; i++)
        if (events[i].kind == GF_EVENT_START)
            backtraces->frames_followed = 0;
    gf_backtrace_feed(backtraces->live, events, count);
}

/* A trace can start and end only between frames. */
static bool tend_live(GfMachine *machine, void *user, GfError *error) {
    Backtraces *backtraces = user;
    backtraces->frames_followed++;
    backtraces->frames_unasked++;
    if (!backtraces->live) {
        backtraces->live = gf_backtrace_new(machine->symbols, NULL, 0);
        return gf_follow_calls(machine, feed_live, backtraces, error);
    }
    if (backtraces->frames_unasked > UNASKED_FRAMES_FOLLOWED) {
        gf_machine_unlisten(machine, feed_live, backtraces);
        g_clear_pointer(&backtraces->live, gf_backtrace_free);
        gf_remove_hook(machine, tend_live, backtraces);
        backtraces->has_frame_hook = false;
    }
    return true;
}

typedef struct {
    int frame; /* the last that has run to its end */
    GfBreakpoints breakpoints;
    GfBacktrace *backtrace;
    GByteArray *answer;
} Question;

static bool pack_answer(GfMachine *copy, const GfHit *hit, void *user, GfError *error) {
    (void)error;
    const Question *question = user;
    Answer answer = {gf_machine_now(copy), hit->instruction, gf_backtrace_at_hit(question->backtrace, hit)};
    GF_PACK(question->answer, answer);
    gf_pack_text(question->answer, answer.text);
    free(answer.text);
    return true;
}

/* The copy's process ends after this, so the backtrace is not freed. */
static bool trace_frame(GfMachine *copy, void *user, GByteArray *answer, GfError *error) {
    Question *question = user;
    question->backtrace = gf_backtrace_new(copy->symbols, NULL, 0);
    question->answer = answer;
    if (!gf_seek_following_calls(copy, question->frame, question->backtrace, error))
        return false;
    if (!gf_machine_set_breakpoints(copy, &question->breakpoints, pack_answer, question, error))
        return false;
    return gf_play_to_next_frame(copy, error);
}

static bool run_again(GfMachine *machine, Backtraces *backtraces, GfError *error) {
    Question question = {machine->frame, gf_machine_all_breakpoints(machine), NULL, NULL};
    g_autoptr(GBytes) answers =
        gf_machine_look_back(machine, machine->frame - GF_TRACED_FRAMES + 1, trace_frame, &question, error);
    gf_breakpoints_clear(&question.breakpoints);
    if (!answers)
        return false;
    forget_answers(backtraces);
    for (GfUnpacker in = gf_unpacker(answers); in.left;) {
        Answer answer;
        GF_UNPACK(&in, answer);
        answer.text = gf_unpack_text(&in);
        arrput(backtraces->answers, answer);
    }
    backtraces->actions_done = machine->journal.actions_done;
    backtraces->power_cycles = machine->power_cycles;
    return true;
}

static const Answer *find_answer(const GfMachine *machine, const Backtraces *backtraces, const GfHit *hit) {
    if (backtraces->actions_done != machine->journal.actions_done ||
        backtraces->power_cycles != machine->power_cycles)
        return NULL;
    for (const Answer *answer = backtraces->answers;
         answer < backtraces->answers + arrlen(backtraces->answers); answer++)
        if (answer->instruction == hit->instruction &&
            gf_moment_compare(answer->moment, gf_machine_now(machine)) == 0)
            return answer;
    return NULL;
}

/* Its name alone, to free. */
static char *outermost_function(const char *text) {
    const char *last = g_strrstr(text, " < ");
    const char *name = last ? last + strlen(" < ") : text;
    return g_strndup(name, strcspn(name, " "));
}

/* A young trace may lack outer calls. It has them all if it ends where a second run's did. */
static char *live_text(const Backtraces *backtraces, const GfHit *hit) {
    char *text = backtraces->live ? gf_backtrace_at_hit(backtraces->live, hit) : NULL;
    if (!text || backtraces->frames_followed >= GF_TRACED_FRAMES)
        return text;
    GF_AUTO char *outermost = outermost_function(text);
    if (g_strcmp0(outermost, backtraces->outermost) == 0)
        return text;
    free(text);
    return NULL;
}

/* The machine owns the backtraces as a user with no breakpoints, so this is never called. */
static bool take_no_hit(GfMachine *machine, const GfHit *hit, void *user, GfError *error) {
    (void)machine, (void)hit, (void)user, (void)error;
    return true;
}

static Backtraces *backtraces_of(GfMachine *machine, GfError *error) {
    void **users = gf_machine_break_users(machine, take_no_hit);
    Backtraces *backtraces = users ? users[0] : NULL;
    arrfree(users);
    if (backtraces)
        return backtraces;
    backtraces = gf_alloc(1, sizeof *backtraces);
    if (!gf_machine_set_breakpoints(machine, &(GfBreakpoints){0}, take_no_hit, backtraces, error)) {
        free(backtraces);
        return NULL;
    }
    gf_machine_own_break_user(machine, take_no_hit, backtraces, free_backtraces);
    return backtraces;
}

static char *backtrace_in_hook(GfMachine *machine, const GfHit *hit, GfError *error) {
    Backtraces *backtraces = backtraces_of(machine, error);
    if (!backtraces)
        return NULL;
    backtraces->frames_unasked = 0;
    if (!backtraces->has_frame_hook)
        gf_each_frame(machine, tend_live, backtraces);
    backtraces->has_frame_hook = true;
    char *text = live_text(backtraces, hit);
    if (text)
        return text;
    if (!find_answer(machine, backtraces, hit) && !run_again(machine, backtraces, error))
        return NULL;
    const Answer *answer = find_answer(machine, backtraces, hit);
    if (!answer || !answer->text)
        return gf_strdup("");
    free(backtraces->outermost);
    backtraces->outermost = outermost_function(answer->text);
    return gf_strdup(answer->text);
}

char *gf_backtrace(GfMachine *machine, GfError *error) {
    if (!gf_machine_can(machine, GF_CAN_STOP, error))
        return NULL;
    if (machine->breakpoints.hit)
        return backtrace_in_hook(machine, machine->breakpoints.hit, error);
    return gf_machine_backtrace_now(machine, error);
}
