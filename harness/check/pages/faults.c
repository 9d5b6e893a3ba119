#include "check/pages/faults.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/memory.h"

/* The longest command, over all of video memory, ends within about a hundred frames. */
enum { FLIPS_KEPT = 256 };

static bool display_is_on(const GfPageJudge *judge, const GfVideo *video) {
    return judge->console->shows(video, (GfRect){0});
}

void gf_page_judge_start(GfPageJudge *judge, const GfVideo *video) {
    arrfree(judge->flips);
    judge->page_before_flips = gf_page_or_none(judge->console, video);
    judge->display_was_on = display_is_on(judge, video);
}

static int page_at(const GfPageJudge *judge, uint64_t time) {
    for (ptrdiff_t i = arrlen(judge->flips) - 1; i >= 0; i--)
        if (judge->flips[i].time <= time)
            return judge->flips[i].event.page;
    return judge->page_before_flips;
}

static void keep_flips(GfPageJudge *judge, size_t count) {
    if (arrlenu(judge->flips) <= count)
        return;
    size_t dropped = arrlenu(judge->flips) - count;
    judge->page_before_flips = judge->flips[dropped - 1].event.page;
    arrdeln(judge->flips, 0, dropped);
}

static bool concerns_page(const GfVideoEvent *video) {
    return video->page != GF_NO_PAGE && video->kind != GF_VIDEO_COMMAND_BEGUN;
}

void gf_page_judge_take(void *user, const GfEvent *events, size_t count) {
    GfPageJudge *judge = user;
    for (const GfEvent *event = events; event < events + count; event++) {
        if (event->kind == GF_EVENT_START) {
            /* After a reset or a restored state, time has another origin. */
            if (event->time < judge->frame_end)
                keep_flips(judge, 0);
            judge->frame_end = event->time;
        } else if (event->kind == GF_EVENT_FRAME) {
            judge->frame_start = judge->frame_end;
            judge->frame_end = event->time;
        } else if (event->kind == GF_EVENT_VIDEO && concerns_page(event->video)) {
            GfTimedVideo timed = {event->time, *event->video};
            arrput(judge->pending, timed);
            if (timed.event.kind == GF_VIDEO_FLIP)
                arrput(judge->flips, timed);
        }
    }
}

/* The line of the picture that the beam is on; below 0 in the vertical blank, with which a frame begins. */
static int line_at(const GfPageJudge *judge, const GfVideo *video, uint64_t time) {
    const GfTiming *timing = &judge->console->timing[video->region];
    int64_t length = (int64_t)(judge->frame_end - judge->frame_start),
            offset = (int64_t)(time - judge->frame_start);
    /* An MSX game can change the rate, but not the length of a line. */
    int64_t lines = GF_MAX(1, (length * timing->lines + timing->frame_cycles / 2) / timing->frame_cycles);
    offset = length > 0 ? (offset % length + length) % length : 0;
    return (int)(offset * timing->lines / timing->frame_cycles -
                 (lines - judge->console->active_lines(video)));
}

static bool is_masked(const GfPageCheckDesc *rules, GfRect area) {
    for (const GfRect *mask = rules->mask; mask < rules->mask + rules->mask_count; mask++)
        if (area.width > 0 && area.x >= mask->x && area.y >= mask->y &&
            area.x + area.width <= (int64_t)mask->x + mask->width &&
            area.y + area.height <= (int64_t)mask->y + mask->height)
            return true;
    return false;
}

static bool ends_in_blank(const GfPageJudge *judge, const GfVideo *video, uint64_t from, uint64_t to) {
    return from >= judge->frame_start && to < judge->frame_end && line_at(judge, video, to) < 0;
}

static void describe_drawing(const GfVideoEvent *event, GfError *error) {
    gf_error_append(error, "%s", event->area.width > 0 ? event->name : "a write to video memory");
    if (event->operation)
        gf_error_append(error, " %s", event->operation);
    if (event->area.width > 0)
        gf_error_append(error, " of %dx%d at (%d, %d)", event->area.width, event->area.height, event->area.x,
                        event->area.y);
}

static bool judge_drawing(const GfPageJudge *judge, const GfVideo *video, const GfTimedVideo *drawing,
                          GfError *error) {
    const GfVideoEvent *event = &drawing->event;
    if (!judge->console->shows(video, event->area) || is_masked(&judge->rules, event->area))
        return true;
    bool may_in_blank = judge->rules.allow_in_blank;
    if (page_at(judge, drawing->time) == event->page) {
        if (may_in_blank && ends_in_blank(judge, video, drawing->time, event->end))
            return true;
        gf_fail(error, "page %d was drawn into while it was shown, by ", event->page);
        describe_drawing(event, error);
        if (judge->rules.mask_count > 0 && event->area.width == 0)
            gf_error_append(error, " (the emulator does not say where, so the mask cannot allow it)");
        return gf_error_append(error, "; draw into the hidden page, and then flip");
    }
    for (ptrdiff_t i = arrlen(judge->flips) - 1; i >= 0 && judge->flips[i].time > drawing->time; i--) {
        const GfTimedVideo *flip = &judge->flips[i];
        if (flip->event.page != event->page || flip->time >= event->end ||
            (may_in_blank && ends_in_blank(judge, video, flip->time, event->end)))
            continue;
        gf_fail(error, "the flip to page %d came %" PRIu64 " cycles before the end of its ", event->page,
                event->end - flip->time);
        describe_drawing(event, error);
        return gf_error_append(error, "; wait for the drawing to end, and then flip");
    }
    return true;
}

static bool judge_flip(const GfPageJudge *judge, const GfVideo *video, const GfTimedVideo *flip,
                       GfError *error) {
    int line = line_at(judge, video, flip->time);
    if (line < 0)
        return true;
    return gf_fail(
        error, "the flip to page %d came in the middle of the screen, on line %d; flip in the vertical blank",
        flip->event.page, line);
}

bool gf_page_judge_frame(GfPageJudge *judge, const GfVideo *video, GfError *error) {
    bool is_on = display_is_on(judge, video), held = true;
    for (ptrdiff_t i = 0; i < arrlen(judge->pending); i++) {
        const GfTimedVideo *timed = &judge->pending[i];
        bool is_flip = timed->event.kind == GF_VIDEO_FLIP;
        if (is_flip)
            judge->flip_count++;
        if (!held || !is_on || !judge->display_was_on)
            continue;
        held = is_flip ? judge_flip(judge, video, timed, error) : judge_drawing(judge, video, timed, error);
    }
    arrfree(judge->pending);
    judge->display_was_on = is_on;
    keep_flips(judge, FLIPS_KEPT);
    /* A reset changes the page with no flip. */
    if (page_at(judge, UINT64_MAX) != gf_page_or_none(judge->console, video))
        gf_page_judge_start(judge, video);
    return held;
}

void gf_page_judge_free(GfPageJudge *judge) {
    arrfree(judge->pending);
    arrfree(judge->flips);
}
