/* The smallest program that shows what an emulator can do. It turns the screen red, and then adds one to a
   byte of RAM at each vertical blank, until "up" on the first pad makes it crash. It is machine code, so that
   building goldframe takes no cross compiler. */
#pragma once

#include <stdint.h>

enum { GF_TRIAL_ROM_SIZE = 16384 };

typedef struct {
    void (*write)(uint8_t *rom); /* into GF_TRIAL_ROM_SIZE zeros */
    uint32_t counter;            /* the byte's address */
} GfTrialRom;
