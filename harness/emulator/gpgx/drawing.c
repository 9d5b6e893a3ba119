#include "emulator/gpgx/drawing.h"

#include "emulator/gpgx/hooks.h"

static struct {
    GpgxRenderer renderer;
    GpgxObserverId observer;
    GpgxDrawPlanes replaced; /* the core's function for the present mode */
} drawing;

/* With shadow and highlight, the planes decide the bit that otherwise marks a sprite's pixel. A later and
   narrower line could take it for one. */
static void skip_line(int line) {
    const GpgxRenderer *renderer = &drawing.renderer;
    renderer->picture->top = GPGX_TOP_OF_NO_PICTURE;
    if (renderer->registers[VDP_MODE_4] & VDP_MODE_4_SHADOW_HIGHLIGHT)
        drawing.replaced(line);
    else
        gf_gpgx_clear_for_sprites(renderer, line);
}

/* In other modes, such as double interlace, all is drawn. */
static void replace_planes(void) {
    const GpgxRenderer *renderer = &drawing.renderer;
    GpgxDrawPlanes present = *renderer->draw_planes;
    if (present != renderer->draw_whole && present != renderer->draw_by_column)
        return;
    drawing.replaced = present;
    *renderer->draw_planes = skip_line;
}

/* A change of mode puts the core's function back, which only costs time until the next write. */
static void before_vdp_control(uint16_t word) {
    (void)word;
    replace_planes();
}

void gf_gpgx_drawing_open(GpgxRenderer found) {
    drawing.renderer = found;
    drawing.observer = gf_gpgx_subscribe((GpgxObserver){.before_vdp_control = before_vdp_control});
}

void gf_gpgx_drawing_before_frame(bool is_seen) {
    if (is_seen || !drawing.renderer.draw_planes)
        return;
    gf_gpgx_observe_vdp_control(drawing.observer, true);
    replace_planes();
}

bool gf_gpgx_drawing_after_frame(void) {
    const GpgxRenderer *renderer = &drawing.renderer;
    if (!renderer->draw_planes)
        return true;
    gf_gpgx_observe_vdp_control(drawing.observer, false);
    if (*renderer->draw_planes == skip_line)
        *renderer->draw_planes = drawing.replaced;
    if (renderer->picture->top != GPGX_TOP_OF_NO_PICTURE)
        return true;
    renderer->picture->top = 0;
    /* The core may just have worked out the picture's size from the false top. */
    renderer->picture->changes |= GPGX_SIZE_HAS_CHANGED;
    return false;
}
