/* openMSX with C-BIOS, as a child process that the Tcl files here drive. */
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/text.h"
#include "console/msx/msx.h"
#include "emulator/emulator.h"
#include "emulator/openmsx/discovery.h"
#include "emulator/openmsx/picture.h"
#include "emulator/openmsx/records.h"

enum { OPTION_MACHINE, OPTION_MAPPER, OPTION_SYSTEM_ROMS, OPTIONS };
static const char *const option_names[] = {"machine", "mapper", "system_roms", NULL};

/* Memory comes from the child a line at a time. A run goes in parts, which bounds the records held. */
enum { LINE_SIZE = 256, LONGEST_PART = 600 };

typedef struct {
    GfEmulator emulator;
    GfEmulatorDesc desc;
    const char *options[OPTIONS];
    char *program, *version;
    GfLink *link;
    GfRecords records;
    uint32_t *watches, *functions; /* stb_ds arrays; the tap reports only `functions` if there are any */
    unsigned wants;

    /* What is known of the machine where it now stands. */
    GfInput input;
    bool has_input, has_video, has_line[GF_MSX_ADDRESSES / LINE_SIZE];
    GfImage *screen;
    GfVideo video;
    struct {
        uint8_t registers[GF_VDP_REGISTERS], palette[2 * GF_VDP_COLOURS], is_msx1;
    } vdp;
    uint8_t vram[GF_VDP_VRAM_SIZE], memory[GF_MSX_ADDRESSES];

    /* What a forked copy starts from. */
    uint8_t *state, *disk;
    size_t state_size, disk_size;
} OpenMsx;

static char *find_program(void) {
    GF_AUTO char *folders = gf_strdup(getenv("PATH"));
    for (char *rest = folders, *folder; (folder = strsep(&rest, ":"));) {
        char *path = gf_path_join(folder, "openmsx");
        if (*folder && gf_is_file(path) && access(path, X_OK) == 0)
            return path;
        free(path);
    }
    return NULL;
}

static void forget_memory(OpenMsx *msx) {
    memset(msx->has_line, 0, sizeof msx->has_line);
    free(msx->state);
    msx->state = NULL;
}

static void forget_picture(OpenMsx *msx) {
    gf_image_free(msx->screen);
    msx->screen = NULL;
    msx->records.has_drawn = msx->has_video = false;
    forget_memory(msx);
}

static void close_emulator(GfEmulator *emulator) {
    OpenMsx *msx = (OpenMsx *)emulator;
    gf_link_close(msx->link);
    gf_records_close(&msx->records);
    arrfree(msx->functions);
    forget_picture(msx);
    arrfree(msx->watches);
    free(msx->disk);
    free(msx->program);
    free(msx->version);
    free(msx);
}

static bool send_input(OpenMsx *msx, const GfInput *input, GfError *error) {
    if (msx->has_input && gf_input_equal(msx->input, *input))
        return true;
    msx->input = *input;
    msx->has_input =
        gf_link_call(msx->link, error, "set_input", "bii", (GfBytes){input->keys, GF_MSX_KEY_ROWS},
                     (int)input->pads[0], (int)input->pads[1]);
    return msx->has_input;
}

static int run(GfEmulator *emulator, const GfInput *input, int frames, bool draw, GfError *error) {
    OpenMsx *msx = (OpenMsx *)emulator;
    if (!send_input(msx, input, error))
        return 0;
    int ran = 0;
    do {
        int part = GF_MIN(frames - ran, LONGEST_PART);
        forget_picture(msx);
        if (!gf_link_call(msx->link, error, "run", "iii", part, draw && ran + part == frames, draw))
            return 0;
        /* The sink may read memory, which replaces the reply. */
        forget_memory(msx);
        GfBytes reply = gf_link_reply(msx->link);
        GF_AUTO uint8_t *records = gf_memdup(reply.data, reply.size);
        gf_records_play(&msx->records, (GfBytes){records, reply.size});
        ran += msx->records.frames;
    } while (ran < frames && !msx->records.has_stopped);
    return ran;
}

static bool fetch_registers(OpenMsx *msx, GfError *error) {
    if (!gf_link_call(msx->link, error, "get_vdp", ""))
        return false;
    memcpy(&msx->vdp, gf_link_reply(msx->link).data, sizeof msx->vdp);
    return true;
}

