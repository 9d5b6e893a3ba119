/* Genesis Plus GX's save states, and the pictures that are drawn from them. A state is too large to mutate
   well, so the input stands for one: its start is the version, and all of it is repeated backwards from the
   state's end, where the registers lie. */
#include <string.h>

#include "base/memory.h"
#include "console/megadrive/cartridge.h"
#include "emulator/gpgx/state.h"
#include "fuzz.h"

enum { VERSION_SIZE = 16 };

static void draw(const GfVideo *video, size_t choice) {
    const GfConsole *console = &gf_console_megadrive;
    GfError error;
    for (int i = 0; console->planes[i]; i++) {
        GfPlane plane;
        if (console->plane(video, i, &plane, &error))
            console->tile(video, i, plane.columns - 1, plane.rows - 1);
    }
    size_t views = 0;
    while (console->views[views])
        views++;
    /* One picture for each input keeps the fuzzer quick. */
    choice %= views + 1;
    GF_AUTO GfOrigin *origins = NULL;
    GF_AUTO GfImage *image =
        choice < views ? console->view(video, (int)choice, &error) : console->compose(video, &origins);
    HOLDS(!image || (image->width > 0 && image->height > 0));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    GF_AUTO GpgxVideo *video = gf_alloc(1, sizeof *video);
    GfError error;
    HOLDS(size >= GPGX_STATE_VIDEO_END || !gf_gpgx_read_video(data, size, GF_NTSC, video, &error));
    if (size < VERSION_SIZE)
        return 0;
    GF_AUTO uint8_t *state = gf_alloc(GPGX_STATE_VIDEO_END, 1);
    for (size_t end = GPGX_STATE_VIDEO_END; end >= size; end -= size)
        memcpy(state + end - size, data, size);
    memcpy(state, data, VERSION_SIZE);
    if (gf_gpgx_read_video(state, GPGX_STATE_VIDEO_END, size & 1 ? GF_PAL : GF_NTSC, video, &error))
        draw(&video->video, data[VERSION_SIZE - 1]);
    return 0;
}
