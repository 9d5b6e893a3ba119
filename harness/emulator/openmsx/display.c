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
    display->is_drawn = false;
    gf_openmsx_forget_video(display);
}

void gf_openmsx_forget_video(GfOpenMsxDisplay *display) {
    display->has_vdp = display->has_video = false;
}

static bool fetch_registers(GfOpenMsxDisplay *display, GfError *error) {
    if (display->has_vdp)
        return true;
    if (!gf_link_call(display->link, error, "settle_vdp", "i",
                      display->is_drawn && !display->peek.is_hopeless))
        return false;
    display->has_vdp = true;
    memcpy(&display->vdp, gf_link_reply(display->link).data, sizeof display->vdp);
    return true;
}

static GfImage *take_screenshot(GfOpenMsxDisplay *display, GfError *error) {
    if (!gf_link_call(display->link, error, "take_picture", "i", gf_openmsx_shot_width(&display->video)))
        return NULL;
    size_t size;
    GF_AUTO uint8_t *png = gf_openmsx_read_file(&display->link->child, GF_OPENMSX_EXCHANGE, &size, error);
    return png ? gf_png_decode(png, size, error) : NULL;
}

static GfImage *shoot_picture(GfOpenMsxDisplay *display, GfError *error) {
    GF_AUTO GfImage *shot = take_screenshot(display, error);
    return shot ? gf_openmsx_picture(shot, &display->video, display->vdp.chip, false, error) : NULL;
}

/* NULL unless the beam has just left the lines that the registers say the picture has. */
static const GfImage *peek_frame(GfOpenMsxDisplay *display) {
    enum { NTSC_FIRST_LINE = 18, PAL_FIRST_LINE = 45 }; /* of those that a frame holds */
    if (display->frame_proof.is_wrong[false] && display->frame_proof.is_wrong[true])
        return NULL;
    int beam = gf_le16(display->vdp.beam_line);
    int top = gf_vdp_picture_top(display->vdp.registers), bottom = top + gf_vdp_lines(display->vdp.registers);
    if (beam != NTSC_FIRST_LINE + bottom && beam != PAL_FIRST_LINE + bottom)
        return NULL;
    int width = gf_openmsx_shot_width(&display->video);
    return gf_openmsx_peek_frame(&display->peek, display->link->child.pid, width, top, bottom);
}

static GfImage *picture_of_frame(const GfOpenMsxDisplay *display, const GfImage *frame, bool is_swapped) {
    return gf_openmsx_picture(frame, &display->video, display->vdp.chip, is_swapped, &(GfError){0});
}

static bool is_frame_proved(const GfFrameProof *proof) {
    return proof->has_tried_detail && proof->is_wrong[false] != proof->is_wrong[true];
}

/* Takes a screenshot, unless the frame is of a kind that has been tried, and its order of colours does not
   matter. So a boot's blank and grey pictures need few. */
static GfImage *prove_frame(GfOpenMsxDisplay *display, const GfImage *frame, GfError *error) {
    GfFrameProof *proof = &display->frame_proof;
    GF_AUTO GfImage *plain = picture_of_frame(display, frame, false);
    GF_AUTO GfImage *swapped = picture_of_frame(display, frame, true);
    bool *has_tried = gf_image_is_blank(plain) ? &proof->has_tried_blank : &proof->has_tried_detail;
    bool is_order_known = proof->is_wrong[false] || proof->is_wrong[true];
    if (*has_tried && (is_order_known || gf_image_equal(plain, swapped)))
        return gf_image_copy(proof->is_wrong[false] ? swapped : plain);
    GfImage *picture = shoot_picture(display, error);
    if (!picture)
        return NULL;
    *has_tried = true;
    proof->is_wrong[false] |= !gf_image_equal(plain, picture);
    proof->is_wrong[true] |= !gf_image_equal(swapped, picture);
    return picture;
}