/* Fetches the last frame's picture if openMSX drew it. Whatever rewinds or resets the machine loses it. */
static bool keep_picture(OpenMsx *msx, GfError *error) {
    if (msx->screen || !msx->records.has_drawn)
        return true;
    if (!fetch_registers(msx, error) ||
        !gf_link_call(msx->link, error, "take_picture", "i", gf_openmsx_needs_wide_shot(&msx->video)))
        return false;
    size_t size;
    GF_AUTO uint8_t *png = gf_link_read_file(msx->link, GF_LINK_EXCHANGE, &size, error);
    GfImage *shot = png ? gf_png_decode(png, size, error) : NULL;
    msx->screen = shot ? gf_openmsx_picture(shot, &msx->video, msx->vdp.is_msx1, error) : NULL;
    gf_image_free(shot);
    return msx->screen;
}

static const GfVideo *video(GfEmulator *emulator, GfError *error) {
    OpenMsx *msx = (OpenMsx *)emulator;
    if (msx->has_video)
        return &msx->video;
    if (!gf_link_call(msx->link, error, "is_engine_busy", ""))
        return NULL;
    bool will_rewind = gf_link_reply(msx->link).data[0] == '1';
    if ((will_rewind && !keep_picture(msx, error)) || !fetch_registers(msx, error) ||
        !gf_link_call(msx->link, error, "get_vram", ""))
        return NULL;
    GfBytes vram = gf_link_reply(msx->link);
    memcpy(msx->vram, vram.data, vram.size);
    msx->video.vram_size = vram.size;
    msx->has_video = true;
    return &msx->video;
}

static const GfVideo *video_registers(GfEmulator *emulator, GfError *error) {
    OpenMsx *msx = (OpenMsx *)emulator;
    return msx->has_video || fetch_registers(msx, error) ? &msx->video : NULL;
}

static const GfImage *screen(GfEmulator *emulator, GfError *error) {
    OpenMsx *msx = (OpenMsx *)emulator;
    if (!keep_picture(msx, error))
        return NULL;
    /* A frame that ends a run by a crash was not known to be the last when it began. */
    if (!msx->screen && video(emulator, error))
        msx->screen = gf_console_msx.compose(&msx->video, NULL);
    return msx->screen;
}

static bool restart_tap(OpenMsx *msx, GfError *error) {
    gf_records_restart(&msx->records);
    if (!gf_link_call(msx->link, error, "stop_tap", ""))
        return false;
    bool follows_cpu = msx->wants & (GF_TRACE_FLOW | GF_TRACE_LOAD), is_named = arrlen(msx->functions) > 0;
    const char *mode = !follows_cpu ? "none" : is_named ? "named" : "flow";
    return !msx->wants ||
           (gf_openmsx_send_opcodes(msx->link, error) &&
            gf_link_call(msx->link, error, "set_functions", "b", gf_bytes_of_words(msx->functions)) &&
            gf_link_call(msx->link, error, "start_tap", "sii", mode, !!(msx->wants & GF_TRACE_FLOW),
                         !!(msx->wants & GF_TRACE_VIDEO)));
}

static bool trace(GfEmulator *emulator, const GfTraceRequest *request, GfError *error) {
    OpenMsx *msx = (OpenMsx *)emulator;
    msx->wants = request->wants | (request->idle_count ? GF_TRACE_FLOW : 0);
    arrsetlen(msx->functions, 0);
    bool needs_all_calls = request->wants & GF_TRACE_FLOW && !request->function_count;
    bool needs_waits = request->wants & GF_TRACE_LOAD && !request->idle_count;
    if (!needs_all_calls && !needs_waits) {
        for (size_t i = 0; i < request->function_count + request->idle_count; i++)
            arrput(msx->functions,
                   i < request->idle_count ? request->idle[i] : request->functions[i - request->idle_count]);
    }
    return restart_tap(msx, error);
}

static bool reset(GfEmulator *emulator, GfError *error) {
    OpenMsx *msx = (OpenMsx *)emulator;
    if (!keep_picture(msx, error))
        return false;
    forget_memory(msx);
    msx->has_video = false;
    return gf_link_call(msx->link, error, "press_reset", "") && restart_tap(msx, error);
}

static bool read_memory(GfEmulator *emulator, uint32_t address, uint8_t *bytes, size_t count,
                        GfError *error) {
    OpenMsx *msx = (OpenMsx *)emulator;
    if (!gf_msx_check_range(address, count, error))
        return false;
    for (size_t line = address / LINE_SIZE; line * LINE_SIZE < address + count; line++) {
        if (msx->has_line[line])
            continue;
        if (!gf_link_call(msx->link, error, "get_bytes", "ii", (int)line * LINE_SIZE, LINE_SIZE))
            return false;
        memcpy(&msx->memory[line * LINE_SIZE], gf_link_reply(msx->link).data, LINE_SIZE);
        msx->has_line[line] = true;
    }
    memcpy(bytes, &msx->memory[address], count);
    return true;
}

