/* blueMSX's libretro core, as the same C-BIOS machine that openMSX runs. */
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/template.h"
#include "base/text.h"
#include "console/msx/msx.h"
#include "console/msx/power_on.h"
#include "emulator/bluemsx/calls.h"
#include "emulator/bluemsx/cartridge.h"
#include "emulator/bluemsx/check_memory.h"
#include "emulator/bluemsx/debugging.h"
#include "emulator/bluemsx/sound.h"
#include "emulator/bluemsx/tap.h"

#define MACHINE "MSX2 - C-BIOS"
/* A line of the machine's file: slot 2, from 0x4000, for 16 KB, of the core's type 78. */
#define MUSIC_SLOT "2 0 2 2 78 \"" GF_MSX_MUSIC_ROM "\" \"\""

extern const char gf_file_emulator_bluemsx_machine_ini_in[];
extern const GfAdapter gf_adapter_bluemsx;

enum { FRAME_WIDTH = 272, FRAME_HEIGHT = 240 };

typedef struct {
    GfRetro retro;
    const char **options; /* an stb_ds array: the user's, in the core's terms */
    BlueLayout layout;
    uint8_t *state, *battery;
    size_t battery_size;
    bool has_video;
    GfBlueMsxVideo chip;
    GfVideo video;
    GfVdpUnwritten unwritten;
    GfImage *screen;
} BlueMsx;

/* With no overscan cut off, the frame holds the picture wherever register 18 has moved it. */
static const char *const core_options[] = {"bluemsx_msxtype",
                                           MACHINE,
                                           "bluemsx_vdp_synctype",
                                           "Auto",
                                           "bluemsx_rtc_source",
                                           "fixed epoch",
                                           "bluemsx_overscan",
                                           "disabled",
                                           "bluemsx_nospritelimits",
                                           "OFF",
                                           NULL};

/* Of the machine that is being opened: `prepare` gets only the options that are the core's. */
static bool opening_has_music;

static uint32_t colour_of(uint16_t pixel) {
    return gf_colour(((pixel >> 11) * 7 + 15) / 31, ((pixel >> 5 & 63) * 7 + 31) / 63,
                     ((pixel & 31) * 7 + 15) / 31, 7);
}

/* C-BIOS 0.29 made its international ROM a 60 Hz one, and added a European one. */
static const char *choose_bios(GfRegion region) {
    if (region != GF_PAL)
        return "cbios_main_msx2_jp.rom";
    bool has_european = gf_is_file(GF_MSX_CBIOS_FOLDER "/cbios_main_msx2_eu.rom");
    return has_european ? "cbios_main_msx2_eu.rom" : "cbios_main_msx2.rom";
}

static bool prepare(GfRetro *retro, GfError *error) {
    GfMsxHardware hardware;
    if (!gf_msx_choose_hardware(retro->run.model, retro->run.slot, &hardware, error))
        return false;
    if (hardware.model != GF_MSX2)
        return gf_error(error, "goldframe runs blueMSX only as an msx2; use the emulator openmsx");
    const char *bios = choose_bios(retro->run.region);
    GF_AUTO char *bios_path = gf_path_join(GF_MSX_CBIOS_FOLDER, bios);
    if (!gf_is_file(bios_path))
        return gf_error(error, "blueMSX needs %s; install Debian's cbios", bios_path);
    const char *folder = gf_retro_folder(retro, error);
    if (!folder)
        return false;
    GF_AUTO char *machine = gf_template_fill(
        gf_file_emulator_bluemsx_machine_ini_in,
        (const char *const[]){"extension", opening_has_music ? MUSIC_SLOT : "", "folder", GF_MSX_CBIOS_FOLDER,
                              "bios", bios, "expanded", hardware.is_in_subslot ? "1" : "0", "subslot",
                              hardware.is_in_subslot ? "2" : "0", NULL});
    GF_AUTO char *machine_path = gf_path_join(folder, "Machines/" MACHINE "/config.ini");
    if (!gf_write_file(machine_path, machine, strlen(machine), error))
        return false;
    return gf_bluemsx_mark_battery(folder, error);
}

static void after_frame(GfRetro *retro) {
    BlueMsx *blue = (BlueMsx *)retro;
    gf_image_free(blue->screen);
    blue->screen = NULL;
    blue->has_video = false;
    gf_bluemsx_tap_after_frame();
}

static void close_bluemsx(GfEmulator *emulator) {
    BlueMsx *blue = (BlueMsx *)emulator;
    const char **options = blue->options;
    /* Unloading a game leaves the machine allocated, which is megabytes for each power cycle. */
    if (blue->layout.board)
        blue->layout.board->destroy();
    gf_bluemsx_tap_close();
    gf_image_free(blue->screen);
    free(blue->state);
    gf_retro_close(emulator);
    arrfree(options);
}

