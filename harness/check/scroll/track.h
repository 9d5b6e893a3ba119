/* Follows a plane through the world, frame by frame, for the scroll check and the stitcher. */
#pragma once

#include <goldframe/scroll.h>

/* A game moves its camera in one frame and shows it in the next. One that lags, or runs at 30 or 20 pictures
   a second, leaves the camera where it is for a little longer before the picture follows. */
enum { GF_MOST_FRAMES_BEHIND = 4 };

/* A plane at the end of a frame, or a band of its lines. */
typedef struct {
    GfImage *plane;
    GfPlane layout;
    int width, height;    /* of the screen */
    int top;              /* a band's first line on the screen, from which all else here counts */
    GfPoint positions[2]; /* where in the world the picture may be, the likelier first */
    int position_count;
} GfPlaneFrame;

typedef struct {
    GfMachine *machine;
    char *plane;
    GfCamera read_camera;
    void *user;
    GfPoint camera, before; /* the camera, and where it was until it last moved */
    int frames_still;
    GfPoint shift; /* from the plane's pixels to the world's, modulo the plane's size */
} GfTrack;

bool gf_track_start(GfTrack *track, GfMachine *machine, const GfScrollDesc *desc, GfError *error);
/* Call it once after each frame. The caller frees `frame->plane`. */
bool gf_track_read_frame(GfTrack *track, GfPlaneFrame *frame, GfError *error);
void gf_track_free(GfTrack *track);

/* The position nearest to `near` that agrees with the plane's scroll, if world and plane share their origin.
 */
GfPoint gf_position_by_scroll(const GfPlane *layout, GfPoint near);

/* The remainder that is never negative. */
static inline int gf_wrap(int64_t value, int size) {
    int rest = (int)(value % size);
    return rest < 0 ? rest + size : rest;
}

/* The row of the plane that shows on line `y` of the screen. It starts at the plane's left edge. */
static inline const uint32_t *gf_plane_frame_row(const GfPlaneFrame *frame, int y) {
    return &frame->plane
                ->pixels[gf_wrap(frame->layout.scroll_y + y, frame->plane->height) * frame->plane->width];
}