typedef struct {
    OpenMsx *msx;
    bool failed;
    GfError *error;
} Peeking;

static uint8_t peek(void *user, uint16_t address) {
    Peeking *peeking = user;
    uint8_t byte = 0xFF;
    peeking->failed =
        peeking->failed || !read_memory(&peeking->msx->emulator, address, &byte, 1, peeking->error);
    return byte;
}

/* The child has stopped in the middle of a run, before code that it has not seen. */
static bool discover(void *user, GfBytes question, GfError *error) {
    Peeking peeking = {user, false, error};
    OpenMsx *msx = user;
    forget_memory(msx);
    return gf_openmsx_discover(msx->link, &msx->desc, msx->wants, &(GfZ80Memory){peek, &peeking}, question,
                               error) &&
           !peeking.failed;
}

static bool write_memory(GfEmulator *emulator, uint32_t address, const uint8_t *bytes, size_t count,
                         GfError *error) {
    OpenMsx *msx = (OpenMsx *)emulator;
    forget_memory(msx);
    return gf_msx_check_range(address, count, error) &&
           (!count ||
            gf_link_call(msx->link, error, "write_ram", "ib", (int)address, (GfBytes){bytes, count}));
}

static uint8_t *battery(GfEmulator *emulator, size_t *size) {
    OpenMsx *msx = (OpenMsx *)emulator;
    *size = gf_link_call(msx->link, &(GfError){0}, "get_battery", "") ? gf_link_reply(msx->link).size : 0;
    return *size ? gf_memdup(gf_link_reply(msx->link).data, *size) : NULL;
}

static uint8_t *save_state(GfEmulator *emulator, size_t *size, GfError *error) {
    OpenMsx *msx = (OpenMsx *)emulator;
    if (!gf_link_call(msx->link, error, "save_machine", ""))
        return NULL;
    return gf_link_read_file(msx->link, GF_LINK_EXCHANGE, size, error);
}

static bool restore(OpenMsx *msx, GfBytes state, GfError *error) {
    msx->has_input = false;
    return gf_link_write_file(msx->link, GF_LINK_EXCHANGE, state, error) &&
           gf_link_call(msx->link, error, "load_machine", "") && restart_tap(msx, error);
}

static bool load_state(GfEmulator *emulator, const uint8_t *state, size_t size, GfError *error) {
    OpenMsx *msx = (OpenMsx *)emulator;
    forget_picture(msx);
    return restore(msx, (GfBytes){state, size}, error);
}

static bool send_watches(OpenMsx *msx, GfError *error) {
    return gf_link_call(msx->link, error, "await_arrivals", "b", gf_bytes_of_words(msx->watches));
}

static bool watch(GfEmulator *emulator, const uint32_t *addresses, size_t count, GfError *error) {
    OpenMsx *msx = (OpenMsx *)emulator;
    arrsetlen(msx->watches, 0);
    for (size_t i = 0; i < count; i++)
        arrput(msx->watches, addresses[i]);
    return send_watches(msx, error);
}

static bool start_child(OpenMsx *msx, GfBytes medium, GfError *error) {
    const char *machine = msx->desc.region == GF_PAL ? "C-BIOS_MSX2" : "C-BIOS_MSX2_JP";
    msx->link = gf_link_open(msx->program, machine, medium, discover, msx, error);
    if (!msx->link)
        return false;
    if (!msx->options[OPTION_MACHINE])
        return true;
    /* openMSX picks ROMs from here by their checksums, so nothing else in the folder can change a run. */
    GF_AUTO char *usual = gf_format("%s/.openMSX/share/systemroms", getenv("HOME") ? getenv("HOME") : "");
    const char *folder = msx->options[OPTION_SYSTEM_ROMS] ? msx->options[OPTION_SYSTEM_ROMS] : usual;
    return gf_link_call(msx->link, error, "add_system_roms", "s", folder);
}

static bool before_fork(GfEmulator *emulator, GfError *error) {
    OpenMsx *msx = (OpenMsx *)emulator;
    if (msx->state)
        return true;
    if (!keep_picture(msx, error))
        return false;
    if (gf_msx_is_disk(msx->desc.rom->data, msx->desc.rom->size)) {
        free(msx->disk);
        msx->disk = gf_link_read_file(msx->link, GF_LINK_MEDIUM, &msx->disk_size, error);
        if (!msx->disk)
            return false;
    }
    msx->state = save_state(emulator, &msx->state_size, error);
    return msx->state;
}

