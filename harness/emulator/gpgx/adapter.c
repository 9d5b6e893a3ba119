/* Genesis Plus GX: upstream's build, which Debian has, and the libretro fork. */
#include <glib.h>
#include <string.h>

#include "base/image.h"
#include "base/memory.h"
#include "console/megadrive/cartridge.h"
#include "emulator/gpgx/breakpoints.h"
#include "emulator/gpgx/call.h"
#include "emulator/gpgx/live_cpu.h"
#include "emulator/gpgx/memory.h"
#include "emulator/gpgx/options.h"
#include "emulator/gpgx/ports.h"
#include "emulator/gpgx/ram.h"
#include "emulator/gpgx/sound.h"
#include "emulator/gpgx/state.h"
#include "emulator/gpgx/stop.h"
#include "emulator/gpgx/tap.h"
#include "emulator/gpgx/watch.h"

#define OVERCLOCK_OPTION "genesis_plus_gx_overclock"

typedef struct {
    GfRetro retro;
    uint8_t *state;
    size_t state_size;
    bool is_state_fresh, is_video_fresh;
    bool is_in_frame;  /* or in a call, so whoever asks is a hook */
    bool is_undrawn;   /* the last frame */
    GfImage *composed; /* that frame's stand-in, once it is asked for */
    GpgxVideo video;
    GfVideo unwritten_video;
    bool has_tap;
    GfError why_no_tap;
    unsigned wants;
} Gpgx;

extern const GfAdapter gf_adapter_gpgx;

static void invalidate_state(Gpgx *gpgx) {
    gpgx->is_state_fresh = gpgx->is_video_fresh = false;
}

static bool refresh_state(Gpgx *gpgx, GfError *error) {
    if (!gpgx->is_state_fresh)
        gpgx->is_state_fresh = gpgx->retro.core.serialize(gpgx->state, gpgx->state_size);
    if (!gpgx->is_state_fresh)
        return gf_error(error, "Genesis Plus GX cannot save its state");
    return true;
}

/* Success also shows that the state's layout is known. */
static bool refresh_video(Gpgx *gpgx, GfError *error) {
    if (gpgx->is_video_fresh)
        return true;
    if (!refresh_state(gpgx, error))
        return false;
    gpgx->is_video_fresh =
        gf_gpgx_read_video(gpgx->state, gpgx->state_size, gpgx->retro.run.region, &gpgx->video, error);
    return gpgx->is_video_fresh;
}

/* The core runs on between one stop's hook and the next. */
static void invalidate_state_in_frame(Gpgx *gpgx) {
    if (gpgx->is_in_frame)
        invalidate_state(gpgx);
}

static const GfVideo *video(GfEmulator *emulator, GfError *error) {
    Gpgx *gpgx = (Gpgx *)emulator;
    invalidate_state_in_frame(gpgx);
    return refresh_video(gpgx, error) ? &gpgx->video.video : NULL;
}

/* A failure can end a run on a frame that was not drawn. Video memory then gives its picture. */
static const GfImage *screen(GfEmulator *emulator, GfError *error) {
    Gpgx *gpgx = (Gpgx *)emulator;
    if (!gpgx->is_undrawn)
        return gf_retro_screen(emulator, error);
    if (!gpgx->composed && refresh_video(gpgx, error))
        gpgx->composed = gf_console_megadrive.compose(&gpgx->video.video, NULL);
    return gpgx->composed;
}

static bool read_byte(Gpgx *gpgx, uint32_t address, uint8_t *byte, GfError *error) {
    if (gf_gpgx_read_byte(&gpgx->retro, gpgx->has_tap, address, byte))
        return true;
    if (address - MEGADRIVE_Z80_RAM >= MEGADRIVE_Z80_RAM_SIZE)
        return gf_error(error, "there is no memory at 0x%06X; work RAM is at 0xFF0000 to 0xFFFFFF", address);
    if (!refresh_video(gpgx, error))
        return false;
    *byte = gpgx->state[GPGX_STATE_Z80_RAM + address - MEGADRIVE_Z80_RAM];
    return true;
}

static bool read_bytes(GfEmulator *emulator, uint32_t address, uint8_t *bytes, size_t count, GfError *error) {
    address &= M68000_ADDRESS_MASK;
    if (count > M68000_ADDRESS_MASK + 1 - address)
        return gf_error(error, "%zu bytes at 0x%06X run past the end of memory", count, address);
    invalidate_state_in_frame((Gpgx *)emulator);
    for (size_t i = 0; i < count; i++)
        if (!read_byte((Gpgx *)emulator, address + i, &bytes[i], error))
            return false;
    return true;
}

