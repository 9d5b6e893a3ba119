/* What odd_libretro.so does, for the tests that run it. */
#pragma once

#include <stdint.h>

/* Its ROM. */
typedef struct {
    uint8_t pixel_format;    /* a retro_pixel_format */
    uint8_t options_version; /* in which it declares `odd_colour`: "red", "green" (the default) or "blue" */
} OddRom;

/* Its system RAM. */
typedef struct {
    uint32_t frames, seconds;
    uint16_t pads[2];
} OddRam;

/* It gives a picture of one colour on odd frames, one pixel wider each time, and repeats it on even ones. */
enum { ODD_FIRST_WIDTH = 8, ODD_HEIGHT = 3, ODD_SAMPLES = 100, ODD_RATE = 6000, ODD_BATTERY = 16 };
/* While the second pad holds L it aborts, with R it hangs, and with X it exits as if all were well. */

/* Its memory map has the battery's RAM here, on every second address, and then again and again. */
enum { ODD_MAPPED = 0x8000 };
