/* mGBA's libretro core. Pictures and memory come through libretro; crashes and cycles need its layout. */
#include <string.h>

#include "base/image.h"
#include "base/memory.h"
#include "emulator/mgba/call.h"
#include "emulator/mgba/log.h"
#include "emulator/mgba/ram.h"
#include "emulator/mgba/registers.h"
#include "emulator/mgba/sound.h"
#include "emulator/mgba/tap.h"

extern const GfAdapter gf_adapter_mgba;

/* The renderer carries some state from frame to frame, so the one before a wanted picture is drawn too. */
enum { FRAMES_DRAWN_BEFORE_LAST = 1 };

typedef struct {
    GfRetro retro;
    MgbaLayout layout; /* zero if this build's is unknown */
    GfError why_no_layout;
    GfVideo video;
    bool undrawn;
    int frames_to_follow; /* after this run, before a screen is asked for */
    GfImage *composed;
} Mgba;

static const char *const options[] = {
    "mgba_idle_optimization",
    "Don't Remove", /* removal changes what timers read */
    "mgba_skip_bios",
    "ON",
    "mgba_allow_opposing_directions",
    "yes", /* a test holds exactly what it says */
    NULL,
};

static uint32_t colour_of(uint16_t pixel) {
    return gf_colour(pixel >> 11, pixel >> 6 & 31, pixel & 31, 31);
}

static void before_frame(GfRetro *retro, int left, bool draw) {
    Mgba *mgba = (Mgba *)retro;
    if (!mgba->layout.cpu)
        return;
    bool is_seen = draw || mgba->frames_to_follow > 0;
    mgba->undrawn = left + mgba->frames_to_follow >= FRAMES_DRAWN_BEFORE_LAST + is_seen;
    mgba->layout.video->frames_to_skip = mgba->undrawn;
    gf_mgba_tap_before_frame(&retro->stop, retro->sound != NULL);
}

static void after_frame(GfRetro *retro) {
    if (((Mgba *)retro)->layout.cpu)
        gf_mgba_tap_after_frame();
}

static bool has_layout(const Mgba *mgba, GfError *error) {
    if (!mgba->layout.cpu)
        *error = mgba->why_no_layout;
    return mgba->layout.cpu != NULL;
}

static void close_mgba(GfEmulator *emulator) {
    Mgba *mgba = (Mgba *)emulator;
    if (mgba->layout.cpu)
        gf_mgba_tap_close();
    gf_image_free(mgba->composed);
    gf_retro_close(emulator);
}

static int run(GfEmulator *emulator, const GfInput *input, int frames, bool draw, GfError *error) {
    Mgba *mgba = (Mgba *)emulator;
    gf_image_free(mgba->composed);
    mgba->composed = NULL;
    int ran = gf_retro_run(emulator, input, frames, draw, error);
    mgba->frames_to_follow = 0;
    return gf_mgba_tap_check_clock(error) ? ran : 0;
}

static void expect_frames(GfEmulator *emulator, int frames) {
    ((Mgba *)emulator)->frames_to_follow = frames;
}

static const GfVideo *video(GfEmulator *emulator, GfError *error) {
    Mgba *mgba = (Mgba *)emulator;
    const GfRetro *retro = &mgba->retro;
    mgba->video = (GfVideo){.vram = gf_retro_mapped(retro, GBA_VRAM, NULL),
                            .vram_size = GBA_VRAM_SIZE,
                            .registers = gf_retro_mapped(retro, GBA_IO, NULL),
                            .palette = gf_retro_mapped(retro, GBA_PALETTE, NULL),
                            .extra = gf_retro_mapped(retro, GBA_OAM, NULL)};
    if (mgba->video.vram && mgba->video.registers && mgba->video.palette && mgba->video.extra)
        return &mgba->video;
    gf_error(error, "mGBA %s does not show its video memory; use a build of 0.10 or later",
             emulator->version);
    return NULL;
}

/* A failure can end a run on a frame that was not drawn. Video memory then gives its picture. */
static const GfImage *screen(GfEmulator *emulator, GfError *error) {
    Mgba *mgba = (Mgba *)emulator;
    if (!mgba->undrawn)
        return gf_retro_screen(emulator, error);
    if (!mgba->composed)
        mgba->composed = gf_console_gba.compose(video(emulator, error), NULL);
    return mgba->composed;
}

static bool write_plain_memory(Mgba *mgba, uint32_t address, const uint8_t *bytes, size_t count,
                               GfError *error) {
    if (!gf_retro_write(&mgba->retro.emulator, address, bytes, count, error))
        return false;
    if (mgba->layout.cpu)
        gf_mgba_ram_mark_written(address, (uint32_t)count);
    return true;
}