static bool write_bytes(GfEmulator *emulator, uint32_t address, const uint8_t *bytes, size_t count,
                        GfError *error) {
    address &= M68000_ADDRESS_MASK;
    for (size_t i = 0; i < count; i++)
        if (address + i > M68000_ADDRESS_MASK || !gf_gpgx_writable_byte((GfRetro *)emulator, address + i))
            return gf_error(error,
                            "cannot write to 0x%06zX: only work RAM, at 0xFF0000 to 0xFFFFFF, and battery "
                            "RAM can be written",
                            address + i);
    for (size_t i = 0; i < count; i++)
        *gf_gpgx_writable_byte((GfRetro *)emulator, address + i) = bytes[i];
    if (((Gpgx *)emulator)->has_tap && address >= MEGADRIVE_RAM_MIRRORS)
        gf_shadow_mark_written(&gf_gpgx_ram_shadow, address % MEGADRIVE_RAM_SIZE, count);
    return true;
}

static bool need_tap(const Gpgx *gpgx, GfError *error) {
    if (!gpgx->has_tap)
        *error = gpgx->why_no_tap;
    return gpgx->has_tap;
}

/* Tracing and stopping count cycles, and watching does not. */
static bool check_tap(GfEmulator *emulator, GfAbility ability, GfError *error) {
    const Gpgx *gpgx = (Gpgx *)emulator;
    if (!need_tap(gpgx, error))
        return false;
    const char *speed = gf_core_options_get(&gpgx->retro.options, OVERCLOCK_OPTION);
    bool is_overclocked = speed && strtol(speed, NULL, 10) != 100;
    if (is_overclocked && ability != GF_CAN_WATCH)
        return gf_error(
            error,
            "cycles cannot be counted on an overclocked 68000; leave out the option " OVERCLOCK_OPTION);
    return true;
}

static bool can_find(GfEmulator *emulator, GfFaultKind kind, GfError *why_not) {
    (void)emulator;
    if (kind == GF_CRASH_LOCK_UP && !gf_gpgx_tap_hears_z80())
        return gf_error(why_not, "the Z80's accesses were not found in this build of Genesis Plus GX");
    return true;
}

static bool poison(GfEmulator *emulator, const GfPoison *request, GfError *error) {
    if (!need_tap((Gpgx *)emulator, error))
        return false;
    gf_shadow_poison(&gf_gpgx_ram_shadow, *request);
    invalidate_state((Gpgx *)emulator);
    return true;
}

static uint64_t suspect_reads(GfEmulator *emulator) {
    return ((Gpgx *)emulator)->has_tap ? gf_gpgx_ram_shadow.suspect_reads : 0;
}

static const GfVideo *unwritten_video(GfEmulator *emulator, GfError *error) {
    Gpgx *gpgx = (Gpgx *)emulator;
    if (!need_tap(gpgx, error))
        return NULL;
    gpgx->unwritten_video = gf_md_unwritten_video(&gf_gpgx_ports.unwritten, &gf_gpgx_ports.now);
    return &gpgx->unwritten_video;
}

static bool trace(GfEmulator *emulator, const GfTraceRequest *request, GfError *error) {
    Gpgx *gpgx = (Gpgx *)emulator;
    if (!need_tap(gpgx, error))
        return false;
    if (request->wants && !check_tap(emulator, GF_CAN_TRACE, error))
        return false;
    if (request->wants & GF_TRACE_SOUND && !gf_gpgx_tap_follows_sound())
        return gf_error(error, "the sound chips were not found in this build of Genesis Plus GX");
    if (request->wants & GF_TRACE_Z80 && !gf_gpgx_tap_follows_z80())
        return gf_error(error, "the Z80 cannot be followed in this build of Genesis Plus GX");
    gpgx->wants = request->wants;
    gf_gpgx_tap_trace(gpgx->wants);
    return true;
}

static bool watch(GfEmulator *emulator, const uint32_t *addresses, size_t count, GfError *error) {
    if (!need_tap((Gpgx *)emulator, error))
        return false;
    gf_gpgx_watch(addresses, count);
    return true;
}

static bool read_registers(GfEmulator *emulator, GfRegisters *registers, GfError *error) {
    if (!need_tap((Gpgx *)emulator, error))
        return false;
    *registers = gf_gpgx_registers();
    return true;
}

