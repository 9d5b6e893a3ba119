/* Genesis Plus GX's save states, and the pictures that are drawn from them. A state is too large to mutate
   well, so the input stands for one: its start is the version, and all of it is repeated backwards from the
   state's end, where the registers lie. */
#include <string.h>

#include "console/megadrive/cartridge.h"
#include "draw.h"
#include "emulator/gpgx/state.h"

enum { VERSION_SIZE = 16 };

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
        draw(&gf_console_megadrive, &video->video, data[VERSION_SIZE - 1]);
    return 0;
}
