#include "console/console.h"

static const char *const none[] = {NULL};

const GfConsole gf_console_other = {
    .id = "other",
    .name = "this console",
    .default_emulator = "libretro",
    .address_mask = UINT32_MAX,
    .areas = (const GfMemoryArea[]){{0}},
    .timing = {{.hertz = 60}, {.hertz = 50}},
    .buttons = (const char *const[]){"up", "down", "left", "right", "a", "b", "x", "y", "l", "r", "start",
                                     "select", NULL},
    .fatal_functions = none,
    .views = none,
    .planes = none,
};