static bool set_registers(GfEmulator *emulator, const GfRegisters *registers, GfError *error) {
    if (!need_tap((Gpgx *)emulator, error))
        return false;
    gf_gpgx_set_registers(registers);
    invalidate_state((Gpgx *)emulator);
    return true;
}

static bool breakpoints(GfEmulator *emulator, const GfBreakpoints *request, GfHitHook hook, void *user,
                        GfError *error) {
    if (!need_tap((Gpgx *)emulator, error) || !gf_gpgx_breakpoints_set(request, hook, user, error))
        return false;
    gf_gpgx_ram_follow_breakpoints();
    return true;
}

static bool prepare_call(GfEmulator *emulator, GfCall *call, GfError *error) {
    if (!check_tap(emulator, GF_CAN_STOP, error))
        return false;
    gf_gpgx_prepare_call(call);
    return true;
}

static bool call_function(GfEmulator *emulator, const GfCall *call, GfCallResult *result, GfError *error) {
    Gpgx *gpgx = (Gpgx *)emulator;
    if (!check_tap(emulator, GF_CAN_STOP, error))
        return false;
    gpgx->is_in_frame = true;
    bool has_run = gf_gpgx_call(call, result, error);
    gpgx->is_in_frame = false;
    invalidate_state(gpgx);
    return has_run;
}

/* After a reset or a loaded state, which move the CPU with no instruction that the tap could follow. */
static bool restart(Gpgx *gpgx, GfError *error) {
    invalidate_state(gpgx);
    if (!gpgx->has_tap)
        return true;
    if (!refresh_state(gpgx, error))
        return false;
    gf_gpgx_tap_restart(gpgx->state);
    if (!gpgx->wants)
        return true;
    return trace(&gpgx->retro.emulator, &(GfTraceRequest){.wants = gpgx->wants}, error);
}

static bool reset(GfEmulator *emulator, GfError *error) {
    if (!gf_retro_reset(emulator, error))
        return false;
    gf_md_reset_fm(&gf_gpgx_sound_chips);
    return restart((Gpgx *)emulator, error);
}

/* The core's state, and after it the tap's record of which bytes are unwritten. */
static uint8_t *save_state(GfEmulator *emulator, size_t *size, GfError *error) {
    uint8_t *state = gf_retro_save_state(emulator, size, error);
    if (!state || !((Gpgx *)emulator)->has_tap)
        return state;
    state = g_realloc(state, *size + gf_gpgx_tap_shadows_size());
    gf_gpgx_tap_save_shadows(state + *size);
    *size += gf_gpgx_tap_shadows_size();
    return state;
}

static bool load_state(GfEmulator *emulator, const uint8_t *state, size_t size, GfError *error) {
    Gpgx *gpgx = (Gpgx *)emulator;
    if (!gf_retro_load_state(emulator, state, GF_MIN(size, gpgx->state_size), error))
        return false;
    if (gpgx->has_tap && size == gpgx->state_size + gf_gpgx_tap_shadows_size())
        gf_gpgx_tap_load_shadows(state + gpgx->state_size);
    gf_events_forget_hazards(&gpgx->retro.events);
    return restart(gpgx, error);
}

static void close_gpgx(GfEmulator *emulator) {
    Gpgx *gpgx = (Gpgx *)emulator;
    if (gpgx->has_tap)
        gf_gpgx_tap_close();
    free(gpgx->state);
    gf_image_free(gpgx->composed);
    gf_retro_close(emulator);
}

static void before_frame(GfRetro *retro, int left, bool draw) {
    Gpgx *gpgx = (Gpgx *)retro;
    gpgx->is_in_frame = true;
    if (gpgx->has_tap)
        gf_gpgx_tap_before_frame(draw && left == 0, retro->sound != NULL);
}

static void after_frame(GfRetro *retro) {
    Gpgx *gpgx = (Gpgx *)retro;
    if (gpgx->has_tap)
        gpgx->is_undrawn = !gf_gpgx_tap_after_frame();
    g_clear_pointer(&gpgx->composed, gf_image_free);
    gpgx->is_in_frame = false;
    invalidate_state(gpgx);
}

/* The core widens 4-bit levels by repeating their high bits. Only mode 4 has a level above the top. */
static uint32_t colour(uint16_t rgb565) {
    return gf_colour(GF_MIN(rgb565 >> 12, VDP_TOP_LEVEL), GF_MIN(rgb565 >> 7 & 15, VDP_TOP_LEVEL),
                     GF_MIN(rgb565 >> 1 & 15, VDP_TOP_LEVEL), VDP_TOP_LEVEL);
}

