#include "check/scroll/track.h"

#include "base/memory.h"
#include "machine/machine.h"

static bool same_point(GfPoint a, GfPoint b) {
    return a.x == b.x && a.y == b.y;
}

static GfPoint shift_at(const GfPlane *layout, GfPoint position) {
    return (GfPoint){gf_wrap((int64_t)position.x - layout->scroll_x, layout->columns * layout->cell_width),
                     gf_wrap((int64_t)position.y - layout->scroll_y, layout->rows * layout->cell_height)};
}

static int32_t nearest(int32_t near, int shift, int size) {
    return (int32_t)((int64_t)near - shift + (shift > size / 2 ? size : 0));
}

GfPoint gf_position_by_scroll(const GfPlane *layout, GfPoint near) {
    GfPoint shift = shift_at(layout, near);
    return (GfPoint){nearest(near.x, shift.x, layout->columns * layout->cell_width),
                     nearest(near.y, shift.y, layout->rows * layout->cell_height)};
}

bool gf_track_start(GfTrack *track, GfMachine *machine, const GfScrollDesc *desc, GfError *error) {
    GfPlane layout;
    if (!gf_plane(machine, desc->plane, &layout, error))
        return false;
    GfPoint camera = desc->start ? *desc->start : (GfPoint){layout.scroll_x, layout.scroll_y};
    if (desc->camera) {
        /* The user's function may fill in only the status and the message. */
        error->kind = GF_ERROR_ASSERTION;
        if (!desc->camera(machine, desc->user, &camera, error))
            return false;
    }
    *track = (GfTrack){.machine = machine,
                       .plane = gf_strdup(desc->plane),
                       .read_camera = desc->camera,
                       .user = desc->user,
                       .camera = camera,
                       .before = camera};
    return true;
}

/* Most games keep the plane's origin on the world's. The others keep their own shift from frame to frame. */
static int likelihood(const GfTrack *track, const GfPlaneFrame *frame, GfPoint position) {
    GfPoint shift = shift_at(&frame->layout, position);
    return 2 * same_point(shift, (GfPoint){0}) + same_point(shift, track->shift);
}

static void list_positions(GfTrack *track, GfPlaneFrame *frame, GfPoint camera) {
    if (same_point(camera, track->camera)) {
        track->frames_still = GF_MIN(track->frames_still + 1, GF_MOST_FRAMES_BEHIND);
    } else {
        track->before = track->camera;
        track->frames_still = 0;
    }
    track->camera = camera;

    bool may_trail = track->read_camera && track->frames_still < GF_MOST_FRAMES_BEHIND;
    bool trails = may_trail && likelihood(track, frame, track->before) > likelihood(track, frame, camera);
    frame->positions[0] = trails ? track->before : camera;
    frame->positions[1] = trails ? camera : track->before;
    frame->position_count = may_trail ? 2 : 1;
    track->shift = shift_at(&frame->layout, frame->positions[0]);
}

bool gf_track_read_frame(GfTrack *track, GfPlaneFrame *frame, GfError *error) {
    const GfImage *screen = gf_machine_screen(track->machine, error);
    if (!screen)
        return false;
    if (!gf_plane(track->machine, track->plane, &frame->layout, error))
        return false;
    frame->top = 0;
    frame->width = screen->width;
    frame->height = screen->height;

    GfPoint camera = gf_position_by_scroll(&frame->layout, track->camera);
    if (track->read_camera) {
        error->kind = GF_ERROR_ASSERTION;
        if (!track->read_camera(track->machine, track->user, &camera, error))
            return false;
    }
    list_positions(track, frame, camera);
    frame->plane = gf_view(track->machine, track->plane, error);
    return frame->plane != NULL;
}

void gf_track_free(GfTrack *track) {
    free(track->plane);
}