static const GfVideo *video(GfEmulator *emulator, GfError *error) {
    BlueMsx *blue = (BlueMsx *)emulator;
    size_t size = blue->retro.core.serialize_size();
    if (!blue->state)
        blue->state = gf_alloc(size, 1);
    if (!blue->has_video) {
        blue->retro.core.serialize(blue->state, size);
        blue->has_video = gf_bluemsx_state_video(blue->state, size, &blue->chip, error);
    }
    blue->video =
        (GfVideo){blue->chip.vram,       GF_VDP_VRAM_SIZE, blue->chip.registers, blue->chip.palette, NULL,
                  blue->retro.run.region};
    return blue->has_video ? &blue->video : NULL;
}

static const GfVideo *video_registers(GfEmulator *emulator, GfError *error) {
    (void)error;
    BlueMsx *blue = (BlueMsx *)emulator;
    memcpy(blue->chip.registers, blue->layout.vdp->registers, sizeof blue->chip.registers);
    memcpy(blue->chip.palette, blue->layout.vdp->palette, sizeof blue->chip.palette);
    return &blue->video;
}

static const GfVideo *unwritten_video(GfEmulator *emulator, GfError *error) {
    BlueMsx *blue = (BlueMsx *)emulator;
    const GfVideo *now = video(emulator, error);
    return now ? gf_vdp_find_unwritten(now, blue->retro.run.video_ram, &blue->unwritten) : NULL;
}

static const GfImage *screen(GfEmulator *emulator, GfError *error) {
    BlueMsx *blue = (BlueMsx *)emulator;
    if (blue->screen)
        return blue->screen;
    const GfImage *frame = gf_retro_screen(emulator, error);
    if (!frame)
        return NULL;
    if (frame->height != FRAME_HEIGHT || frame->width % FRAME_WIDTH != 0) {
        gf_error(error, "blueMSX drew %dx%d pixels; leave bluemsx_overscan at \"disabled\"", frame->width,
                 frame->height);
        return NULL;
    }
    blue->screen = gf_vdp_cut_picture(frame, FRAME_WIDTH, GF_VDP_TEXT_BORDER, blue->layout.vdp->registers);
    return blue->screen;
}

/* libretro's reset would also read the cartridge again, and so lose its battery. */
static bool reset(GfEmulator *emulator, GfError *error) {
    (void)error;
    BlueMsx *blue = (BlueMsx *)emulator;
    screen(emulator, &(GfError){0}); /* cut out now, while the registers still say how */
    blue->layout.board->reset();
    blue->has_video = false;
    gf_bluemsx_memory_checks_reset();
    gf_bluemsx_sound = (BlueSound){0};
    gf_bluemsx_tap_restart();
    return true;
}

static bool write_memory(GfEmulator *emulator, uint32_t address, const uint8_t *bytes, size_t count,
                         GfError *error) {
    const BluePage *pages = ((BlueMsx *)emulator)->layout.pages;
    if (!gf_msx_check_range(address, count, error))
        return false;
    for (uint32_t at = address; at < address + count; at++)
        if (!pages[at / BLUE_PAGE_SIZE].writable)
            return gf_error(error, "0x%04X is not RAM, so it cannot be written", at);
    for (uint32_t at = address; at < address + count; at++) {
        pages[at / BLUE_PAGE_SIZE].data[at % BLUE_PAGE_SIZE] = *bytes++;
        gf_bluemsx_mark_written((uint16_t)at);
    }
    return true;
}

static uint8_t *battery(GfEmulator *emulator, size_t *size) {
    const BlueMsx *blue = (BlueMsx *)emulator;
    *size = blue->battery_size;
    return blue->battery ? gf_memdup(blue->battery, *size) : NULL;
}

static uint8_t *save_state(GfEmulator *emulator, size_t *size, GfError *error) {
    uint8_t *state = gf_bluemsx_save_state(emulator, size, error);
    if (!state)
        return NULL;
    state = g_realloc(state, *size + sizeof gf_bluemsx_sound);
    memcpy(state + *size, &gf_bluemsx_sound, sizeof gf_bluemsx_sound);
    *size += sizeof gf_bluemsx_sound;
    return state;
}

static bool load_state(GfEmulator *emulator, const uint8_t *state, size_t size, GfError *error) {
    size -= sizeof gf_bluemsx_sound;
    memcpy(&gf_bluemsx_sound, state + size, sizeof gf_bluemsx_sound);
    bool loaded = gf_bluemsx_load_state(emulator, state, size, error);
    ((BlueMsx *)emulator)->has_video = false;
    gf_bluemsx_tap_restart();
    return loaded;
}

static bool call(GfEmulator *emulator, const GfCall *request, GfCallResult *result, GfError *error) {
    screen(emulator, &(GfError){0}); /* cut out now, while the registers still say how */
    ((BlueMsx *)emulator)->has_video = false;
    return gf_bluemsx_call(emulator, request, result, error);
}

static bool choose_extension(const char *name, GfError *error) {
    opening_has_music = g_strcmp0(name, GF_MSX_MUSIC_EXTENSION) == 0;
    if (!name || opening_has_music)
        return true;
    return gf_error(
        error, "blueMSX's only extension is " GF_MSX_MUSIC_EXTENSION "; for \"%s\", use the emulator openmsx",
        name);
}

