#include "search/compare_ticks.h"

#include <goldframe/profile.h>

#include "base/image.h"
#include "base/memory.h"
#include "base/text.h"
#include "machine/replay.h"
#include "machine/ticks.h"

/* How a run of the old build ends. */
typedef struct {
    bool has_crashed;
    uint64_t picture;
} Ending;

/* A replay in frames, as the old build played it. */
typedef struct {
    GfSpan *ticks;
    GfSpan *lead; /* its frames before the first tick */
    GfSpan lost;  /* the first later press that no tick shows; zeroed if there is none */
    Ending ending;
} Conversion;

static void append_spans(GfSpan **list, GfSpan **moved) {
    for (ptrdiff_t i = 0; i < arrlen(*moved); i++)
        arrput(*list, (*moved)[i]);
    arrfree(*moved);
}

/* A crash is for the comparison to meet, and so is no error here. */
static bool play_to_end(GfMachine *old, const GfReplay *replay, int ticks, Ending *ending, GfError *error) {
    *ending = (Ending){0};
    if (!gf_machine_begin_replay(old, replay, error))
        return false;
    gf_machine_explain_crashes(old, false);
    if (!gf_machine_play_ticks(old, replay->ticks, ticks, error)) {
        ending->has_crashed = error->kind == GF_ERROR_CRASH;
        return ending->has_crashed;
    }
    const GfImage *screen = gf_machine_screen(old, error);
    if (screen)
        ending->picture = gf_image_hash(screen);
    return screen;
}

static GfInput held_in(const GfSpan *flat, int frame) {
    return gf_spans_at(flat, frame, &(int){0});
}

/* Ticks show a press if the next one has the button down, and the last had it up, with no other press of it
   between them. */
static GfSpan find_lost_press(const GfSpan *flat, const GfTick *ticks) {
    ptrdiff_t next = 0;  /* the first tick to start in the span, or after it */
    GfInput shown = {0}; /* the presses that it shows, less those that have been met */
    for (const GfSpan *span = flat; span < flat + arrlen(flat); span++) {
        for (; next < arrlen(ticks) && ticks[next].frame < span->first; next++) {
            GfInput held = next + 1 < arrlen(ticks) ? held_in(flat, ticks[next + 1].frame) : (GfInput){0};
            shown = gf_input_without(held, held_in(flat, ticks[next].frame));
        }
        if (next == 0)
            continue;
        GfInput pressed = gf_input_without(span->input, held_in(flat, span->first - 1));
        GfInput lost = gf_input_without(pressed, shown);
        if (!gf_input_equal(lost, (GfInput){0}))
            return (GfSpan){lost, span->first, span->last};
        shown = gf_input_without(shown, pressed);
    }
    return (GfSpan){0};
}

static void convert(const GfSpan *flat, const GfTick *ticks, Conversion *conversion) {
    conversion->ticks = gf_spans_in_ticks(flat, ticks);
    conversion->lost = find_lost_press(flat, ticks);
    int lead_end = arrlen(ticks) ? ticks->frame - 1 : GF_LAST_FRAME;
    for (const GfSpan *span = flat; span < flat + arrlen(flat); span++)
        gf_spans_extend(&conversion->lead, (GfSpan){span->input, span->first, GF_MIN(span->last, lead_end)});
}

static bool play_in_frames(const GfTickInputDesc *input, const GfReplay *replay, Conversion *conversion,
                           GfError *error) {
    GfMachine *old = gf_open(input->old, error);
    if (!old)
        return false;
    bool played = play_to_end(old, replay, input->ticks, &conversion->ending, error);
    if (played)
        convert(gf_machine_input_spans(old), gf_machine_ticks(old), conversion);
    gf_close(old);
    return played;
}

static bool ends_as(const GfTickInputDesc *input, const GfReplay *replay, Ending wanted) {
    GfMachine *old = gf_open(input->old, &(GfError){0});
    if (!old)
        return false;
    Ending ending;
    bool played = play_to_end(old, replay, input->ticks, &ending, &(GfError){0});
    gf_close(old);
    return played && ending.has_crashed == wanted.has_crashed && ending.picture == wanted.picture;
}

/* Input that no tick has may be what starts the game, and two builds that stay on their title never differ.
   Frames before the first tick are kept only if they matter, since a quicker boot would get them in play. */
static bool count_frames_in_ticks(const GfConsole *console, const GfTickInputDesc *input, GfReplay *replay,
                                  GfError *error) {
    Conversion conversion = {0};
    if (!play_in_frames(input, replay, &conversion, error))
        return false;
    arrfree(replay->frames);
    replay->ticks = conversion.ticks;
    if (conversion.lead && !ends_as(input, replay, conversion.ending))
        replay->frames = g_steal_pointer(&conversion.lead);
    arrfree(conversion.lead);
    if (!conversion.lost.first || ends_as(input, replay, conversion.ending))
        return true;
    GF_AUTO char *buttons = gf_input_format(console, conversion.lost.input);
    return gf_error(error,
                    "%s: no tick shows the press of %s in frame %s, and in ticks the old build ends on "
                    "another picture; hold and release it for longer, or compare with --frames",
                    input->replay, buttons, GF_GROUPED(conversion.lost.first));
}

static const GfConsole *console_of(const GfMachineDesc *desc, GfError *error) {
    GfMachine *machine = gf_open(desc, error);
    if (!machine)
        return NULL;
    const GfConsole *console = gf_machine_console(machine);
    gf_close(machine);
    return console;
}

/* The file's frames become ticks that count from the flag's `after`, if that has one. */
static bool read_file(const GfTickInputDesc *input, GfReplay *replay, GfError *error) {
    const GfConsole *console = console_of(input->old, error);
    if (!console)
        return false;
    g_auto(GfReplay) flag = {0};
    if (!gf_replay_read(console, input->input, NULL, &flag, error))
        return false;
    if (!gf_replay_load(console, input->replay, replay, error))
        return false;
    if (!replay->frames || replay->ticks)
        return true;
    if (replay->start)
        return count_frames_in_ticks(console, input, replay, error);
    replay->start = flag.start;
    bool is_counted = count_frames_in_ticks(console, input, replay, error);
    replay->start = NULL;
    return is_counted;
}

/* Plain numbers in --input count ticks too. */
static bool add_flag(GfMachine *machine, const char *spans, GfReplay *replay, GfError *error) {
    GfSpan *frames_of_file = g_steal_pointer(&replay->frames);
    bool is_read = gf_replay_read(gf_machine_console(machine), spans, NULL, replay, error);
    append_spans(&replay->ticks, &replay->frames);
    replay->frames = frames_of_file;
    return is_read;
}

GfMachine *gf_open_in_ticks(const GfMachineDesc *desc, const GfTickInputDesc *input, GfSpan **flat,
                            GfError *error) {
    g_auto(GfReplay) replay = {0};
    if (input->replay && !read_file(input, &replay, error))
        return NULL;
    GfMachine *machine = gf_open(desc, error);
    if (!machine)
        return NULL;
    if (!add_flag(machine, input->input, &replay, error) ||
        !gf_machine_begin_replay(machine, &replay, error)) {
        gf_close(machine);
        return NULL;
    }
    *flat = gf_spans_flatten(replay.ticks);
    return machine;
}