static const GfEmulatorOps ops = {.close = close_gpgx,
                                  .run = gf_retro_run,
                                  .reset = reset,
                                  .screen = screen,
                                  .video = video,
                                  .read = read_bytes,
                                  .write = write_bytes,
                                  .battery = gf_gpgx_battery,
                                  .save_state = save_state,
                                  .load_state = load_state,
                                  .check_tap = check_tap,
                                  .can_find = can_find,
                                  .poison = poison,
                                  .suspect_reads = suspect_reads,
                                  .unwritten_video = unwritten_video,
                                  .trace = trace,
                                  .watch = watch,
                                  .stop_at = gf_retro_stop_at,
                                  .registers = read_registers,
                                  .set_registers = set_registers,
                                  .breakpoints = breakpoints,
                                  .prepare_call = prepare_call,
                                  .call = call_function,
                                  .hear = gf_retro_hear};

/* In the order of the console's buttons. */
static const uint8_t buttons[] = {
    RETRO_DEVICE_ID_JOYPAD_UP,    RETRO_DEVICE_ID_JOYPAD_DOWN,  RETRO_DEVICE_ID_JOYPAD_LEFT,
    RETRO_DEVICE_ID_JOYPAD_RIGHT, RETRO_DEVICE_ID_JOYPAD_Y,     RETRO_DEVICE_ID_JOYPAD_B,
    RETRO_DEVICE_ID_JOYPAD_A,     RETRO_DEVICE_ID_JOYPAD_START, RETRO_DEVICE_ID_JOYPAD_L,
    RETRO_DEVICE_ID_JOYPAD_X,     RETRO_DEVICE_ID_JOYPAD_R,     RETRO_DEVICE_ID_JOYPAD_SELECT};

/* A state is the only way into video memory. The core powers on with zeros by itself. */
static bool fill_memory(Gpgx *gpgx, const GfEmulatorDesc *run, GfError *error) {
    if (run->ram.kind != GF_RAM_RANDOM && run->video_ram.kind != GF_RAM_RANDOM)
        return true;
    if (!refresh_video(gpgx, error))
        return false;
    gf_gpgx_fill_state(gpgx->state, run->ram, run->video_ram);
    return load_state(&gpgx->retro.emulator, gpgx->state, gpgx->state_size, error);
}

static bool open_tap(Gpgx *gpgx, GfError *error) {
    if (!refresh_video(gpgx, error))
        return false;
    gf_gpgx_call_open(&gpgx->retro);
    return gf_gpgx_tap_open(&gpgx->retro, gpgx->state, gpgx->state_size, error);
}

static GfEmulator *open_gpgx(const GfEmulatorDesc *run, GfError *error) {
    GfRetroDesc desc = {.adapter = &gf_adapter_gpgx,
                        .ops = &ops,
                        .extension = ".md",
                        .buttons = buttons,
                        .keeps_frame = true,
                        .colour = colour,
                        .prepare = gf_gpgx_set_region,
                        .before_frame = before_frame,
                        .after_frame = after_frame};
    const char **options = NULL;
    Gpgx *gpgx = NULL;
    if (gf_gpgx_read_options(run, &desc.device, &options, error)) {
        GfEmulatorDesc core_run = *run;
        core_run.options = options;
        gpgx = (Gpgx *)gf_retro_open(sizeof *gpgx, &desc, &core_run, error);
    }
    arrfree(options);
    if (!gpgx)
        return NULL;
    gpgx->retro.run = *run;
    gpgx->state_size = gpgx->retro.core.serialize_size();
    gpgx->state = gf_alloc(gpgx->state_size + 1, 1);
    gpgx->has_tap = open_tap(gpgx, &gpgx->why_no_tap);
    if (fill_memory(gpgx, run, error))
        return &gpgx->retro.emulator;
    close_gpgx(&gpgx->retro.emulator);
    return NULL;
}

static char *find(void) {
    return gf_core_find("genesis_plus_gx");
}

const GfAdapter gf_adapter_gpgx = {
    .name = "gpgx",
    .console = &gf_console_megadrive,
    .library_name = "Genesis Plus GX",
    .how_to_get =
        "install libretro-genesisplusgx from Debian's non-free, or RetroArch's Genesis Plus GX core",
    .find = find,
    .open = open_gpgx};
