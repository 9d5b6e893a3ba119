/* bare_loop CORE ROM FRAMES: the least that any libretro front end can do, which ci/bench measures against.
   It shares no code with the harness, and looks at no picture. */
#include <dlfcn.h>
#include <libretro.h>
#include <stdio.h>
#include <stdlib.h>

#define CORE(name) ((__typeof__(&(name)))dlsym(core, #name))

static void ignore_log(enum retro_log_level level, const char *format, ...) {
    (void)level, (void)format;
}

static bool environment(unsigned command, void *data) {
    if (command == RETRO_ENVIRONMENT_GET_LOG_INTERFACE)
        ((struct retro_log_callback *)data)->log = ignore_log;
    return command == RETRO_ENVIRONMENT_GET_LOG_INTERFACE || command == RETRO_ENVIRONMENT_SET_PIXEL_FORMAT;
}

static void ignore_video(const void *data, unsigned width, unsigned height, size_t pitch) {
    (void)data, (void)width, (void)height, (void)pitch;
}

static size_t ignore_sound(const int16_t *data, size_t frames) {
    (void)data;
    return frames;
}

static void ignore_poll(void) {
}

static int16_t no_input(unsigned port, unsigned device, unsigned index, unsigned id) {
    (void)port, (void)device, (void)index, (void)id;
    return 0;
}

int main(int argc, char **argv) {
    static char rom[32 << 20];
    void *core = argc == 4 ? dlopen(argv[1], RTLD_LAZY) : NULL;
    FILE *file = core ? fopen(argv[2], "rb") : NULL;
    if (!file) {
        fputs("usage: bare_loop CORE ROM FRAMES\n", stderr);
        return 2;
    }
    struct retro_game_info game = {.path = argv[2], .data = rom, .size = fread(rom, 1, sizeof rom, file)};
    CORE(retro_set_environment)(environment);
    CORE(retro_set_video_refresh)(ignore_video);
    CORE(retro_set_audio_sample_batch)(ignore_sound);
    CORE(retro_set_input_poll)(ignore_poll);
    CORE(retro_set_input_state)(no_input);
    CORE(retro_init)();
    if (!CORE(retro_load_game)(&game))
        return 1;
    void (*run)(void) = CORE(retro_run);
    for (long frames = strtol(argv[3], NULL, 10); frames > 0; frames--)
        run();
    return 0;
}
