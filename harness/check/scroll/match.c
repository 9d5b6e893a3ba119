#include "check/scroll/match.h"

#include "base/error.h"
#include "base/memory.h"

/* A plane's clear pixel carries the backdrop's colour, which is how pictures without alpha draw it. */
static bool same_pixel(const GfWorld *world, uint32_t shown, uint32_t wanted) {
    if (!(wanted & GF_OPAQUE))
        return !(shown & GF_OPAQUE);
    if (((shown ^ wanted) & world->colour_bits) == 0)
        return true;
    return !(shown & GF_OPAQUE) && world->transparent &&
           ((wanted ^ world->transparent) & world->colour_bits) == 0;
}

static bool is_masked(const GfWorld *world, int x, int y) {
    for (size_t i = 0; i < world->mask_count; i++) {
        const GfRect *area = &world->mask[i];
        if (x >= area->x && y >= area->y && x - area->x < area->width && y - area->y < area->height)
            return true;
    }
    return false;
}

/* The usual case, in a form that the compiler can turn into vector code. */
static bool plainly_same(const uint32_t *shown, const uint32_t *wanted, int count, uint32_t colour_bits) {
    enum { GROUP = 16 };
    uint32_t differ = 0;
    for (; count >= GROUP; count -= GROUP, shown += GROUP, wanted += GROUP)
        for (int i = 0; i < GROUP; i++)
            differ |= (shown[i] ^ wanted[i]) & (wanted[i] & GF_OPAQUE ? colour_bits : GF_OPAQUE);
    for (int i = 0; i < count; i++)
        differ |= (shown[i] ^ wanted[i]) & (wanted[i] & GF_OPAQUE ? colour_bits : GF_OPAQUE);
    return differ == 0;
}

typedef struct {
    int x, y; /* on the screen */
    uint32_t shown, wanted;
} WrongPixel;

static bool find_wrong_pixel(const GfWorld *world, const GfPlaneFrame *frame, GfPoint position, GfRect area,
                             WrongPixel *wrong) {
    const GfImage *image = world->image;
    for (int y = area.y; y < area.y + area.height; y++) {
        int world_y = gf_wrap((int64_t)position.y + y, image->height);
        for (int x = area.x, count; x < area.x + area.width; x += count) {
            int plane_x = gf_wrap(frame->layout.scroll_x + x, frame->plane->width);
            int world_x = gf_wrap((int64_t)position.x + x, image->width);
            count = GF_MIN(area.x + area.width - x,
                           GF_MIN(frame->plane->width - plane_x, image->width - world_x));
            const uint32_t *shown = gf_plane_frame_row(frame, y) + plane_x;
            const uint32_t *wanted = &image->pixels[world_y * image->width + world_x];
            if (plainly_same(shown, wanted, count, world->colour_bits))
                continue;
            for (int i = 0; i < count; i++) {
                if (!same_pixel(world, shown[i], wanted[i]) && !is_masked(world, world_x + i, world_y)) {
                    *wrong = (WrongPixel){x + i, y, shown[i], wanted[i]};
                    return true;
                }
            }
        }
    }
    return false;
}

bool gf_world_matches(const GfWorld *world, const GfPlaneFrame *frame, GfPoint position, GfRect area) {
    return !find_wrong_pixel(world, frame, position, area, &(WrongPixel){0});
}

/* A column or a row of the plane, with every figure taken across it. */
typedef struct {
    bool is_column;
    GfRect area; /* the part of the screen that it covers */
    int cell;    /* pixels */
    int in_plane, plane_lines;
    int in_world, world_lines;
} Line;

static Line line_through(const GfWorld *world, const GfPlaneFrame *frame, bool is_column, int at) {
    const GfPlane *layout = &frame->layout;
    int cell = is_column ? layout->cell_width : layout->cell_height;
    int scroll = is_column ? layout->scroll_x : layout->scroll_y;
    int64_t position = is_column ? frame->positions[0].x : frame->positions[0].y;
    int world_size = is_column ? world->image->width : world->image->height;
    int edge = at - gf_wrap(scroll + at, cell);
    int first = GF_MAX(edge, 0), end = GF_MIN(edge + cell, is_column ? frame->width : frame->height);

    Line line = {
        .is_column = is_column, .cell = cell, .plane_lines = is_column ? layout->columns : layout->rows};
    line.area = is_column ? (GfRect){first, 0, end - first, frame->height}
                          : (GfRect){0, first, frame->width, end - first};
    line.in_plane = gf_wrap(scroll + at, line.plane_lines * cell) / cell;
    line.in_world = gf_wrap(position + at, world_size) / cell;
    line.world_lines = (world_size + cell - 1) / cell;
    return line;
}

