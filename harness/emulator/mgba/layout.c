#include "emulator/mgba/layout.h"

#include <glib.h>
#include <string.h>

/* How far past the video's state the clock is looked for. The sound's and the serial port's lie between. */
enum { TIMING_SEARCH_BYTES = 16384 };

/* What the core keeps just before its I/O registers. */
typedef struct {
    MgbaCpu *cpu;
    uint8_t *bios, *ewram, *iwram, *rom;
} MgbaBoard;

static bool all_are_code(const GfRetro *retro, const void *table, size_t size) {
    for (size_t offset = 0; offset < size; offset += sizeof(void *)) {
        const void *function;
        memcpy(&function, (const uint8_t *)table + offset, sizeof function);
        if (!gf_core_holds_code(&retro->core, function))
            return false;
    }
    return true;
}

static MgbaTiming *find_timing(const MgbaLayout *layout) {
    uint8_t *start = (uint8_t *)(layout->video + 1);
    for (size_t offset = 0; offset < TIMING_SEARCH_BYTES; offset += sizeof(void *)) {
        MgbaTiming *timing = (MgbaTiming *)(start + offset);
        if (timing->cycles == &layout->cpu->cycles && timing->next_event == &layout->cpu->next_event)
            return timing;
    }
    return NULL;
}

/* They lie between the I/O registers and the video's state, and are known by their values at power-on. */
static MgbaWaitStates *find_wait_states(const MgbaLayout *layout) {
    static const int8_t words[] = {0, 0, 5, 0, 0, 1, 1, 0}, halfwords[] = {0, 0, 2, 0, 0, 0, 0, 0};
    int32_t code_area = (int32_t)(layout->cpu->registers[ARM_PC] / GBA_AREA_SIZE);
    for (uint8_t *at = layout->io; at + sizeof(MgbaWaitStates) <= (uint8_t *)layout->video; at += 4) {
        MgbaWaitStates *states = (MgbaWaitStates *)at;
        if (memcmp(states->sequential32, words, sizeof words) == 0 &&
            memcmp(states->sequential16, halfwords, sizeof halfwords) == 0 &&
            memcmp(states->nonsequential32, words, sizeof words) == 0 &&
            memcmp(states->nonsequential16, halfwords, sizeof halfwords) == 0 &&
            states->code_area == code_area)
            return states;
    }
    return NULL;
}

/* Names the first part that is not where it should be. A pointer is followed only once its neighbours fit. */
static const char *find_parts(const GfRetro *retro, MgbaLayout *layout) {
    uint8_t *io = gf_retro_mapped(retro, GBA_IO, NULL), *palette = gf_retro_mapped(retro, GBA_PALETTE, NULL);
    if (!io || !palette)
        return "memory map";
    const MgbaBoard *board = (const MgbaBoard *)io - 1;
    if (board->ewram != gf_retro_mapped(retro, GBA_EWRAM, NULL) ||
        board->iwram != gf_retro_mapped(retro, GBA_IWRAM, NULL) ||
        board->bios != gf_retro_mapped(retro, GBA_BIOS, NULL))
        return "memory";
    *layout = (MgbaLayout){.cpu = board->cpu,
                           .video = (MgbaVideo *)(palette - offsetof(MgbaVideo, palette)),
                           .io = io,
                           .bios = board->bios,
                           .ewram = board->ewram,
                           .iwram = board->iwram,
                           .cartridge = &board->rom,
                           .rom = retro->run.rom};

    const MgbaVideo *video = layout->video;
    if (video->vram != gf_retro_mapped(retro, GBA_VRAM, NULL) ||
        video->oam != gf_retro_mapped(retro, GBA_OAM, NULL) || video->line != gf_le16(io + GBA_VCOUNT) ||
        !all_are_code(retro, &video->event.callback, sizeof video->event.callback))
        return "video";
    layout->timing = find_timing(layout);
    if (!layout->timing || video->event.when - gf_mgba_clock(layout) > GBA_LINE_CYCLES)
        return "clock";

    MgbaEvent **link = gf_mgba_find_event(layout, "GBA Audio Sample");
    layout->sample_event = link ? *link : NULL;

    MgbaCpu *cpu = layout->cpu;
    if (!all_are_code(retro, &cpu->bus, sizeof cpu->bus) ||
        !all_are_code(retro, &cpu->branch, sizeof cpu->branch) || !cpu->code ||
        cpu->mode != (cpu->cpsr & ARM_CPSR_MODE) ||
        cpu->prefetch[0] != gf_le32(cpu->code + (gf_mgba_next_instruction(cpu) & cpu->code_mask)))
        return "CPU";
    layout->wait_states = find_wait_states(layout);
    if (!layout->wait_states)
        return "wait states";
    /* Newer builds have one small field in between. */
    void **after = (void **)(cpu + 1);
    layout->handlers = (MgbaHandlers *)(gf_core_holds_code(&retro->core, *after) ? after : after + 1);
    return all_are_code(retro, layout->handlers, sizeof *layout->handlers) ? NULL : "exception handlers";
}

