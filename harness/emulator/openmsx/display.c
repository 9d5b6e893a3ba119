#include "emulator/openmsx/display.h"

#include <string.h>

#include "base/image.h"
#include "console/msx/views.h"

void gf_openmsx_display_open(GfOpenMsxDisplay *display, GfLink *link, GfRegion region) {
    display->link = link;
    display->video = (GfVideo){display->vram, 0, display->vdp.registers, display->vdp.palette, NULL, region};
}

void gf_openmsx_forget_display(GfOpenMsxDisplay *display) {
    gf_image_free(display->screen);
    display->screen = NULL;
    display->is_drawn = display->has_video = false;
}

static bool fetch_registers(GfOpenMsxDisplay *display, GfError *error) {
    if (!gf_link_call(display->link, error, "get_vdp", ""))
        return false;
    memcpy(&display->vdp, gf_link_reply(display->link).data, sizeof display->vdp);
    return true;
}

static GfImage *take_screenshot(GfOpenMsxDisplay *display, GfError *error) {
    if (!gf_link_call(display->link, error, "take_picture", "i", gf_openmsx_needs_wide_shot(&display->video)))
        return NULL;
    size_t size;
    GF_AUTO uint8_t *png = gf_openmsx_read_file(&display->link->child, GF_OPENMSX_EXCHANGE, &size, error);
    return png ? gf_png_decode(png, size, error) : NULL;
}

bool gf_openmsx_keep_picture(GfOpenMsxDisplay *display, GfError *error) {
    if (display->screen || !display->is_drawn)
        return true;
    if (!fetch_registers(display, error))
        return false;
    GfImage *shot = take_screenshot(display, error);
    if (!shot)
        return false;
    display->screen = gf_openmsx_picture(shot, &display->video, display->vdp.chip, error);
    gf_image_free(shot);
    return display->screen;
}

const GfVideo *gf_openmsx_video(GfOpenMsxDisplay *display, GfError *error) {
    if (display->has_video)
        return &display->video;
    if (!gf_link_call(display->link, error, "is_engine_busy", ""))
        return NULL;
    bool will_rewind = gf_link_reply(display->link).data[0] == '1';
    if (will_rewind) {
        if (!gf_openmsx_keep_picture(display, error))
            return NULL;
    }
    if (!fetch_registers(display, error))
        return NULL;
    if (!gf_link_call(display->link, error, "get_vram", ""))
        return NULL;
    GfByteView vram = gf_link_reply(display->link);
    memcpy(display->vram, vram.data, vram.size);
    display->video.vram_size = vram.size;
    display->has_video = true;
    return &display->video;
}

const GfVideo *gf_openmsx_video_registers(GfOpenMsxDisplay *display, GfError *error) {
    if (display->has_video)
        return &display->video;
    return fetch_registers(display, error) ? &display->video : NULL;
}

const GfImage *gf_openmsx_screen(GfOpenMsxDisplay *display, GfError *error) {
    if (!gf_openmsx_keep_picture(display, error))
        return NULL;
    if (display->screen)
        return display->screen;
    /* A frame that ends a run by a crash was not known to be the last when it began, and so was not drawn. */
    const GfVideo *video = gf_openmsx_video(display, error);
    if (!video)
        return NULL;
    display->screen = gf_msx_compose(video, NULL);
    if (!display->screen)
        gf_error(error, "openMSX did not draw this frame, and goldframe cannot decode its screen mode");
    return display->screen;
}