bool gf_openmsx_keep_picture(GfOpenMsxDisplay *display, GfError *error) {
    if (display->screen || !display->is_drawn)
        return true;
    if (!fetch_registers(display, error))
        return false;
    const GfImage *frame = peek_frame(display);
    if (!frame)
        display->screen = shoot_picture(display, error);
    else if (is_frame_proved(&display->frame_proof))
        display->screen = picture_of_frame(display, frame, display->frame_proof.is_wrong[false]);
    else
        display->screen = prove_frame(display, frame, error);
    return display->screen;
}

/* `procedure` gives the bytes. */
static bool fetch_vram(GfOpenMsxDisplay *display, const char *procedure, uint8_t *vram, GfError *error) {
    if (!gf_link_call(display->link, error, "is_engine_busy", ""))
        return false;
    bool will_rewind = gf_link_reply_number(display->link);
    if (will_rewind && !gf_openmsx_keep_picture(display, error))
        return false;
    if (!gf_link_call(display->link, error, "get_vram", "s", procedure))
        return false;
    GfByteView bytes = gf_link_reply(display->link);
    memcpy(vram, bytes.data, bytes.size);
    display->video.vram_size = bytes.size;
    return true;
}

static bool fetch_chips(GfOpenMsxDisplay *display, uint8_t chips[GF_VDP_VRAM_SIZE], GfError *error) {
    bool has_peeked = display->vram_proof != GF_PEEK_WRONG &&
                      gf_openmsx_peek_vram(&display->peek, display->link->child.pid, chips);
    if (has_peeked && display->vram_proof == GF_PEEK_RIGHT)
        return true;
    GF_AUTO uint8_t *peeked = has_peeked ? gf_memdup(chips, GF_VDP_VRAM_SIZE) : NULL;
    if (!fetch_vram(display, "read_chips", chips, error))
        return false;
    bool is_uniform = memcmp(chips, chips + 1, GF_VDP_VRAM_SIZE - 1) == 0;
    if (peeked && !is_uniform)
        display->vram_proof = memcmp(peeked, chips, GF_VDP_VRAM_SIZE) == 0 ? GF_PEEK_RIGHT : GF_PEEK_WRONG;
    return true;
}

static bool fetch_whole_vram(GfOpenMsxDisplay *display, GfError *error) {
    if (!fetch_chips(display, display->vram, error))
        return false;
    display->video.vram_size = GF_VDP_VRAM_SIZE;
    const GfVdpMode *mode = gf_vdp_mode(display->vdp.registers);
    if (gf_vdp_chip_address(mode, 1) == 1)
        return true;
    GF_AUTO uint8_t *chips = gf_memdup(display->vram, GF_VDP_VRAM_SIZE);
    for (size_t address = 0; address < GF_VDP_VRAM_SIZE; address++)
        display->vram[address] = chips[gf_vdp_chip_address(mode, address)];
    return true;
}

const GfVideo *gf_openmsx_video(GfOpenMsxDisplay *display, GfError *error) {
    if (display->has_video)
        return &display->video;
    if (!fetch_registers(display, error))
        return NULL;
    display->has_video = display->vdp.has_whole_vram ? fetch_whole_vram(display, error)
                                                     : fetch_vram(display, "read_vram", display->vram, error);
    return display->has_video ? &display->video : NULL;
}

bool gf_openmsx_prove_peeks(GfOpenMsxDisplay *display, GfError *error) {
    if (!display->is_drawn || display->peek.is_hopeless)
        return true;
    if (!is_frame_proved(&display->frame_proof) && !gf_openmsx_keep_picture(display, error))
        return false;
    if (display->vram_proof == GF_PEEK_UNTRIED && !gf_openmsx_video(display, error))
        return false;
    gf_openmsx_peek_prepare(&display->peek, display->link->child.pid);
    return true;
}

const GfVideo *gf_openmsx_video_registers(GfOpenMsxDisplay *display, GfError *error) {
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