/* The renderer keeps its own copies of registers, colours and sprites, so these go over the bus. */
static bool write_memory(GfEmulator *emulator, uint32_t address, const uint8_t *bytes, size_t count,
                         GfError *error) {
    Mgba *mgba = (Mgba *)emulator;
    if (address < GBA_IO || address >= GBA_ROM)
        return write_plain_memory(mgba, address, bytes, count, error);
    /* The video chip takes only aligned halfwords. */
    uint32_t first = address & ~1U, size = (address + count + 1 - first) & ~1U;
    GF_AUTO uint8_t *merged = gf_alloc(size + 1, 1);
    if (!has_layout(mgba, error))
        return false;
    if (!gf_retro_read(emulator, first, merged, size, error))
        return false;
    memcpy(merged + (address - first), bytes, count);
    for (uint32_t offset = 0; offset < size; offset += 2) {
        GbaAccess write = {GF_ACCESS_WRITE, first + offset, 2, gf_le16(merged + offset)};
        if (gf_mgba_is_sound_register(write.address))
            gf_mgba_note_sound_write(write);
        gf_mgba_core_bus()->store16(mgba->layout.cpu, write.address, (int16_t)write.value, NULL);
    }
    return true;
}

static bool fill_video_memory(Mgba *mgba, GfRamFill fill, GfError *error) {
    static const GfMemoryArea memories[] = {{"palette", GBA_PALETTE, GBA_PALETTE_SIZE, true},
                                            {"vram", GBA_VRAM, GBA_VRAM_SIZE, true},
                                            {"oam", GBA_OAM, GBA_OAM_SIZE, true}};
    for (const GfMemoryArea *memory = memories; memory < memories + GF_COUNT(memories); memory++) {
        GF_AUTO uint8_t *bytes = gf_alloc(memory->size, 1);
        gf_ram_fill(fill, memory->name, bytes, memory->size);
        if (!write_memory(&mgba->retro.emulator, memory->start, bytes, memory->size, error))
            return false;
    }
    return true;
}

/* The core moves its CPU when it resets or loads a state, which must not pass for the game's doing. */
static bool restart(Mgba *mgba, const uint8_t *state, size_t size, GfError *error) {
    GfEmulator *emulator = &mgba->retro.emulator;
    if (mgba->layout.cpu)
        gf_mgba_tap_suspend();
    bool done = state ? gf_retro_load_state(emulator, state, size, error) : gf_retro_reset(emulator, error);
    if (mgba->layout.cpu)
        gf_mgba_tap_restart();
    return done;
}

/* A console starts in the BIOS, which clears all memory. The core skips that, and forgets only VRAM. */
static bool reset(GfEmulator *emulator, GfError *error) {
    Mgba *mgba = (Mgba *)emulator;
    uint8_t *vram = gf_retro_mapped(&mgba->retro, GBA_VRAM, NULL);
    if (vram)
        memset(vram, 0, GBA_VRAM_SIZE);
    return restart(mgba, NULL, 0, error);
}

/* The core's state, and then the shadow of its RAM. */
static uint8_t *save_state(GfEmulator *emulator, size_t *size, GfError *error) {
    GF_AUTO uint8_t *core_state = gf_retro_save_state(emulator, size, error);
    if (!core_state)
        return NULL;
    uint8_t *state = gf_alloc(*size + MGBA_SAVED_SHADOW_SIZE, 1);
    memcpy(state, core_state, *size);
    if (((Mgba *)emulator)->layout.cpu)
        gf_mgba_ram_save_shadow(state + *size);
    *size += MGBA_SAVED_SHADOW_SIZE;
    return state;
}

static bool load_state(GfEmulator *emulator, const uint8_t *state, size_t size, GfError *error) {
    Mgba *mgba = (Mgba *)emulator;
    if (size <= MGBA_SAVED_SHADOW_SIZE)
        return gf_error(error, "mGBA cannot load the saved state");
    size_t core_size = size - MGBA_SAVED_SHADOW_SIZE;
    if (mgba->layout.cpu)
        gf_mgba_ram_load_shadow(state + core_size);
    gf_events_forget_hazards(&mgba->retro.events);
    return restart(mgba, state, core_size, error);
}

static bool check_tap(GfEmulator *emulator, GfAbility ability, GfError *error) {
    if (has_layout((Mgba *)emulator, error))
        return true;
    if (ability == GF_CAN_TRACE)
        return gf_error_prefix(error, "cannot count cycles");
    if (ability == GF_CAN_WATCH)
        return gf_error_prefix(error, "cannot watch for a call");
    return gf_error_prefix(error, "cannot stop at an instruction");
}

