#include "emulator/libretro/callbacks.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { ENABLE_VIDEO = 1, ENABLE_AUDIO = 2 };

GfRetro *gf_retro;

/* In the order of RETRO_DEVICE_ID_JOYPAD_. */
static const char *const retropad[] = {"b",     "y", "select", "start", "up", "down", "left",
                                       "right", "a", "x",      "l",     "r",  NULL};

static uint16_t retropad_of(uint32_t held) {
    const char *const *names = gf_retro->run.rom->console->buttons;
    uint16_t pad = 0;
    for (int button = 0; held >> button && names[button]; button++) {
        int id =
            gf_retro->desc.buttons ? gf_retro->desc.buttons[button] : gf_index_of(retropad, names[button]);
        if (held >> button & 1 && id >= 0)
            pad |= 1U << id;
    }
    return pad;
}

void gf_retro_set_input(const GfInput *input) {
    if (gf_input_equal(gf_retro->input, *input))
        return;
    gf_retro->input = *input;
    for (int port = 0; port < GF_PADS; port++)
        gf_retro->pads[port] = retropad_of(input->pads[port]);
}

static int16_t on_input_state(unsigned port, unsigned device, unsigned index, unsigned id) {
    (void)index;
    device &= RETRO_DEVICE_MASK;
    if (device != RETRO_DEVICE_JOYPAD || port >= GF_PADS)
        return 0;
    if (id == RETRO_DEVICE_ID_JOYPAD_MASK)
        return (int16_t)gf_retro->pads[port];
    return id <= RETRO_DEVICE_ID_JOYPAD_R3 && gf_retro->pads[port] >> id & 1;
}

static void on_input_poll(void) {
    if (gf_retro->at_input)
        longjmp(*gf_retro->at_input, 1);
}

static void on_video(const void *pixels, unsigned width, unsigned height, size_t pitch) {
    gf_frame_take(&gf_retro->frame, pixels, (int)width, (int)height, pitch, !gf_retro->desc.keeps_frame);
}

/* A core may change its rate, as mGBA does with the game's. Samples are then dropped or repeated. */
static void resample(const int16_t *stereo, size_t frames) {
    int16_t *out = NULL;
    for (size_t i = 0; i < frames; i++) {
        gf_retro->sound_owed += gf_retro->sound_rate / gf_retro->av.timing.sample_rate;
        while (gf_retro->sound_owed >= 1) {
            memcpy(arraddnptr(out, 2), stereo + 2 * i, 2 * sizeof *out);
            gf_retro->sound_owed -= 1;
        }
    }
    if (out)
        gf_retro->sound(gf_retro->sound_user, out, arrlenu(out) / 2);
    arrfree(out);
}

static size_t on_samples(const int16_t *stereo, size_t frames) {
    if (!gf_retro->sound || gf_retro->av.timing.sample_rate <= 0)
        return frames;
    if (gf_retro->av.timing.sample_rate == gf_retro->sound_rate)
        gf_retro->sound(gf_retro->sound_user, stereo, frames);
    else
        resample(stereo, frames);
    return frames;
}

static void on_sample(int16_t left, int16_t right) {
    on_samples((const int16_t[]){left, right}, 1);
}

static void on_log(enum retro_log_level level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!gf_retro->has_game && level >= RETRO_LOG_ERROR)
        vsnprintf(gf_retro->complaint, sizeof gf_retro->complaint, format, arguments);
    else if (gf_retro->has_game && gf_retro->desc.log)
        gf_retro->desc.log(gf_retro, format, arguments);
    va_end(arguments);
}

static void take_memory_map(const struct retro_memory_map *map) {
    arrfree(gf_retro->regions);
    for (unsigned i = 0; i < map->num_descriptors; i++)
        arrput(gf_retro->regions, map->descriptors[i]);
}

static bool lists_extension(const char *list, const char *extension) {
    GF_AUTO char *copy = gf_strdup(list);
    for (char *rest = copy; rest;)
        if (strcasecmp(strsep(&rest, "|"), extension) == 0)
            return true;
    return false;
}

static void take_overrides(const struct retro_system_content_info_override *override) {
    for (; override && override->extensions; override++)
        if (lists_extension(override->extensions, gf_retro->game.ext)) {
            gf_retro->needs_file = override->need_fullpath;
            return;
        }
}

/* Environment calls by which the core tells the host something. */
static bool take_setting(unsigned command, const void *data) {
    switch (command) {
    case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT:
        if (*(const enum retro_pixel_format *)data > RETRO_PIXEL_FORMAT_RGB565)
            return false;
        gf_retro->frame.format = *(const enum retro_pixel_format *)data;
        return true;
    case RETRO_ENVIRONMENT_SET_MEMORY_MAPS:
        take_memory_map(data);
        return true;
    case RETRO_ENVIRONMENT_SET_SYSTEM_AV_INFO:
        gf_retro->av = *(const struct retro_system_av_info *)data;
        return true;
    case RETRO_ENVIRONMENT_SET_FRAME_TIME_CALLBACK:
        gf_retro->frame_time = *(const struct retro_frame_time_callback *)data;
        return true;
    case RETRO_ENVIRONMENT_SET_CONTENT_INFO_OVERRIDE:
        take_overrides(data);
        return true;
    case RETRO_ENVIRONMENT_SET_HW_RENDER:
        snprintf(gf_retro->complaint, sizeof gf_retro->complaint, "it draws with a graphics card");
        return false;
    case RETRO_ENVIRONMENT_SHUTDOWN:
        gf_retro->has_quit = true;
        return true;
    case RETRO_ENVIRONMENT_SET_GEOMETRY: /* each frame brings its own size */
    case RETRO_ENVIRONMENT_GET_INPUT_BITMASKS:
        return true;
    default:
        return false;
    }
}

static const char *system_folder(void) {
    const char *chosen = gf_core_options_get(&gf_retro->options, GF_SYSTEM_FOLDER_OPTION);
    if (chosen)
        return chosen;
    return gf_retro->folder ? gf_retro->folder : GF_NO_FOLDER;
}

static bool on_environment(unsigned command, void *data) {
    switch (command) {
    case RETRO_ENVIRONMENT_GET_AUDIO_VIDEO_ENABLE:
        if (data)
            *(int *)data = ENABLE_VIDEO | ENABLE_AUDIO;
        return true;
    case RETRO_ENVIRONMENT_GET_CAN_DUPE:
        *(bool *)data = true;
        return true;
    case RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY:
        *(const char **)data = system_folder();
        return true;
    case RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY:
        *(const char **)data = gf_retro->folder ? gf_retro->folder : GF_NO_FOLDER;
        return true;
    case RETRO_ENVIRONMENT_GET_LOG_INTERFACE:
        ((struct retro_log_callback *)data)->log = on_log;
        return true;
    case RETRO_ENVIRONMENT_GET_GAME_INFO_EXT:
        *(const struct retro_game_info_ext **)data = &gf_retro->game;
        return gf_retro->game.full_path != NULL;
    default:
        if (gf_core_options_answer(&gf_retro->options, command, data))
            return true;
        return take_setting(command, data);
    }
}

void gf_retro_connect(void) {
    const GfCore *core = &gf_retro->core;
    core->set_environment(on_environment);
    core->set_video_refresh(on_video);
    core->set_audio_sample(on_sample);
    core->set_audio_sample_batch(on_samples);
    core->set_input_poll(on_input_poll);
    core->set_input_state(on_input_state);
}