static bool after_fork(GfEmulator *emulator, GfError *error) {
    OpenMsx *msx = (OpenMsx *)emulator;
    gf_link_close(msx->link);
    const GfRom *rom = msx->desc.rom;
    GfBytes medium = msx->disk ? (GfBytes){msx->disk, msx->disk_size} : (GfBytes){rom->data, rom->size};
    return start_child(msx, medium, error) && restore(msx, (GfBytes){msx->state, msx->state_size}, error) &&
           send_watches(msx, error);
}

static bool read_options(OpenMsx *msx, GfError *error) {
    for (const char *const *option = msx->desc.options; *option; option += 2) {
        int index = gf_index_of(option_names, option[0]);
        if (index < 0)
            return gf_error_unknown(error, "openMSX option", option[0], option_names);
        msx->options[index] = option[1];
    }
    return true;
}

static bool insert_medium(OpenMsx *msx, GfError *error) {
    const GfRom *rom = msx->desc.rom;
    if (gf_msx_is_disk(rom->data, rom->size))
        return gf_link_call(msx->link, error, "insert_disk", "");
    const char *mapper = msx->options[OPTION_MAPPER];
    return gf_link_call(msx->link, error, "insert_cartridge", "s",
                        mapper ? mapper : gf_msx_signed_mapper(rom->data, rom->size));
}

static bool power_on(OpenMsx *msx, GfError *error) {
    const GfRom *rom = msx->desc.rom;
    const char *machine = msx->options[OPTION_MACHINE];
    if (!machine && gf_msx_is_disk(rom->data, rom->size))
        return gf_error(error,
                        "%s is a disk, and C-BIOS starts only cartridges; set the option \"machine\" to an "
                        "openMSX machine with a drive whose ROMs you have, such as Philips_NMS_8250",
                        rom->path);
    if (!start_child(msx, (GfBytes){rom->data, rom->size}, error))
        return false;
    if (machine && !gf_link_call(msx->link, error, "use_machine", "s", machine))
        return gf_error_append(error, "; check the option \"machine\", and that its ROMs are in "
                                      "~/.openMSX/share/systemroms or the option \"system_roms\"");
    if (!insert_medium(msx, error) || !gf_link_call(msx->link, error, "power_on", ""))
        return gf_error_prefix(error, "%s", rom->path);
    const char *version = (const char *)gf_link_reply(msx->link).data, *number = strchr(version, ' ');
    msx->emulator.version = msx->version = gf_strdup(number ? number + 1 : version);
    return !msx->desc.battery || gf_link_call(msx->link, error, "set_battery", "b",
                                              (GfBytes){msx->desc.battery, msx->desc.battery_size});
}

static GfEmulator *open_emulator(const GfEmulatorDesc *desc, GfError *error);

const GfAdapter gf_adapter_openmsx = {
    .name = "openmsx",
    .console = &gf_console_msx,
    .how_to_get = "install Debian's openmsx and cbios",
    .find = find_program,
    .open = open_emulator,
};

static GfEmulator *open_emulator(const GfEmulatorDesc *desc, GfError *error) {
    static const GfEmulatorOps ops = {
        .close = close_emulator,
        .run = run,
        .reset = reset,
        .screen = screen,
        .video = video,
        .video_registers = video_registers,
        .read = read_memory,
        .write = write_memory,
        .battery = battery,
        .save_state = save_state,
        .load_state = load_state,
        .trace = trace,
        .watch = watch,
        .before_fork = before_fork,
        .after_fork = after_fork,
    };
    OpenMsx *msx = gf_alloc(1, sizeof *msx);
    msx->emulator = (GfEmulator){&ops, gf_adapter_openmsx.name, NULL};
    msx->desc = *desc;
    gf_records_open(&msx->records, desc->sink, desc->user);
    msx->video = (GfVideo){msx->vram, 0, msx->vdp.registers, msx->vdp.palette, NULL, desc->region};
    msx->program = find_program();
    if (!msx->program)
        gf_error(error, "openmsx is not on the PATH; %s", gf_adapter_openmsx.how_to_get);
    else if (read_options(msx, error) && power_on(msx, error))
        return &msx->emulator;
    close_emulator(&msx->emulator);
    return NULL;
}
