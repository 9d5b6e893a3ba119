#include "core.h"

#include <libretro.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PITCH = 256 };

static retro_environment_t environment;
static retro_video_refresh_t video;
static retro_audio_sample_t sample;
static retro_audio_sample_batch_t samples;
static retro_input_state_t input;
static OddRom rom;
static OddRam ram;
static uint8_t battery[ODD_BATTERY];

static void declare_options(void) {
    static struct retro_variable oldest[] = {{"odd_colour", "Colour; green|red|blue"}, {0}};
    static struct retro_core_option_definition old[] = {
        {.key = "odd_colour",
         .values = {{.value = "red"}, {.value = "green"}, {.value = "blue"}},
         .default_value = "green"},
        {0}};
    static struct retro_core_option_v2_definition new[] = {
        {.key = "odd_colour",
         .values = {{.value = "red"}, {.value = "green"}, {.value = "blue"}},
         .default_value = "green"},
        {0}};
    if (rom.options_version == 0)
        environment(RETRO_ENVIRONMENT_SET_VARIABLES, oldest);
    else if (rom.options_version == 1)
        environment(RETRO_ENVIRONMENT_SET_CORE_OPTIONS_INTL, &(struct retro_core_options_intl){.us = old});
    else
        environment(RETRO_ENVIRONMENT_SET_CORE_OPTIONS_V2,
                    &(struct retro_core_options_v2){.definitions = new});
}

bool retro_load_game(const struct retro_game_info *game) {
    struct retro_log_callback logger;
    environment(RETRO_ENVIRONMENT_GET_LOG_INTERFACE, &logger);
    FILE *file = fopen(game->path, "rb");
    bool is_whole = file && fread(&rom, sizeof rom, 1, file) == 1;
    if (file)
        fclose(file);
    if (!is_whole) {
        logger.log(RETRO_LOG_ERROR, "it needs %zu bytes\n", sizeof rom);
        return false;
    }
    declare_options();
    struct retro_memory_descriptor mapped = {
        .ptr = battery, .start = ODD_MAPPED, .select = ODD_MAPPED, .disconnect = 1, .len = sizeof battery};
    environment(RETRO_ENVIRONMENT_SET_MEMORY_MAPS, &(struct retro_memory_map){&mapped, 1});
    return rom.pixel_format == RETRO_PIXEL_FORMAT_0RGB1555 ||
           environment(RETRO_ENVIRONMENT_SET_PIXEL_FORMAT, &(enum retro_pixel_format){rom.pixel_format});
}

static void draw(void) {
    static const uint32_t colours[3][3] = {
        [RETRO_PIXEL_FORMAT_0RGB1555] = {0x7C00, 0x03E0, 0x001F},
        [RETRO_PIXEL_FORMAT_XRGB8888] = {0x12FF0000, 0x1200FF00, 0x120000FF},
        [RETRO_PIXEL_FORMAT_RGB565] = {0xF800, 0x07E0, 0x001F},
    };
    static union {
        uint16_t narrow[PITCH / 2];
        uint32_t wide[PITCH / 4];
    } rows[ODD_HEIGHT];
    struct retro_variable option = {.key = "odd_colour"};
    environment(RETRO_ENVIRONMENT_GET_VARIABLE, &option);
    uint32_t colour = colours[rom.pixel_format][strcspn("rgb", (char[]){*option.value, 0})];
    unsigned width = ODD_FIRST_WIDTH + ram.frames / 2 % 32;
    for (unsigned i = 0; i < width * ODD_HEIGHT; i++)
        if (rom.pixel_format == RETRO_PIXEL_FORMAT_XRGB8888)
            rows[i / width].wide[i % width] = colour;
        else
            rows[i / width].narrow[i % width] = (uint16_t)colour;
    video(ram.frames % 2 ? rows : NULL, width, ODD_HEIGHT, PITCH);
    /* A frontend may not count on the picture once the call is over. */
    memset(rows, 0, sizeof rows);
}

static void fail_on_demand(void) {
    if (input(1, RETRO_DEVICE_JOYPAD, 0, RETRO_DEVICE_ID_JOYPAD_L))
        abort();
    while (input(1, RETRO_DEVICE_JOYPAD, 0, RETRO_DEVICE_ID_JOYPAD_R))
        pause();
    if (input(1, RETRO_DEVICE_JOYPAD, 0, RETRO_DEVICE_ID_JOYPAD_X))
        _exit(0);
}

void retro_run(void) {
    fail_on_demand();
    printf("chatter in frame %u\n", ++ram.frames);
    ram.seconds = (uint32_t)time(NULL);
    ram.pads[0] = (uint16_t)input(0, RETRO_DEVICE_JOYPAD, 0, RETRO_DEVICE_ID_JOYPAD_MASK);
    ram.pads[1] = (uint16_t)input(1, RETRO_DEVICE_JOYPAD, 0, RETRO_DEVICE_ID_JOYPAD_START);
    draw();
    sample(0, 0);
    samples((int16_t[2 *ODD_SAMPLES]){0}, ODD_SAMPLES - 1);
}

void retro_get_system_info(struct retro_system_info *info) {
    *info = (struct retro_system_info){"Odd", "1.0", "odd", .need_fullpath = true};
}

void retro_get_system_av_info(struct retro_system_av_info *info) {
    *info = (struct retro_system_av_info){.timing = {(double)ODD_RATE / ODD_SAMPLES, ODD_RATE}};
}

void *retro_get_memory_data(unsigned id) {
    return id == RETRO_MEMORY_SAVE_RAM ? (void *)battery : &ram;
}

size_t retro_get_memory_size(unsigned id) {
    return id == RETRO_MEMORY_SAVE_RAM ? sizeof battery : sizeof ram;
}

unsigned retro_api_version(void) {
    return RETRO_API_VERSION;
}
void retro_set_environment(retro_environment_t callback) {
    environment = callback;
}
void retro_set_video_refresh(retro_video_refresh_t callback) {
    video = callback;
}
void retro_set_audio_sample(retro_audio_sample_t callback) {
    sample = callback;
}
void retro_set_audio_sample_batch(retro_audio_sample_batch_t callback) {
    samples = callback;
}
void retro_set_input_state(retro_input_state_t callback) {
    input = callback;
}
void retro_set_input_poll(retro_input_poll_t callback) {
    (void)callback;
}
void retro_set_controller_port_device(unsigned port, unsigned device) {
    (void)port, (void)device;
}
void retro_init(void) {
    fputs("chatter at the start\n", stderr);
}
void retro_deinit(void) {
    puts("chatter at the end");
}
void retro_unload_game(void) {
}
void retro_reset(void) {
}
size_t retro_serialize_size(void) {
    return 0;
}
bool retro_serialize(void *data, size_t size) {
    return data && size;
}
bool retro_unserialize(const void *data, size_t size) {
    return data && size;
}
