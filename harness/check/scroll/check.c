#include "base/error.h"
#include "base/memory.h"
#include "check/diagnosis/difference.h"
#include "check/scroll/parallax.h"
#include "machine/machine.h"

struct GfScrollCheck {
    GfTrack track;
    GfWorld world;
    GfParallax parallax;
    int frames;
};

static bool matches_anywhere(const GfWorld *world, const GfPlaneFrame *frame) {
    for (int i = 0; i < frame->position_count; i++)
        if (gf_world_matches(world, frame, frame->positions[i], (GfRect){0, 0, frame->width, frame->height}))
            return true;
    return false;
}

static bool check_plane(GfScrollCheck *check, const GfPlaneFrame *frame, GfError *error) {
    if (!gf_parallax_read_frame(&check->parallax, &check->track, frame, error))
        return false;
    check->frames++;
    bool matches;
    if (check->parallax.is_in_use)
        matches = gf_parallax_check(&check->parallax, &check->track, &check->world, frame, error);
    else
        matches = matches_anywhere(&check->world, frame) || gf_world_explain(&check->world, frame, error);
    if (!matches)
        gf_error_prefix(error, "%s is wrong in frame %d", check->track.plane, gf_frame(check->track.machine));
    return matches;
}

static bool check_frame(GfMachine *machine, void *user, GfError *error) {
    (void)machine;
    GfScrollCheck *check = user;
    GfPlaneFrame frame;
    if (!gf_track_read_frame(&check->track, &frame, error))
        return false;
    bool matches = check_plane(check, &frame, error);
    gf_image_free(frame.plane);
    return matches;
}

/* Tools widen a console's colour levels in different ways, but all keep the level in the top bits. */
static uint32_t colour_bits(const GfConsole *console) {
    uint32_t channel = console->colour_depth ? 0xFF00U >> console->colour_depth & 0xFF : 0xFF;
    return channel << 16 | channel << 8 | channel;
}

GfScrollCheck *gf_scroll_check_start(GfMachine *machine, const GfScrollCheckDesc *desc, GfError *error) {
    GfTrack track;
    GfTolerance tolerance = {.mask = desc->mask, .mask_count = desc->mask_count};
    if (!gf_tolerance_check(&tolerance, desc->world, error))
        return NULL;
    if (!gf_track_start(&track, machine, &desc->scroll, error))
        return NULL;
    GfScrollCheck *check = gf_alloc(1, sizeof *check);
    check->track = track;
    check->world = (GfWorld){
        .image = desc->world,
        .colour_bits = colour_bits(gf_machine_console(machine)),
        .transparent = desc->transparent,
        .mask = desc->mask_count ? gf_memdup(desc->mask, desc->mask_count * sizeof *desc->mask) : NULL,
        .mask_count = desc->mask_count,
    };
    if (!gf_parallax_start(&check->parallax, &track, desc->line_x, error)) {
        gf_scroll_check_free(check);
        return NULL;
    }
    gf_each_frame(machine, check_frame, check);
    return check;
}

bool gf_scroll_check_finish(GfScrollCheck *check, GfError *error) {
    gf_remove_hook(check->track.machine, check_frame, check);
    if (check->frames > 0)
        return true;
    return gf_fail(error, "the scroll check on %s saw no frame; run some after starting it",
                   check->track.plane);
}

int gf_scroll_check_frames(const GfScrollCheck *check) {
    return check->frames;
}

void gf_scroll_check_free(GfScrollCheck *check) {
    if (!check)
        return;
    gf_remove_hook(check->track.machine, check_frame, check);
    gf_track_free(&check->track);
    free(check->world.mask);
    free(check);
}
