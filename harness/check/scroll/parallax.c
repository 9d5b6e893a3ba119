/* The screen is cut into bands of lines that scroll together, and each is matched as a small screen. */
#include "check/scroll/parallax.h"

#include "base/error.h"
#include "base/memory.h"
#include "machine/machine.h"

#include <string.h>

static bool read_positions(const GfParallax *parallax, const GfTrack *track, int lines,
                           GfLinePositions *positions, GfError *error) {
    *positions = (GfLinePositions){.y = track->camera.y};
    for (int line = 0; line < lines; line++) {
        /* The user's function may fill in only the status and the message. */
        error->kind = GF_ERROR_ASSERTION;
        if (!parallax->read_line_x(track->machine, track->user, line, &positions->x[line], error))
            return false;
    }
    return true;
}

bool gf_parallax_start(GfParallax *parallax, const GfTrack *track, GfLineCamera read_line_x, GfError *error) {
    *parallax = (GfParallax){.read_line_x = read_line_x, .is_in_use = read_line_x != NULL};
    if (!read_line_x)
        return true;
    const GfImage *screen = gf_machine_screen(track->machine, error);
    if (!screen ||
        !read_positions(parallax, track, GF_MIN(screen->height, GF_MOST_LINES), &parallax->now, error))
        return false;
    parallax->before = parallax->now;
    return true;
}

bool gf_parallax_read_frame(GfParallax *parallax, const GfTrack *track, const GfPlaneFrame *frame,
                            GfError *error) {
    if (frame->height > GF_MOST_LINES)
        return gf_error(error, "a scroll check can follow %d lines, and the screen has %d", GF_MOST_LINES,
                        frame->height);
    if (!gf_machine_line_scrolls(track->machine, track->plane, frame->height, parallax->scrolls, error))
        return false;
    for (int line = 1; line < frame->height; line++)
        parallax->is_in_use |= parallax->scrolls[line] != parallax->scrolls[0];
    if (!parallax->read_line_x)
        return true;

    GfLinePositions positions;
    if (!read_positions(parallax, track, frame->height, &positions, error))
        return false;
    if (memcmp(&positions, &parallax->now, sizeof positions) == 0) {
        parallax->frames_still = GF_MIN(parallax->frames_still + 1, GF_MOST_FRAMES_BEHIND);
    } else {
        parallax->before = parallax->now;
        parallax->frames_still = 0;
    }
    parallax->now = positions;
    return true;
}

/* The lines from `top` that have its scroll and its x. */
static GfPlaneFrame band_at(const GfParallax *parallax, const GfPlaneFrame *frame,
                            const GfLinePositions *positions, int top) {
    int end = top + 1;
    while (end < frame->height && parallax->scrolls[end] == parallax->scrolls[top] &&
           positions->x[end] == positions->x[top])
        end++;
    GfPlaneFrame band = *frame;
    band.top = top;
    band.height = end - top;
    band.layout.scroll_x = parallax->scrolls[top];
    band.layout.scroll_y += top;
    band.positions[0] = (GfPoint){positions->x[top], (int32_t)((int64_t)positions->y + top)};
    band.position_count = 1;
    return band;
}

static bool band_matches(const GfWorld *world, const GfPlaneFrame *band) {
    return gf_world_matches(world, band, band->positions[0], (GfRect){0, 0, band->width, band->height});
}

static bool explain_band(const GfWorld *world, const GfPlaneFrame *band, GfError *error) {
    gf_world_explain(world, band, error);
    if (band->height == 1)
        gf_error_prefix(error, "line %d", band->top);
    else
        gf_error_prefix(error, "lines %d to %d", band->top, band->top + band->height - 1);
    return false;
}

/* Gives how many lines are in wrong bands, and the first of those bands. */
static int count_wrong_lines(const GfParallax *parallax, const GfWorld *world, const GfPlaneFrame *frame,
                             const GfLinePositions *positions, GfPlaneFrame *first) {
    int count = 0;
    for (int top = 0; top < frame->height;) {
        GfPlaneFrame band = band_at(parallax, frame, positions, top);
        if (!band_matches(world, &band)) {
            if (!count)
                *first = band;
            count += band.height;
        }
        top += band.height;
    }
    return count;
}

