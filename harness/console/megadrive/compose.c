/* The layers, put together as the chip does. */
#include "console/megadrive/vdp.h"

#include "base/image.h"
#include "base/memory.h"

/* Under shadow and highlight, sprites' last two colours change what is behind them. */
enum { OPERATOR_HIGHLIGHT = 0x3E, OPERATOR_SHADOW = 0x3F, NEVER_SHADOWED = 0x0E };
enum { HIDDEN_COLUMN_WIDTH = 8 };

typedef struct {
    VdpPixel pixel; /* clear for the backdrop */
    VdpView view;
    VdpShade shade;
} Shown;

static bool covers(VdpPixel front, VdpPixel back) {
    return vdp_is_opaque(front) && (front.priority || !back.priority || !vdp_is_opaque(back));
}

static Shown mix(VdpPixel a, VdpView a_view, VdpPixel b, VdpPixel sprite, bool shading) {
    Shown shown =
        covers(a, b) ? (Shown){.pixel = a, .view = a_view} : (Shown){.pixel = b, .view = VDP_PLANE_B};
    shown.shade = shading && !a.priority && !b.priority ? VDP_SHADOW : VDP_NORMAL;
    if (!covers(sprite, shown.pixel))
        return shown;
    if (shading && sprite.colour == OPERATOR_SHADOW) {
        shown.shade = VDP_SHADOW;
    } else if (shading && sprite.colour == OPERATOR_HIGHLIGHT) {
        shown.shade = shown.shade == VDP_SHADOW ? VDP_NORMAL : VDP_HIGHLIGHT;
    } else {
        shown.pixel = sprite;
        shown.view = VDP_SPRITES;
        if (sprite.priority || sprite.colour % VDP_LINE_COLOURS == NEVER_SHADOWED)
            shown.shade = VDP_NORMAL;
    }
    return shown;
}

static void mix_line(const GfVideo *video, int line, Shown *shown, bool *overflowed) {
    VdpPixel a[VDP_WIDEST], b[VDP_WIDEST], sprites[VDP_WIDEST];
    bool from_window[VDP_WIDEST];
    gf_md_plane_line(video, VDP_PLANE_B, line, b, from_window);
    gf_md_plane_line(video, VDP_PLANE_A, line, a, from_window);
    gf_md_sprite_line(video, line, sprites, overflowed);
    bool shading = video->registers[VDP_MODE_4] & VDP_MODE_4_SHADOW_HIGHLIGHT;
    int first = video->registers[VDP_MODE_1] & VDP_MODE_1_HIDE_LEFT_COLUMN ? HIDDEN_COLUMN_WIDTH : 0;
    for (int x = first; x < vdp_width(video); x++)
        shown[x] = mix(a[x], from_window[x] ? VDP_WINDOW : VDP_PLANE_A, b[x], sprites[x], shading);
}

static GfOrigin origin_of(const GfVideo *video, Shown shown) {
    VdpPixel pixel = shown.pixel;
    if (!vdp_is_opaque(pixel))
        return (GfOrigin){.sprite = -1, .tile = -1, .colour = vdp_backdrop(video)};
    return (GfOrigin){.view = gf_md_views[shown.view],
                      .x = pixel.x,
                      .y = pixel.y,
                      .sprite = pixel.sprite,
                      .tile = pixel.tile,
                      .colour = pixel.colour};
}

GfImage *gf_md_compose(const GfVideo *video, GfOrigin **origins) {
    GfImage *image = gf_image_new(vdp_width(video), gf_md_active_lines(video));
    if (origins)
        *origins = gf_alloc(gf_image_area(image), sizeof **origins);
    uint8_t drawing = VDP_MODE_2_DISPLAY | VDP_MODE_2_MODE_5;
    uint32_t colours[VDP_HIGHLIGHT + 1][VDP_COLOURS];
    for (VdpShade shade = VDP_SHADOW; shade <= VDP_HIGHLIGHT; shade++)
        for (int entry = 0; entry < VDP_COLOURS; entry++)
            colours[shade][entry] = gf_md_colour(video, entry, shade);
    bool overflowed = false;
    for (int y = 0; y < image->height; y++) {
        Shown shown[VDP_WIDEST];
        for (int x = 0; x < image->width; x++)
            shown[x] = (Shown){.shade = VDP_NORMAL};
        if ((video->registers[VDP_MODE_2] & drawing) == drawing)
            mix_line(video, y, shown, &overflowed);
        for (int x = 0; x < image->width; x++) {
            GfOrigin origin = origin_of(video, shown[x]);
            image->pixels[y * image->width + x] = colours[shown[x].shade][origin.colour];
            if (origins)
                (*origins)[y * image->width + x] = origin;
        }
    }
    return image;
}
