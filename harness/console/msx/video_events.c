#include "console/msx/video_events.h"

#include "base/bytes.h"
#include "base/memory.h"

enum { X_MASK = 511, Y_MASK = 1023, LONG_SIDE_IS_Y = 0x01, LEFTWARDS = 0x04, UPWARDS = 0x08 };

typedef enum { READS, POINT, LINE, PIXELS, BYTES, BYTES_TO_EDGE } Shape;

static const struct {
    const char *name;
    Shape shape;
    bool has_source;
} commands[16] = {
    [4] = {"POINT", READS, true}, [5] = {"PSET", POINT, false},         [6] = {"SRCH", READS, true},
    [7] = {"LINE", LINE, false},  [8] = {"LMMV", PIXELS, false},        [9] = {"LMMM", PIXELS, true},
    [10] = {"LMCM", READS, true}, [11] = {"LMMC", PIXELS, false},       [12] = {"HMMV", BYTES, false},
    [13] = {"HMMM", BYTES, true}, [14] = {"YMMM", BYTES_TO_EDGE, true}, [15] = {"HMMC", BYTES, false},
};

static const char *const operations[16] = {
    "IMP", "AND", "OR", "XOR", "NOT", [8] = "TIMP", "TAND", "TOR", "TXOR", "TNOT"};

/* Such a command works on bytes and not on pixels, and so has no logical operator. */
static bool moves_bytes(Shape shape) {
    return shape == BYTES || shape == BYTES_TO_EDGE;
}

/* What a command writes, with y counted through all pages. */
static GfRect target_of(const uint8_t *registers, const GfVdpMode *mode, Shape shape) {
    int argument = registers[GF_VDP_ARGUMENT], step = moves_bytes(shape) ? 8 / mode->pixel_bits : 1;
    int x = (gf_le16(registers + GF_VDP_TARGET_X) & X_MASK) / step * step,
        y = gf_le16(registers + GF_VDP_TARGET_Y) & Y_MASK;
    int width = (gf_le16(registers + GF_VDP_WIDTH) & Y_MASK) / step * step,
        height = gf_le16(registers + GF_VDP_HEIGHT) & Y_MASK;
    if (shape == POINT) {
        width = height = 1;
    } else if (shape == LINE) {
        int long_side = width + 1, short_side = height + 1;
        width = argument & LONG_SIDE_IS_Y ? short_side : long_side;
        height = argument & LONG_SIDE_IS_Y ? long_side : short_side;
    }
    /* A size of zero is the greatest, and a line of a command stops at the edge of the screen. */
    int room = GF_MAX(argument & LEFTWARDS ? x + step : mode->width - x, step);
    width = width == 0 || shape == BYTES_TO_EDGE ? room : GF_MIN(width, room);
    height = height == 0 ? Y_MASK + 1 : height;
    if (argument & UPWARDS)
        height = GF_MIN(height, y + 1);
    return (GfRect){argument & LEFTWARDS ? x + step - width : x, argument & UPWARDS ? y + 1 - height : y,
                    width, height};
}

void gf_vdp_command_starts(GfVdpWatcher *watcher, uint64_t time, const uint8_t *registers) {
    gf_vdp_command_ends(watcher, time);
    const GfVdpMode *mode = gf_vdp_mode(registers);
    int code = registers[GF_VDP_COMMAND] >> 4;
    if (mode->layout != GF_VDP_BITMAP || !commands[code].name)
        return;
    Shape shape = commands[code].shape;
    GfVideoEvent event = {.kind = GF_VIDEO_COMMAND, .page = -1, .name = commands[code].name};
    if (shape != READS) {
        event.area = target_of(registers, mode, shape);
        event.page = event.area.y / GF_VDP_PAGE_LINES % gf_vdp_page_count(mode);
        event.area.y %= GF_VDP_PAGE_LINES;
        event.operation = moves_bytes(shape) ? NULL : operations[registers[GF_VDP_COMMAND] & 15];
    }
    if (commands[code].has_source) {
        event.source_x =
            gf_le16(registers + (shape == BYTES_TO_EDGE ? GF_VDP_TARGET_X : GF_VDP_SOURCE_X)) & X_MASK;
        event.source_y = gf_le16(registers + GF_VDP_SOURCE_Y) & Y_MASK;
    }
    watcher->command = event;
    watcher->command_start = time;
    event.kind = GF_VIDEO_COMMAND_BEGUN;
    event.end = time;
    watcher->report(watcher->user, time, event);
}

void gf_vdp_command_ends(GfVdpWatcher *watcher, uint64_t time) {
    watcher->command.end = time;
    if (watcher->command.name)
        watcher->report(watcher->user, watcher->command_start, watcher->command);
    watcher->command.name = NULL;
}

void gf_vdp_mode_written(GfVdpWatcher *watcher, uint64_t time, const uint8_t *registers) {
    int page = gf_vdp_shown_page(registers);
    if (watcher->knows_page && page != watcher->shown_page)
        watcher->report(watcher->user, time,
                        (GfVideoEvent){.kind = GF_VIDEO_FLIP, .end = time, .page = page, .name = "flip"});
    watcher->knows_page = true;
    watcher->shown_page = page;
}

void gf_vdp_vram_written(GfVdpWatcher *watcher, uint64_t time, uint64_t end, const uint8_t *registers,
                         uint32_t address, uint32_t count) {
    const GfVdpMode *mode = gf_vdp_mode(registers);
    if (mode->layout != GF_VDP_BITMAP)
        return;
    uint32_t line_bytes = (uint32_t)gf_vdp_line_bytes(mode);
    GfVideoEvent event = {.kind = GF_VIDEO_DRAW, .end = end, .name = "CPU write"};
    while (count > 0) {
        int line = (int)(address % GF_VDP_VRAM_SIZE / line_bytes), y = line % GF_VDP_PAGE_LINES;
        uint32_t column = address % line_bytes, bytes = GF_MIN(count, line_bytes - column);
        address += bytes;
        count -= bytes;
        bool is_visible = (uint8_t)(y - registers[GF_VDP_SCROLL]) < gf_vdp_lines(registers);
        if (is_visible) {
            GfRect part = {(int)column * 8 / mode->pixel_bits, y, (int)bytes * 8 / mode->pixel_bits, 1};
            event.area = event.bytes ? (GfRect){0, event.area.y, mode->width, event.area.height + 1} : part;
            event.page = line / GF_VDP_PAGE_LINES;
            event.bytes += bytes;
        }
        if (event.bytes && (!is_visible || count == 0 || y == GF_VDP_PAGE_LINES - 1)) {
            watcher->report(watcher->user, time, event);
            event.bytes = 0;
        }
    }
}