bool gf_mgba_find_layout(const GfRetro *retro, MgbaLayout *layout, GfError *error) {
    const char *mismatch = find_parts(retro, layout);
    if (!mismatch)
        return true;
    *layout = (MgbaLayout){0};
    return gf_error(error, "goldframe cannot find the %s inside mGBA %s (%s); use a build of 0.10 or later",
                    mismatch, retro->emulator.version, retro->core.path);
}

ArmCode gf_mgba_memory_at(const MgbaLayout *layout, uint32_t address) {
    enum { BACKGROUND_VRAM = 0x10000 };
    static const uint8_t zeros[4];
    if (address >= GBA_ROM && address < GBA_SRAM && *layout->cartridge) {
        /* The core pads its copy to a power of two. */
        uint32_t padded_size = 1U << g_bit_storage(layout->rom->size - 1);
        return (ArmCode){*layout->cartridge, MIN(padded_size, GBA_ROM_SIZE) - 1};
    }
    switch (gf_gba_area(address)) {
    case GBA_EWRAM:
        return (ArmCode){layout->ewram, GBA_EWRAM_SIZE - 1};
    case GBA_IWRAM:
        return (ArmCode){layout->iwram, GBA_IWRAM_SIZE - 1};
    case GBA_VRAM:
        if (address & BACKGROUND_VRAM)
            return (ArmCode){layout->video->vram + BACKGROUND_VRAM, GBA_VRAM_SIZE - BACKGROUND_VRAM - 1};
        return (ArmCode){layout->video->vram, BACKGROUND_VRAM - 1};
    default:
        return (ArmCode){zeros, 0};
    }
}

uint8_t gf_mgba_peek(const MgbaLayout *layout, uint32_t address) {
    ArmCode memory = gf_mgba_memory_at(layout, address);
    return memory.bytes[address & memory.mask];
}

MgbaEvent **gf_mgba_find_event(const MgbaLayout *layout, const char *name) {
    MgbaTiming *timing = layout->timing;
    for (size_t i = 0; i < G_N_ELEMENTS(timing->event_lists); i++)
        for (MgbaEvent **link = &timing->event_lists[i]; *link; link = &(*link)->next)
            if (g_strcmp0((*link)->name, name) == 0)
                return link;
    return NULL;
}

uint32_t gf_mgba_next_blank(const MgbaLayout *layout) {
    const MgbaVideo *video = layout->video;
    bool in_hblank = gf_le16(layout->io + GBA_DISPSTAT) & GBA_DISPSTAT_IN_HBLANK;
    uint32_t next_line = video->event.when + (in_hblank ? 0 : GBA_LINE_CYCLES - GBA_DRAW_CYCLES);
    return next_line + (uint32_t)((GBA_HEIGHT - 1 - video->line + GBA_LINES) % GBA_LINES) * GBA_LINE_CYCLES;
}

/* A frame begins with a blank, except for the first after power-on. */
uint32_t gf_mgba_frame_start(const MgbaLayout *layout) {
    if (layout->video->line != GBA_HEIGHT)
        return gf_mgba_clock(layout);
    return gf_mgba_next_blank(layout) - GBA_FRAME_CYCLES;
}
