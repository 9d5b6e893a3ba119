#include "pace.h"

#include "vdp.h"

/* A line takes the same time at both rates. Counting in lines is exact, where 6 to 5 would be 0.4% out. */
enum { LINES_60HZ = 262, LINES_50HZ = 313, MAX_FRAMES = 180 };

static uint16_t read_jiffy(void) {
    /* The interrupt must not come between the two bytes. */
    __asm__("di");
    uint16_t now = JIFFY;
    __asm__("ei");
    return now;
}

void pace_start(Pace *pace) {
    pace->jiffy = read_jiffy();
    pace->spare_lines = 0;
}

uint8_t pace_ticks(Pace *pace) {
    uint16_t now = read_jiffy();
    uint16_t frames = now - pace->jiffy;
    pace->jiffy = now;
    if (frames > MAX_FRAMES) {
        frames = MAX_FRAMES;
    }

    uint8_t ticks = (uint8_t)frames;
    if (RG9SAV & VDP_MODE3_50HZ) {
        pace->spare_lines += frames * (LINES_50HZ - LINES_60HZ);
        for (; pace->spare_lines >= LINES_60HZ; pace->spare_lines -= LINES_60HZ) {
            ticks++;
        }
    }
    return ticks;
}
