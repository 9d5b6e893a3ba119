#include "base/error.h"
#include "base/memory.h"
#include "console/msx/msx.h"
#include "console/msx/sprites.h"
#include "console/msx/views.h"
#include "console/msx/wait_loop.h"

bool gf_msx_choose_hardware(const char *model, const char *slot, GfMsxHardware *hardware, GfError *error) {
    static const char *const models[] = {
        [GF_MSX1] = "msx1", [GF_MSX2] = "msx2", [GF_MSX2_PLUS] = "msx2+", NULL};
    static const char *const slots[] = {"primary", "subslot", NULL};
    int model_index = model ? gf_index_of(models, model) : GF_MSX2;
    if (model_index < 0)
        return gf_error_unknown(error, "model", model, models);
    int slot_index = slot ? gf_index_of(slots, slot) : 0;
    if (slot_index < 0)
        return gf_error_unknown(error, "slot", slot, slots);
    *hardware = (GfMsxHardware){model_index, slot_index == 1};
    return true;
}

bool gf_msx_check_range(uint32_t address, size_t count, GfError *error) {
    if (address < GF_Z80_ADDRESSES && count <= GF_Z80_ADDRESSES - address)
        return true;
    return gf_error(error, "no memory at 0x%X: the Z80's addresses end at 0xFFFF",
                    GF_MAX(address, (uint32_t)GF_Z80_ADDRESSES));
}

/* The international keyboard matrix. */
// clang-format off
static const char *const keys[GF_MSX_KEY_ROWS * 8 + 1] = {
    "0", "1", "2", "3", "4", "5", "6", "7",
    "8", "9", "minus", "equals", "backslash", "leftbracket", "rightbracket", "semicolon",
    "quote", "backquote", "comma", "period", "slash", "dead", "a", "b",
    "c", "d", "e", "f", "g", "h", "i", "j",
    "k", "l", "m", "n", "o", "p", "q", "r",
    "s", "t", "u", "v", "w", "x", "y", "z",
    "shift", "ctrl", "graph", "caps", "code", "f1", "f2", "f3",
    "f4", "f5", "esc", "tab", "stop", "backspace", "select", "return",
    "space", "home", "insert", "delete", "left", "up", "down", "right",
    "num_multiply", "num_plus", "num_divide", "num_0", "num_1", "num_2", "num_3", "num_4",
    "num_5", "num_6", "num_7", "num_8", "num_9", "num_minus", "num_comma", "num_period",
};
// clang-format on

#define TIMING(lines) \
    { (lines) * GF_MSX_LINE_CYCLES, lines, (double)GF_MSX_CPU_HERTZ / ((lines)*GF_MSX_LINE_CYCLES) }

const GfConsole gf_console_msx = {
    .id = "msx",
    .name = "MSX",
    .default_emulator = "openmsx",
    .cpus = (const GfCpu *const[]){&gf_cpu_z80, NULL},
    .areas = (const GfMemoryArea[]){{"ROM", 0x4000, 0x8000, false}, {"RAM", 0xC000, 0x4000, true}, {0}},
    .timing = {[GF_NTSC] = TIMING(GF_MSX_NTSC_LINES), [GF_PAL] = TIMING(GF_MSX_PAL_LINES)},
    .buttons = (const char *const[]){"up", "down", "left", "right", "a", "b", NULL},
    .keys = keys,
    .fatal_functions = (const char *const[]){NULL},
    .faults = GF_FAULT_BIT(GF_CRASH_BAD_JUMP) | GF_FAULT_BIT(GF_CRASH_RESET) |
              GF_FAULT_BIT(GF_CRASH_FATAL_CALL) | GF_FAULT_BIT(GF_CRASH_HANG) |
              GF_FAULT_BIT(GF_CRASH_STACK_OVERFLOW) | GF_FAULT_BIT(GF_HAZARD_ROM_WRITE) |
              GF_FAULT_BIT(GF_HAZARD_UNINITIALISED_READ) | GF_FAULT_BIT(GF_HAZARD_ADDRESS_RACE) |
              GF_FAULT_BIT(GF_HAZARD_TOO_FAST_ACCESS) | GF_FAULT_BIT(GF_HAZARD_BAD_REGISTER),
    .colour_depth = 3,
    .video_sizes = {GF_VDP_REGISTERS, 2 * GF_VDP_COLOURS, 0},
    .views = gf_msx_view_names,
    .planes = (const char *const[]){"plane", NULL},
    .trial = &gf_msx_trial,
    .is_wait_loop = gf_msx_is_wait_loop,
    .recognise = gf_msx_recognise,
    .rom_address = gf_msx_rom_address,
    .name_address = gf_msx_bios_name,
    .routine_size = gf_msx_routine_size,
    .view = gf_msx_view,
    .plane = gf_msx_plane,
    .tile = gf_msx_tile,
    .shown_page = gf_msx_shown_page,
    .shows = gf_msx_shows,
    .active_lines = gf_msx_active_lines,
    .sprites_dropped = gf_vdp_sprites_dropped,
    .compose = gf_msx_compose,
};
