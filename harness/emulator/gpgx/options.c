#include "emulator/gpgx/options.h"

#include <glib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "console/megadrive/cartridge.h"

#define REGION_OPTION "genesis_plus_gx_region_detect"
/* goldframe's own option, which the core never sees. */
#define PAD_OPTION "pad_buttons"

bool gf_gpgx_read_options(const GfEmulatorDesc *run, unsigned *device, const char ***rest, GfError *error) {
    static const char *const pads[] = {"3", "6", NULL}; /* in the order of the core's devices */
    const char *pad = "6";
    const char *region = run->region == GF_PAL ? "pal" : "ntsc";
    for (const char *const *pair = run->options; *pair; pair += 2) {
        if (strcmp(pair[0], REGION_OPTION) == 0 && !g_str_has_prefix(pair[1], region))
            return gf_error(error,
                            "option %s can only choose between \"ntsc-u\" and \"ntsc-j\"; give the region as "
                            "\"ntsc\" or \"pal\" instead",
                            pair[0]);
        if (strcmp(pair[0], PAD_OPTION) == 0) {
            pad = pair[1];
            continue;
        }
        arrput(*rest, pair[0]);
        arrput(*rest, pair[1]);
    }
    arrput(*rest, NULL);
    int index = gf_index_of(pads, pad);
    if (index < 0)
        return gf_error(error, "option " PAD_OPTION " is \"%s\"; a pad has 3 or 6", pad);
    *device = RETRO_DEVICE_SUBCLASS(RETRO_DEVICE_JOYPAD, index);
    return true;
}

bool gf_gpgx_set_region(GfRetro *retro, GfError *error) {
    (void)error;
    const GfRom *rom = retro->run.rom;
    const char *ntsc = gf_md_is_japanese(rom->data, rom->size) ? "ntsc-j" : "ntsc-u";
    gf_core_options_set(&retro->options, REGION_OPTION, retro->run.region == GF_PAL ? "pal" : ntsc);
    return true;
}

bool gf_gpgx_has_plain_options(const GfEmulatorDesc *run) {
    for (const char *const *pair = run->options; *pair; pair += 2)
        if (strcmp(pair[0], REGION_OPTION) != 0 && strcmp(pair[0], PAD_OPTION) != 0)
            return false;
    return true;
}
