#include "player/tick_script.h"

#include <goldframe/profile.h>

#include "base/image.h"
#include "base/memory.h"
#include "base/pack.h"
#include "base/quote.h"
#include "base/text.h"
#include "machine/replay.h"
#include "machine/ticks.h"
#include "player/tick_start.h"
#include "starter/new_test.h"

typedef struct {
    const GfMark *marks;
    bool is_replay;

    GfMachine *copy;
    int last_frame;
    GfReplay replay;
    int start_frame;  /* the last before the ticks count */
    GfTick *ticks;    /* from there; the last is the one that was under way as the play ended */
    int end_of_ticks; /* the last frame of that one */

    GString *text;
    int started;     /* ticks that the statements so far have */
    bool is_between; /* they have stopped at the end of a tick */
} Script;

static bool power_on(GfMachine *copy, GfError *error) {
    gf_machine_detach(copy);
    gf_machine_hold(copy, (GfInput){0});
    return gf_machine_seek(copy, 0, error);
}

static bool list_ticks(Script *script, GfError *error) {
    GfMachine *copy = script->copy;
    if (!power_on(copy, error))
        return false;
    if (!gf_find_tick_start(copy, script->marks ? script->marks[0].frame : script->last_frame,
                            &script->replay.start, &script->start_frame, error))
        return false;
    if (!power_on(copy, error) || !gf_machine_seek(copy, script->start_frame, error))
        return false;
    if (!gf_machine_count_ticks(copy, error) || !gf_machine_seek(copy, script->last_frame, error))
        return false;
    const GfTick *ticks = gf_machine_ticks(copy);
    for (ptrdiff_t i = 0; i < arrlen(ticks); i++)
        arrput(script->ticks, ticks[i]);
    if (!script->ticks)
        return gf_error(error, "no tick was seen");
    script->replay.ticks = gf_spans_in_ticks(gf_machine_input_spans(copy), script->ticks);
    /* What comes after the play is no reason to doubt it. */
    gf_tick(copy, 0, &(GfError){0});
    script->end_of_ticks = gf_frame(copy);
    return true;
}

static bool is_as_played(GfMachine *copy, const GfMark *mark, GfError *error) {
    GF_AUTO GfImage *screen = gf_view(copy, "screen", error);
    if (!screen)
        return false;
    bool is_same = gf_frame(copy) == mark->frame && gf_image_equal(screen, mark->picture);
    return is_same ? true
                   : gf_error(error, "in ticks, the same input leads to another picture in frame %s",
                              GF_GROUPED(mark->frame));
}

/* Each of these runs the copy, and writes the statement that does the same. */

static bool finish_tick(Script *script, GfError *error) {
    if (script->is_between)
        return true;
    g_string_append(script->text, "  m:tick(0)\n");
    script->is_between = true;
    return gf_tick(script->copy, 0, error);
}

static bool play_ticks_to(Script *script, int goal, GfError *error) {
    if (script->started > 0 && !finish_tick(script, error))
        return false;
    const GfSpan *flat = script->replay.ticks;
    gf_new_test_put_ticks(script->text, gf_machine_console(script->copy), flat, script->started, goal);
    for (int last; script->started < goal; script->started = last) {
        gf_machine_hold(script->copy, gf_spans_at(flat, script->started + 1, &last));
        last = GF_MIN(last, goal);
        script->is_between = true;
        if (!gf_tick(script->copy, last - script->started, error))
            return false;
    }
    return true;
}

/* Runs frames of the tick that is under way, or of the next. */
static bool play_into_tick(Script *script, int tick, int frame, GfError *error) {
    int frames = frame - gf_frame(script->copy), unused;
    if (frames <= 0)
        return true;
    GfInput held = gf_spans_at(script->replay.ticks, script->started, &unused);
    GfInput input = gf_spans_at(script->replay.ticks, tick, &unused);
    GfSpan *change = NULL;
    gf_spans_extend(&change, (GfSpan){held, 1, 1});
    gf_spans_extend(&change, (GfSpan){input, 2, frames + 1});
    gf_new_test_put_input(script->text, gf_machine_console(script->copy), change, 1, frames + 1);
    arrfree(change);
    script->started = tick;
    script->is_between = false;
    gf_machine_hold(script->copy, input);
    return gf_run(script->copy, frames, error);
}

