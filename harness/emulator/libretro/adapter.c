#include "emulator/libretro/host.h"

static const GfEmulatorOps ops = {
    .close = gf_retro_close,
    .run = gf_retro_run,
    .reset = gf_retro_reset,
    .screen = gf_retro_screen,
    .read = gf_retro_read,
    .write = gf_retro_write,
    .battery = gf_retro_battery,
    .save_state = gf_retro_save_state,
    .load_state = gf_retro_load_state,
    .hear = gf_retro_hear,
};

static char *find(void) {
    return NULL;
}

static GfEmulator *open_core(const GfEmulatorDesc *run, GfError *error) {
    static const GfRetroDesc desc = {.adapter = &gf_adapter_libretro, .ops = &ops, .keeps_folder = true};
    return (GfEmulator *)gf_retro_open(sizeof(GfRetro), &desc, run, error);
}

const GfAdapter gf_adapter_libretro = {
    .name = "libretro",
    .console = &gf_console_other,
    .how_to_get = "name any libretro core's file with --core",
    .find = find,
    .open = open_core,
};
