/* Frames, pictures, sound and states. */
#include "base/memory.h"
#include "emulator/libretro/callbacks.h"

int gf_retro_run(GfEmulator *emulator, const GfInput *input, int frames, bool draw, GfError *error) {
    GfRetro *retro = (GfRetro *)emulator;
    int ran = 0;
    gf_core_hush();
    gf_retro_set_input(input);
    while (ran < frames && !retro->has_quit) {
        ran++;
        if (retro->desc.before_frame)
            retro->desc.before_frame(retro, frames - ran, draw);
        if (retro->frame_time.callback)
            retro->frame_time.callback(retro->frame_time.reference);
        retro->core.run();
        retro->stop = (GfStop){0};
        if (retro->av.timing.fps > 0)
            gf_core_advance_clock(1 / retro->av.timing.fps);
        if (retro->desc.after_frame)
            retro->desc.after_frame(retro);
        if (gf_events_end_frame(&retro->events))
            break;
    }
    gf_core_unhush();
    if (!retro->has_quit)
        return ran;
    gf_error(error, "%s: %s has shut itself down", retro->run.rom->path, retro->core.info.library_name);
    return 0;
}

void gf_retro_run_until_input(GfRetro *retro) {
    jmp_buf at_input;
    retro->at_input = &at_input;
    if (setjmp(at_input) == 0)
        retro->core.run();
    retro->at_input = NULL;
}

bool gf_retro_reset(GfEmulator *emulator, GfError *error) {
    (void)error;
    gf_core_hush();
    ((GfRetro *)emulator)->core.reset();
    gf_core_unhush();
    return true;
}

const GfImage *gf_retro_screen(GfEmulator *emulator, GfError *error) {
    GfRetro *retro = (GfRetro *)emulator;
    const GfImage *image = gf_frame_image(&retro->frame, retro->desc.colour);
    if (!image)
        gf_error(error, "%s has drawn no picture yet; run a frame first", retro->core.info.library_name);
    return image;
}

uint8_t *gf_retro_save_state(GfEmulator *emulator, size_t *size, GfError *error) {
    const GfCore *core = &((GfRetro *)emulator)->core;
    gf_core_hush();
    *size = core->serialize_size();
    uint8_t *state = gf_alloc(*size + 1, 1);
    bool saved = false;
    if (*size > 0)
        saved = core->serialize(state, *size);
    gf_core_unhush();
    if (saved)
        return state;
    free(state);
    gf_error(error, "%s cannot save its state", core->info.library_name);
    return NULL;
}

bool gf_retro_load_state(GfEmulator *emulator, const uint8_t *state, size_t size, GfError *error) {
    const GfCore *core = &((GfRetro *)emulator)->core;
    gf_core_hush();
    bool loaded = core->unserialize(state, size);
    gf_core_unhush();
    if (!loaded)
        return gf_error(error, "%s cannot load the saved state", core->info.library_name);
    return true;
}

bool gf_retro_stop_at(GfEmulator *emulator, uint32_t cycle, GfStopHook hook, void *user, GfError *error) {
    if (!gf_emulator_can(emulator, GF_CAN_STOP, error))
        return false;
    ((GfRetro *)emulator)->stop = (GfStop){.hook = hook, .user = user, .cycle = cycle};
    return true;
}

double gf_retro_hear(GfEmulator *emulator, GfSoundSink sink, void *user) {
    GfRetro *retro = (GfRetro *)emulator;
    retro->sound = sink;
    retro->sound_user = user;
    retro->sound_rate = retro->av.timing.sample_rate;
    return retro->sound_rate;
}