static bool trace(GfEmulator *emulator, const GfTraceRequest *request, GfError *error) {
    if (!check_tap(emulator, GF_CAN_TRACE, error))
        return false;
    gf_mgba_tap_trace(request->wants);
    return true;
}

static bool watch(GfEmulator *emulator, const uint32_t *addresses, size_t count, GfError *error) {
    if (!check_tap(emulator, GF_CAN_WATCH, error))
        return false;
    gf_mgba_tap_watch(addresses, count);
    return true;
}

static bool read_registers(GfEmulator *emulator, GfRegisters *registers, GfError *error) {
    if (!check_tap(emulator, GF_CAN_STOP, error))
        return false;
    *registers = gf_mgba_registers();
    return true;
}

static bool set_registers(GfEmulator *emulator, const GfRegisters *registers, GfError *error) {
    if (!check_tap(emulator, GF_CAN_STOP, error))
        return false;
    return gf_mgba_set_registers(registers, error);
}

static bool set_breakpoints(GfEmulator *emulator, const GfBreakpoints *request, GfHitHook hook, void *user,
                            GfError *error) {
    if (!check_tap(emulator, GF_CAN_STOP, error))
        return false;
    return gf_mgba_tap_breakpoints(request, hook, user, error);
}

static bool prepare_call(GfEmulator *emulator, GfCall *call, GfError *error) {
    if (!check_tap(emulator, GF_CAN_STOP, error))
        return false;
    gf_mgba_prepare_call(call);
    return true;
}

static bool call_function(GfEmulator *emulator, const GfCall *call, GfCallResult *result, GfError *error) {
    if (!check_tap(emulator, GF_CAN_STOP, error))
        return false;
    return gf_mgba_call((GfRetro *)emulator, call, result, error);
}

static bool poison(GfEmulator *emulator, const GfPoison *chosen, GfError *error) {
    if (!has_layout((Mgba *)emulator, error))
        return false;
    gf_shadow_poison(&gf_mgba_ram.ewram, *chosen);
    gf_shadow_poison(&gf_mgba_ram.iwram, *chosen);
    return true;
}

static uint64_t suspect_reads(GfEmulator *emulator) {
    (void)emulator;
    return gf_mgba_ram.ewram.suspect_reads + gf_mgba_ram.iwram.suspect_reads;
}

static const GfEmulatorOps ops = {
    .close = close_mgba,
    .run = run,
    .expect_frames = expect_frames,
    .reset = reset,
    .screen = screen,
    .video = video,
    .read = gf_retro_read,
    .write = write_memory,
    .battery = gf_retro_battery,
    .save_state = save_state,
    .load_state = load_state,
    .check_tap = check_tap,
    .trace = trace,
    .watch = watch,
    .stop_at = gf_retro_stop_at,
    .registers = read_registers,
    .set_registers = set_registers,
    .breakpoints = set_breakpoints,
    .prepare_call = prepare_call,
    .call = call_function,
    .poison = poison,
    .suspect_reads = suspect_reads,
    .hear = gf_retro_hear,
};

static char *find(void) {
    return gf_core_find("mgba");
}

static GfEmulator *open_mgba(const GfEmulatorDesc *desc, GfError *error) {
    static const GfRetroDesc core = {.adapter = &gf_adapter_mgba,
                                     .ops = &ops,
                                     .options = options,
                                     .extension = ".gba",
                                     .keeps_frame = true,
                                     .colour = colour_of,
                                     .log = gf_mgba_take_log,
                                     .before_frame = before_frame,
                                     .after_frame = after_frame};
    Mgba *mgba = (Mgba *)gf_retro_open(sizeof *mgba, &core, desc, error);
    if (!mgba)
        return NULL;
    if (gf_mgba_find_layout(&mgba->retro, &mgba->layout, &mgba->why_no_layout)) {
        gf_mgba_tap_open(&mgba->retro.events, &mgba->layout, &mgba->retro.run);
        gf_mgba_replace_logger(&mgba->retro.core);
    }
    if (desc->video_ram.kind == GF_RAM_RANDOM && !fill_video_memory(mgba, desc->video_ram, error)) {
        close_mgba(&mgba->retro.emulator);
        return NULL;
    }
    return &mgba->retro.emulator;
}

const GfAdapter gf_adapter_mgba = {
    .name = "mgba",
    .console = &gf_console_gba,
    .library_name = "mGBA",
    .how_to_get = "install Debian's libretro-mgba, or download the mGBA core in RetroArch",
    .find = find,
    .open = open_mgba,
};
