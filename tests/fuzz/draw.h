#pragma once

#include "base/memory.h"
#include "console/console.h"
#include "fuzz.h"

/* Reads each plane's last cell, and draws the one picture that `choice` picks: more would slow the fuzzer. */
static inline void draw(const GfConsole *console, const GfVideo *video, size_t choice) {
    GfError error;
    for (int i = 0; console->planes[i]; i++) {
        GfPlane plane;
        if (console->plane(video, i, &plane, &error))
            console->tile(video, i, plane.columns - 1, plane.rows - 1);
    }
    size_t views = 0;
    while (console->views[views])
        views++;
    choice %= views + 1;
    GF_AUTO GfOrigin *origins = NULL;
    GF_AUTO GfImage *image =
        choice < views ? console->view(video, (int)choice, &error) : console->compose(video, &origins);
    HOLDS(!image || (image->width > 0 && image->height > 0));
}
