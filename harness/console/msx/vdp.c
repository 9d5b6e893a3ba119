#include "console/msx/vdp.h"

#include <string.h>

#include "base/image.h"

/* The mode bits, as the data book numbers them. */
enum { M1 = 1, M2 = 2, M3 = 4, M4 = 8, M5 = 16 };

static const GfVdpMode modes[32] = {
    [M1] = {"screen 0", GF_VDP_TEXT, 240, 0, 0},
    [M1 | M4] = {"screen 0", GF_VDP_TEXT, 480, 0, 0},
    [0] = {"screen 1", GF_VDP_SHARED_COLOURS, 256, 0, 1},
    [M3] = {"screen 2", GF_VDP_LINE_COLOURS, 256, 0, 1},
    [M2] = {"screen 3", GF_VDP_BLOCKS, 256, 0, 1},
    [M4] = {"screen 4", GF_VDP_LINE_COLOURS, 256, 0, 2},
    [M3 | M4] = {"screen 5", GF_VDP_BITMAP, 256, 4, 2},
    [M5] = {"screen 6", GF_VDP_BITMAP, 512, 2, 2},
    [M3 | M5] = {"screen 7", GF_VDP_BITMAP, 512, 4, 2},
    [M3 | M4 | M5] = {"screen 8", GF_VDP_BITMAP, 256, 8, 2},
};

const GfVdpMode *gf_vdp_mode(const uint8_t *registers) {
    static const GfVdpMode undefined = {"an undefined screen mode", GF_VDP_UNDEFINED, 256, 0, 0};
    int high = registers[GF_VDP_MODE0], low = registers[GF_VDP_MODE1];
    const GfVdpMode *mode = &modes[(high << 1 & (M3 | M4 | M5)) | (low >> 2 & M2) | (low >> 4 & M1)];
    return mode->name ? mode : &undefined;
}

int gf_vdp_lines(const uint8_t *registers) {
    return registers[GF_VDP_MODE3] & GF_VDP_MODE3_212_LINES ? 212 : 192;
}

bool gf_vdp_is_yjk(const uint8_t *registers) {
    return registers[GF_VDP_MODE4] & GF_VDP_MODE4_YJK;
}

enum { FRAME_HEIGHT = 240 };

int gf_vdp_picture_top(const uint8_t *registers) {
    return (FRAME_HEIGHT - gf_vdp_lines(registers)) / 2 + (registers[GF_VDP_ADJUST] >> 4 ^ 7) - 7;
}

GfImage *gf_vdp_cut_picture(const GfImage *frame, int frame_width, int text_border,
                            const uint8_t *registers) {
    enum { NARROW_WIDTH = 256 };
    const GfVdpMode *mode = gf_vdp_mode(registers);
    GfImage *picture = gf_image_new(mode->width, gf_vdp_lines(registers));
    /* Each half of register 18 moves the picture by 8 to -7. */
    int left = (frame_width - NARROW_WIDTH) / 2 + ((registers[GF_VDP_ADJUST] & 15) ^ 7) - 7 +
               (mode->layout == GF_VDP_TEXT ? text_border : 0);
    int top = gf_vdp_picture_top(registers);
    int frame_scale = frame->width / frame_width, scale = mode->width > NARROW_WIDTH ? 2 : 1;
    for (int y = 0; y < picture->height; y++) {
        const uint32_t *line = &frame->pixels[(top + y) * (frame->height / FRAME_HEIGHT) * frame->width];
        uint32_t *row = &picture->pixels[y * picture->width];
        if (frame_scale == scale)
            memcpy(row, &line[left * scale], (size_t)picture->width * sizeof *row);
        else
            for (int x = 0; x < picture->width; x++)
                row[x] = line[left * frame_scale + x * frame_scale / scale];
    }
    return picture;
}

int gf_vdp_line_bytes(const GfVdpMode *mode) {
    return mode->width * mode->pixel_bits / 8;
}

size_t gf_vdp_chip_address(const GfVdpMode *mode, size_t address) {
    return gf_vdp_line_bytes(mode) == 256 ? address / 2 + address % 2 * (GF_VDP_VRAM_SIZE / 2) : address;
}

int gf_vdp_page_count(const GfVdpMode *mode) {
    return GF_VDP_VRAM_SIZE / (gf_vdp_line_bytes(mode) * GF_VDP_PAGE_LINES);
}

int gf_vdp_shown_page(const uint8_t *registers) {
    const GfVdpMode *mode = gf_vdp_mode(registers);
    return mode->layout == GF_VDP_BITMAP ? registers[GF_VDP_NAMES] >> 5 & (gf_vdp_page_count(mode) - 1) : -1;
}

int gf_vdp_colour_count(const GfVdpMode *mode) {
    return mode->pixel_bits == 8 ? 256 : GF_VDP_COLOURS;
}

uint32_t gf_vdp_colour(const GfVideo *video, const GfVdpMode *mode, int entry) {
    static const uint8_t blues[] = {0, 2, 4, 7};
    if (mode->pixel_bits == 8)
        return gf_colour(entry >> 2 & 7, entry >> 5, blues[entry & 3], 7);
    const uint8_t *pair = &video->palette[2 * entry];
    return gf_colour(pair[0] >> 4 & 7, pair[1] & 7, pair[0] & 7, 7);
}

int gf_vdp_backdrop(const GfVideo *video, const GfVdpMode *mode, int x) {
    int value = video->registers[GF_VDP_BACKDROP];
    if (mode->pixel_bits == 2)
        return value >> (x & 1 ? 0 : 2) & 3;
    return value & (gf_vdp_colour_count(mode) - 1);
}

bool gf_vdp_zero_is_clear(const GfVideo *video) {
    return !(video->registers[GF_VDP_MODE2] & GF_VDP_MODE2_SOLID_ZERO);
}
