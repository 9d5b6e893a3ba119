#include "console/megadrive/cartridge.h"
#include "console/megadrive/sgdk.h"
#include "console/megadrive/vdp.h"
#include "console/megadrive/wait_loop.h"
#include "cpu/z80/z80.h"

#define TIMING(line_count, master_hertz)                                                                \
    {                                                                                                   \
        .frame_cycles = (line_count)*VDP_CLOCKS_PER_LINE / VDP_CLOCKS_PER_CYCLE, .lines = (line_count), \
        .hertz = (master_hertz) / ((line_count)*VDP_CLOCKS_PER_LINE)                                    \
    }

enum { Z80_LINE_CYCLES = VDP_CLOCKS_PER_LINE / MEGADRIVE_Z80_CLOCKS_PER_CYCLE };

static uint32_t z80_routine_size(const uint8_t *data, size_t size, uint32_t address, uint32_t most) {
    if (address >= size || most > size - address)
        return most;
    return gf_z80_routine_size(data + address, (uint16_t)address, most);
}

static const GfConsole z80 = {
    .id = "z80",
    .name = "Mega Drive's Z80",
    .cpus = (const GfCpu *const[]){&gf_cpu_z80, NULL},
    .areas = (const GfMemoryArea[]){{"code", 0, MEGADRIVE_Z80_RAM_SIZE, false}, {0}},
    .timing = {[GF_NTSC].frame_cycles = VDP_NTSC_LINES * Z80_LINE_CYCLES,
               [GF_PAL].frame_cycles = VDP_PAL_LINES * Z80_LINE_CYCLES},
    .routine_size = z80_routine_size,
};

const GfConsole gf_console_megadrive = {
    .id = "megadrive",
    .name = "Mega Drive",
    .default_emulator = "gpgx",

    .cpus = (const GfCpu *const[]){&gf_cpu_m68000, &gf_cpu_z80, NULL},
    .areas = (const GfMemoryArea[]){{"ROM", 0, MEGADRIVE_ROM_END, false},
                                    {"RAM", MEGADRIVE_RAM, MEGADRIVE_RAM_SIZE, true},
                                    {0}},
    .timing = {[GF_NTSC] = TIMING(VDP_NTSC_LINES, 53693175.0), [GF_PAL] = TIMING(VDP_PAL_LINES, 53203424.0)},

    .buttons = (const char *const[]){"up", "down", "left", "right", "a", "b", "c", "start", "x", "y", "z",
                                     "mode", NULL},
    .reset_buttons = "a+b+c+start",
    .fatal_functions = (const char *const[]){"SYS_die", "_Zero_Divide", NULL},
    .faults = GF_FAULT_BIT(GF_CRASH_ILLEGAL_INSTRUCTION) | GF_FAULT_BIT(GF_CRASH_ADDRESS_ERROR) |
              GF_FAULT_BIT(GF_CRASH_BAD_JUMP) | GF_FAULT_BIT(GF_CRASH_RESET) |
              GF_FAULT_BIT(GF_CRASH_FATAL_CALL) | GF_FAULT_BIT(GF_CRASH_HANG) |
              GF_FAULT_BIT(GF_CRASH_LOCK_UP) | GF_FAULT_BIT(GF_CRASH_STACK_OVERFLOW) |
              GF_FAULT_BIT(GF_CRASH_TRAP) | GF_FAULT_BIT(GF_HAZARD_NULL_ACCESS) |
              GF_FAULT_BIT(GF_HAZARD_UNMAPPED_ACCESS) | GF_FAULT_BIT(GF_HAZARD_ROM_WRITE) |
              GF_FAULT_BIT(GF_HAZARD_UNINITIALISED_READ) | GF_FAULT_BIT(GF_HAZARD_ARRAY_OVERRUN) |
              GF_FAULT_BIT(GF_HAZARD_DMA_WRAP) | GF_FAULT_BIT(GF_HAZARD_ADDRESS_RACE),
    .harmless_hazards = gf_md_harmless_hazards,

    .has_dma = true,
    .second_cpu = &z80,
    .second_cpu_memory = MEGADRIVE_Z80_RAM,

    .colour_depth = 3,
    .video_sizes = {VDP_FIELD + 1, 2 * VDP_COLOURS, 2 * VDP_EXTRA_WORDS},
    .views = gf_md_views,
    .planes = (const char *const[]){"plane_a", "plane_b", "window", NULL},

    .trial = &gf_md_trial,
    .is_wait_loop = gf_md_is_wait_loop,
    .recognise = gf_md_recognise,
    .normalise = gf_md_normalise,
    .region = gf_md_region,
    .is_patched = gf_md_is_patched,
    /* SGDK's debug builds append a table of symbols for their crash screen. */
    .patched_pointer = "MDDBG__SymbolDataPtr",

    .view = gf_md_view,
    .plane = gf_md_layout,
    .line_scroll = gf_md_line_scroll,
    .tile = gf_md_tile,
    .active_lines = gf_md_active_lines,
    .compose = gf_md_compose,
    .sprites_dropped = gf_md_sprites_dropped,
};