/* Whether the line holds the world's line that lies `distance` further on. All of its width counts, on the
   screen or not. */
static bool holds(const GfWorld *world, const GfPlaneFrame *frame, const Line *line, int distance) {
    GfPoint position = frame->positions[0];
    GfRect area = line->area;
    if (line->is_column) {
        position.x = (int32_t)((int64_t)position.x + distance * line->cell);
        area.x -= gf_wrap(frame->layout.scroll_x + area.x, line->cell);
        area.width = line->cell;
    } else {
        position.y = (int32_t)((int64_t)position.y + distance * line->cell);
        area.y -= gf_wrap(frame->layout.scroll_y + area.y, line->cell);
        area.height = line->cell;
    }
    return gf_world_matches(world, frame, position, area);
}

/* The world's line that it holds, or -1. Worlds repeat themselves, so the likeliest come first: those that
   the same part of the plane serves, and then the nearest. */
static int find_held(const GfWorld *world, const GfPlaneFrame *frame, const Line *line) {
    const int steps[] = {line->plane_lines, 1};
    for (size_t i = 0; i < GF_COUNT(steps); i++)
        for (int distance = steps[i]; distance < line->world_lines; distance += steps[i])
            for (int sign = -1; sign <= 1; sign += 2)
                if (holds(world, frame, line, sign * distance))
                    return gf_wrap(line->in_world + sign * distance, line->world_lines);
    return -1;
}

/* How many of the screen's columns, or rows, have a wrong pixel. */
static int count_wrong(const GfWorld *world, const GfPlaneFrame *frame, bool columns) {
    int count = 0;
    for (int at = 0; at < (columns ? frame->width : frame->height);) {
        GfRect area = line_through(world, frame, columns, at).area;
        count += !gf_world_matches(world, frame, frame->positions[0], area);
        at += columns ? area.width : area.height;
    }
    return count;
}

static void append_colour(GfError *error, const char *before, uint32_t pixel) {
    if (pixel & GF_OPAQUE)
        gf_error_append(error, "%s#%06X", before, pixel & ~GF_OPAQUE);
    else
        gf_error_append(error, "%sclear", before);
}

bool gf_world_explain(const GfWorld *world, const GfPlaneFrame *frame, GfError *error) {
    GfRect screen = {0, 0, frame->width, frame->height};
    GfPoint camera = frame->positions[0], scrolled = gf_position_by_scroll(&frame->layout, camera);
    WrongPixel wrong = {0};
    if (!find_wrong_pixel(world, frame, scrolled, screen, &wrong))
        return gf_fail(error, "it shows the world at (%d, %d), but the camera is at (%d, %d)", scrolled.x,
                       scrolled.y - frame->top, camera.x, camera.y - frame->top);

    /* A fault in one column spoils many rows, and the other way round. */
    find_wrong_pixel(world, frame, camera, screen, &wrong);
    int columns = count_wrong(world, frame, true), rows = count_wrong(world, frame, false);
    Line column = line_through(world, frame, true, wrong.x), row = line_through(world, frame, false, wrong.y);
    int held_column = find_held(world, frame, &column), held_row = find_held(world, frame, &row);
    bool by_column = (held_column < 0) == (held_row < 0) ? columns <= rows : held_column >= 0;

    const Line *line = by_column ? &column : &row;
    const char *noun = by_column ? "column" : "row";
    int held = by_column ? held_column : held_row, others = (by_column ? columns : rows) - 1;
    gf_fail(error, "%s %d should hold world %s %d, but holds ", noun, line->in_plane, noun, line->in_world);
    if (held >= 0) {
        gf_error_append(error, "world %s %d", noun, held);
    } else {
        gf_error_append(error, "no %s of the world: at (%d, %d) on the screen", noun, wrong.x,
                        frame->top + wrong.y);
        append_colour(error, " it is ", wrong.shown);
        append_colour(error, ", not ", wrong.wanted);
    }
    gf_error_append(error, " (camera at %d, %d", camera.x, camera.y - frame->top);
    if (others)
        gf_error_append(error, "; %d more %s%s wrong", others, noun, others == 1 ? " is" : "s are");
    gf_error_append(error, ")");
    if (held < 0)
        gf_error_append(error,
                        "; start after any fade, mask what is animated, and name a `transparent` colour");
    return false;
}