/* Fills `options`. `*mapper` is left alone where the core is to guess. */
static bool translate_options(const GfEmulatorDesc *desc, const char ***options, const BlueMapper **mapper,
                              GfError *error) {
    static const char *const ours[] = {"mapper", "extension", NULL};
    const char *name = gf_msx_signed_mapper(desc->rom->data, desc->rom->size);
    const char *extension = NULL;
    for (const char *const *option = desc->options; *option; option += 2) {
        if (strcmp(option[0], "mapper") == 0) {
            name = option[1];
        } else if (strcmp(option[0], "extension") == 0) {
            extension = option[1];
        } else if (g_str_has_prefix(option[0], "bluemsx_")) {
            arrput(*options, option[0]);
            arrput(*options, option[1]);
        } else {
            return gf_error_unknown(error, "blueMSX option", option[0], ours);
        }
    }
    if (name && gf_msx_is_new_mapper(name))
        return gf_error(error, "%s has the mapper %s, which needs openMSX 20 or later", desc->rom->path,
                        name);
    if (name) {
        *mapper = gf_bluemsx_find_mapper(name, error);
        if (!*mapper)
            return false;
        arrput(*options, "bluemsx_cartmapper");
        arrput(*options, (*mapper)->in_core);
    }
    arrput(*options, NULL);
    return choose_extension(extension, error);
}

/* Finds the way into a core that has just powered on. */
static bool attach(BlueMsx *blue, const GfEmulatorDesc *desc, GfError *error) {
    const GfCore *core = &blue->retro.core;
    if (!video(&blue->retro.emulator, error))
        return false;
    if (!gf_bluemsx_find_layout(core, &blue->chip, &blue->layout, error))
        return false;
    if (!gf_bluemsx_fill_battery(core, desc, blue->battery_size, &blue->battery, error))
        return false;
    gf_vdp_fill_vram(desc->video_ram, blue->layout.vdp->engine->vram[0], GF_VDP_VRAM_SIZE);
    blue->has_video = false;
    gf_bluemsx_tap_open(&blue->retro, &blue->layout,
                        gf_bluemsx_find_banking(blue->state, core->serialize_size()), opening_has_music);
    return true;
}

static GfEmulator *open_bluemsx(const GfEmulatorDesc *desc, GfError *error) {
    static const GfEmulatorOps ops = {
        .close = close_bluemsx,
        .run = gf_retro_run,
        .reset = reset,
        .screen = screen,
        .video = video,
        .video_registers = video_registers,
        .read = gf_bluemsx_read,
        .write = write_memory,
        .battery = battery,
        .save_state = save_state,
        .load_state = load_state,
        .poison = gf_bluemsx_poison,
        .suspect_reads = gf_bluemsx_suspect_reads,
        .unwritten_video = unwritten_video,
        .trace = gf_bluemsx_trace,
        .watch = gf_bluemsx_watch,
        .stop_at = gf_bluemsx_stop_at,
        .registers = gf_bluemsx_registers,
        .set_registers = gf_bluemsx_set_registers,
        .breakpoints = gf_bluemsx_breakpoints,
        .prepare_call = gf_bluemsx_prepare_call,
        .call = call,
        .hear = gf_retro_hear,
    };
    static const GfRetroDesc core = {.adapter = &gf_adapter_bluemsx,
                                     .ops = &ops,
                                     .options = core_options,
                                     .extension = ".rom",
                                     .keeps_frame = true,
                                     .colour = colour_of,
                                     .prepare = prepare,
                                     .after_frame = after_frame};
    if (gf_msx_is_disk(desc->rom->data, desc->rom->size)) {
        gf_error(error, "%s is a disk, which goldframe runs only on the emulator openmsx", desc->rom->path);
        return NULL;
    }
    const char **options = NULL;
    const BlueMapper *mapper = NULL;
    BlueMsx *blue = NULL;
    if (translate_options(desc, &options, &mapper, error)) {
        GfEmulatorDesc run = *desc;
        run.options = options;
        run.battery = NULL;
        blue = (BlueMsx *)gf_retro_open(sizeof *blue, &core, &run, error);
    }
    if (!blue) {
        arrfree(options);
        return NULL;
    }
    blue->options = options;
    blue->battery_size = mapper ? mapper->battery_size : 0;
    if (attach(blue, desc, error))
        return &blue->retro.emulator;
    close_bluemsx(&blue->retro.emulator);
    return NULL;
}

static char *find(void) {
    return gf_core_find("bluemsx");
}

const GfAdapter gf_adapter_bluemsx = {
    .name = "bluemsx",
    .console = &gf_console_msx,
    .library_name = "blueMSX",
    .how_to_get = "download the blueMSX core in RetroArch, or name a build of it with --core",
    .find = find,
    .open = open_bluemsx,
};