static bool play_to_frame(Script *script, int frame, GfError *error) {
    int tick = script->started, count = (int)arrlen(script->ticks);
    while (tick < count && script->ticks[tick].frame <= frame)
        tick++;
    bool ends_tick = frame == (tick < count ? script->ticks[tick].frame - 1 : script->end_of_ticks);
    if (tick > script->started) {
        if (!play_ticks_to(script, ends_tick ? tick : tick - 1, error))
            return false;
        if (!finish_tick(script, error))
            return false;
    }
    return play_into_tick(script, tick, frame, error);
}

static bool try_statements(Script *script, GfError *error) {
    const GfMark *mark = script->marks, *end = mark + arrlen(script->marks);
    if (script->replay.start) {
        GF_AUTO char *name = gf_lua_quote(script->replay.start);
        g_string_append_printf(script->text, "  m:run_until_call(%s)\n", name);
        if (!gf_machine_begin_replay(script->copy, &script->replay, error))
            return false;
    }
    for (; mark < end; mark++) {
        if (!play_to_frame(script, mark->frame, error) || !is_as_played(script->copy, mark, error))
            return false;
        g_string_append_printf(script->text, "  m:golden(\"" GF_MARK_NAME "\")\n", mark->frame);
    }
    return true;
}

static bool try_replay(Script *script, const GfMark *last, GfError *error) {
    if (!script->replay.ticks)
        g_clear_pointer(&script->replay.start, free);
    if (!gf_machine_schedule(script->copy, &script->replay, script->last_frame, error))
        return false;
    for (ptrdiff_t i = 0; i <= arrlen(script->marks); i++) {
        const GfMark *mark = i < arrlen(script->marks) ? &script->marks[i] : last;
        if (!gf_machine_seek(script->copy, mark->frame, error) || !is_as_played(script->copy, mark, error))
            return false;
    }
    GF_AUTO char *text = gf_replay_format(gf_machine_console(script->copy), &script->replay);
    g_string_append(script->text, text);
    return true;
}

/* A press that lies wholly inside a tick is in none, though the game may have seen it. */
static bool has_every_button(const Script *script, GfError *error) {
    GfInput missing = {0};
    const GfSpan *frames = gf_machine_input_spans(script->copy), *ticks = script->replay.ticks;
    for (ptrdiff_t i = 0; i < arrlen(frames); i++)
        missing = gf_input_with(missing, frames[i].input);
    for (ptrdiff_t i = 0; i < arrlen(ticks); i++)
        missing = gf_input_without(missing, ticks[i].input);
    GF_AUTO char *names = gf_input_format(gf_machine_console(script->copy), missing);
    return *names ? gf_error(error, "no tick started while %s was down", names) : true;
}

static bool try_script(Script *script, GfError *error) {
    GfMachine *copy = script->copy;
    GF_AUTO GfImage *screen = gf_view(copy, "screen", error);
    if (!screen || !list_ticks(script, error) || !has_every_button(script, error))
        return false;
    if (!power_on(copy, error))
        return false;
    gf_machine_forget_future(copy);
    if (script->is_replay)
        return try_replay(script, &(GfMark){script->last_frame, screen}, error);
    return try_statements(script, error);
}

static bool write_script(GfMachine *copy, void *user, GByteArray *answer, GfError *error) {
    Script *script = user;
    script->copy = copy;
    script->last_frame = gf_frame(copy);
    script->text = g_string_new("");
    bool holds = try_script(script, error);
    gf_pack(answer, script->text->str, script->text->len + 1);
    g_string_free(script->text, true);
    gf_replay_clear(&script->replay);
    arrfree(script->ticks);
    return holds;
}

static char *find_script(GfMachine *machine, Script script, GfError *why_not) {
    if (gf_machine_crash(machine)) {
        gf_error(why_not, "a crash is met again most surely by the very frames");
        return NULL;
    }
    g_autoptr(GBytes) text = gf_machine_second_run(machine, write_script, &script, why_not);
    return text ? gf_strdup(g_bytes_get_data(text, NULL)) : NULL;
}

char *gf_tick_statements(GfMachine *machine, const GfMark *marks, GfError *why_not) {
    return find_script(machine, (Script){.marks = marks}, why_not);
}

char *gf_tick_replay(GfMachine *machine, const GfMark *marks, GfError *why_not) {
    return find_script(machine, (Script){.marks = marks, .is_replay = true}, why_not);
}
