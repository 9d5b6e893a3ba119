#include "check/diagnosis/animation.h"

#include <cgif.h>
#include <string.h>

#include "base/colour_table.h"
#include "base/image.h"
#include "base/memory.h"

enum { FRAME_DELAY = 7, LAST_DELAY = 120 /* hundredths of a second */ };

static int write_part(void *file, const uint8_t *bytes, const size_t size) {
    g_byte_array_append(file, bytes, (guint)size);
    return 0;
}

static void add_frame(CGIF *gif, const GfImage *image, int delay) {
    /* The last rounding keeps 8 bits, so it always fits. */
    static const uint32_t roundings[] = {0xFFFFFF, 0xF0F0F0, 0xE0F0E0, 0xE0E0C0};
    GfColourTable table;
    GF_AUTO uint8_t *indices = gf_alloc(gf_image_area(image), 1);
    const uint32_t *rounding = roundings;
    while (!gf_index_colours(image, *rounding, &table, indices))
        rounding++;
    uint8_t palette[GF_TABLE_COLOURS * 3];
    for (int i = 0; i < table.count; i++) {
        uint32_t colour = table.colours[i];
        memcpy(&palette[i * 3], (uint8_t[]){colour >> 16, colour >> 8, colour}, 3);
    }
    cgif_addframe(gif, &(CGIF_FrameConfig){.pLocalPalette = palette,
                                           .numLocalPaletteEntries = (uint16_t)table.count,
                                           .pImageData = indices,
                                           .attrFlags = CGIF_FRAME_ATTR_USE_LOCAL_TABLE,
                                           .delay = (uint16_t)delay});
}

GByteArray *gf_gif_encode(GfImage *const *frames, size_t count) {
    const GfImage *last = frames[count - 1];
    if (last->width > UINT16_MAX || last->height > UINT16_MAX)
        return NULL;
    g_autoptr(GByteArray) file = g_byte_array_new();
    CGIF *gif = gf_allocated(
        cgif_newgif(&(CGIF_Config){.width = (uint16_t)last->width,
                                   .height = (uint16_t)last->height,
                                   .attrFlags = CGIF_ATTR_IS_ANIMATED | CGIF_ATTR_NO_GLOBAL_TABLE,
                                   .pWriteFn = write_part,
                                   .pContext = file}));
    for (size_t i = 0, end; i < count; i = end) {
        /* A picture that stands still is stored once. */
        for (end = i + 1; end < count && gf_image_equal(frames[i], frames[end]);)
            end++;
        if (frames[i]->width == last->width && frames[i]->height == last->height)
            add_frame(gif, frames[i], (int)(end - i) * FRAME_DELAY + (end == count ? LAST_DELAY : 0));
    }
    if (cgif_close(gif) != CGIF_OK)
        return NULL;
    return g_steal_pointer(&file);
}
