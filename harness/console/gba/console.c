#include <string.h>

#include "base/error.h"
#include "console/gba/bios.h"
#include "console/gba/polling.h"
#include "console/gba/video.h"
#include "cpu/arm/arm.h"

enum { BRANCH_ALWAYS = 0xEA }; /* the top byte of ARM's `b` */

static bool recognise(const uint8_t *data, size_t size) {
    /* Some start-up code leaves all of the header to gbafix. */
    static const uint8_t blank[GBA_HEADER_FIXED + 1 - GBA_HEADER_LOGO];
    return size >= GBA_HEADER_SIZE && data[GBA_HEADER_BRANCH] == BRANCH_ALWAYS &&
           (data[GBA_HEADER_FIXED] == GBA_HEADER_FIXED_VALUE ||
            memcmp(data + GBA_HEADER_LOGO, blank, sizeof blank) == 0);
}

static bool is_patched(size_t offset) {
    return offset >= GBA_HEADER_LOGO && offset < GBA_HEADER_SIZE;
}

static const char *name_address(uint32_t address) {
    if (address == ARM_VECTOR_IRQ)
        return "BIOS_interrupt";
    if (address > gf_gba_bios_call(UINT8_MAX))
        return NULL;
    if (address < gf_gba_bios_call(0))
        return "BIOS";
    return gf_gba_bios_call_name((int)(address - gf_gba_bios_call(0)) / 4);
}

static GfTile tile(const GfVideo *video, int plane, int column, int row) {
    GbaBackground background = gf_gba_background(video, plane);
    return gf_gba_cell(&background, column, row);
}

static bool shown_page(const GfVideo *video, int *page, GfError *error) {
    unsigned dispcnt = gf_gba_register(video, GBA_DISPCNT);
    *page = gf_gba_shown_page(dispcnt);
    if (*page < 0)
        return gf_error(error, "video mode %u shows no page; modes 3, 4 and 5 do",
                        dispcnt & GBA_DISPCNT_MODE);
    return true;
}

/* Scaling can bring any part of a page on screen. */
static bool shows(const GfVideo *video, GfRect area) {
    (void)area;
    return gf_gba_bitmap_is_on(gf_gba_register(video, GBA_DISPCNT));
}

static int active_lines(const GfVideo *video) {
    (void)video;
    return GBA_HEIGHT;
}

const GfConsole gf_console_gba = {
    .id = "gba",
    .name = "Game Boy Advance",
    .default_emulator = "mgba",
    .cpus = (const GfCpu *const[]){&gf_cpu_arm, NULL},
    .areas = (const GfMemoryArea[]){{"ROM", GBA_ROM, GBA_ROM_SIZE, false},
                                    {"IWRAM", GBA_IWRAM, GBA_IWRAM_SIZE, true},
                                    {"EWRAM", GBA_EWRAM, GBA_EWRAM_SIZE, true},
                                    {0}},
    .timing = {[GF_NTSC] = {GBA_FRAME_CYCLES, GBA_LINES, (double)GBA_CLOCK / GBA_FRAME_CYCLES}},
    .has_dma = true,
    .colour_depth = 5,
    .video_sizes = {GBA_BLDY + 2, GBA_PALETTE_SIZE, GBA_OAM_SIZE},
    .buttons =
        (const char *const[]){"up", "down", "left", "right", "a", "b", "l", "r", "start", "select", NULL},
    .reset_buttons = "a+b+start+select",
    .bios_call_entry = gf_gba_bios_call,
    .fatal_functions =
        (const char *const[]){"_bn::assert::show", "__assert_func", "abort", "core::panicking::panic_fmt",
                              "__rustc::rust_begin_unwind", "rust_begin_unwind", NULL},
    .faults = GF_FAULT_BIT(GF_CRASH_ILLEGAL_INSTRUCTION) | GF_FAULT_BIT(GF_CRASH_BAD_JUMP) |
              GF_FAULT_BIT(GF_CRASH_RESET) | GF_FAULT_BIT(GF_CRASH_FATAL_CALL) | GF_FAULT_BIT(GF_CRASH_HANG) |
              GF_FAULT_BIT(GF_CRASH_STACK_OVERFLOW) | GF_FAULT_BIT(GF_CRASH_TRAP) |
              GF_FAULT_BIT(GF_HAZARD_NULL_ACCESS) | GF_FAULT_BIT(GF_HAZARD_UNMAPPED_ACCESS) |
              GF_FAULT_BIT(GF_HAZARD_ROM_WRITE) | GF_FAULT_BIT(GF_HAZARD_UNALIGNED_ACCESS) |
              GF_FAULT_BIT(GF_HAZARD_BYTE_WRITE) | GF_FAULT_BIT(GF_HAZARD_UNINITIALISED_READ) |
              GF_FAULT_BIT(GF_HAZARD_ARRAY_OVERRUN) | GF_FAULT_BIT(GF_HAZARD_BAD_REGISTER),
    .harmless_hazards = gf_gba_harmless_hazards,
    .views = gf_gba_view_names,
    .planes = (const char *const[]){"bg0", "bg1", "bg2", "bg3", NULL},
    .trial = &gf_gba_trial,
    .is_wait_loop = gf_gba_is_wait_loop,
    .recognise = recognise,
    .is_patched = is_patched,
    .name_address = name_address,
    .view = gf_gba_view,
    .plane = gf_gba_plane,
    .tile = tile,
    .shown_page = shown_page,
    .shows = shows,
    .active_lines = active_lines,
    .sprites_dropped = gf_gba_sprites_dropped,
    .compose = gf_gba_compose,
};