static bool check_given_positions(const GfParallax *parallax, const GfTrack *track, const GfWorld *world,
                                  const GfPlaneFrame *frame, GfError *error) {
    GfPlaneFrame band, band_before;
    int wrong = count_wrong_lines(parallax, world, frame, &parallax->now, &band);
    if (wrong && parallax->frames_still < GF_MOST_FRAMES_BEHIND) {
        GfLinePositions before = parallax->before;
        if (!track->read_camera)
            before.y = parallax->now.y; /* the plane's own, which is never ahead */
        int wrong_before = count_wrong_lines(parallax, world, frame, &before, &band_before);
        if (!wrong_before)
            return true;
        if (wrong_before < wrong)
            band = band_before;
    }
    return !wrong || explain_band(world, &band, error);
}

/* Where a line would be after its scroll's shortest move from `from` to `to`. */
static int32_t moved_by_scroll(const GfPlaneFrame *frame, int32_t x, int from, int to) {
    int width = frame->plane->width;
    return (int32_t)((int64_t)x + gf_wrap(to - from + width / 2, width) - width / 2);
}

/* A line's scroll gives its x but for a number of turns of the plane, which this looks for. It tries the
   line's own x first, and leaves that if it finds none. */
static bool find_line(const GfWorld *world, const GfPlaneFrame *frame, GfPlaneFrame *line, int32_t top_x) {
    if (band_matches(world, line))
        return true;
    GfPlaneFrame guess = *line;
    int32_t near_top = moved_by_scroll(frame, top_x, frame->layout.scroll_x, line->layout.scroll_x);
    int world_width = world->image->width, first = gf_wrap(near_top, world_width);
    guess.positions[0].x = first;
    do {
        if (band_matches(world, &guess)) {
            *line = guess;
            return true;
        }
        guess.positions[0].x = gf_wrap(guess.positions[0].x + frame->plane->width, world_width);
    } while (guess.positions[0].x != first);
    return false;
}

/* The camera holds for the screen's top line. The others are looked for one at a time, since two bands may
   have the same scroll by chance. */
static bool find_lines(GfParallax *parallax, const GfTrack *track, const GfWorld *world,
                       const GfPlaneFrame *frame, GfPoint camera, GfPlaneFrame *wrong) {
    GfLinePositions found = {.y = camera.y};
    for (int y = 0; y < frame->height; y++)
        found.x[y] =
            moved_by_scroll(frame, parallax->now.x[y], parallax->matched_scrolls[y], parallax->scrolls[y]);
    if (track->read_camera)
        for (int y = 0; y < frame->height && parallax->scrolls[y] == parallax->scrolls[0]; y++)
            found.x[y] = camera.x;

    for (int y = 0; y < frame->height; y++) {
        GfPlaneFrame band = band_at(parallax, frame, &found, y), line = band;
        line.height = 1;
        bool is_pinned = y == 0 && track->read_camera;
        if (is_pinned ? !band_matches(world, &line) : !find_line(world, frame, &line, camera.x)) {
            *wrong = band;
            return false;
        }
        found.x[y] = line.positions[0].x;
    }
    parallax->now = found;
    memcpy(parallax->matched_scrolls, parallax->scrolls, sizeof parallax->scrolls);
    return true;
}

bool gf_parallax_check(GfParallax *parallax, const GfTrack *track, const GfWorld *world,
                       const GfPlaneFrame *frame, GfError *error) {
    if (parallax->read_line_x)
        return check_given_positions(parallax, track, world, frame, error);
    GfPlaneFrame wrong, less_likely;
    if (find_lines(parallax, track, world, frame, frame->positions[0], &wrong))
        return true;
    if (frame->position_count > 1 &&
        find_lines(parallax, track, world, frame, frame->positions[1], &less_likely))
        return true;
    return explain_band(world, &wrong, error);
}
