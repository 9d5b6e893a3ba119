#include "stars.h"

#include "placement.h"

#include <string.h>

/* A byte of a page as it was before a star went in. Stars are drawn last and erased first, so it holds. */
typedef struct {
    VdpAddress address;
    uint8_t byte;
} Covered;

/* Each page's list grows downwards, so that it is undone in reverse: two stars may share a byte. */
static Covered lists[2][STARS_MAX];

static Covered covered, *list_start;
static uint8_t drawn, color, pixel_mask;

void stars_erase(void) {
    uint8_t left = layers_star_counts[layers_hidden_page];
    layers_star_counts[layers_hidden_page] = 0;
    for (const Covered *next = &lists[layers_hidden_page][STARS_MAX - left]; left; left--, next++) {
        vdp_seek(&next->address);
        vdp_data_port = next->byte;
    }
}

/* A line is 128 bytes. */
static void locate(const uint8_t *field) {
    uint8_t x = *field++, y = *field++;
    color = *field;
    pixel_mask = 0x0F;
    if (!(x & 1)) {
        pixel_mask = 0xF0;
        color <<= 4;
    }
    x >>= 1;
    if (y & 1) {
        x |= 0x80;
    }
    covered.address.low = x;
    covered.address.high = y >> 1 & 0x3F;
    uint8_t bank = layers_hidden_page << 1;
    if (y & 0x80) {
        bank++;
    }
    covered.address.bank = bank;
}

static void draw_star(const Star *star) {
    locate(&star->x);
    vdp_seek(&covered.address);
    covered.byte = vdp_data_port;
    if (covered.byte & pixel_mask) {
        return;
    }
    covered.address.high |= VDP_WRITE;
    vdp_seek(&covered.address);
    vdp_data_port = covered.byte | color;
    memcpy(--list_start, &covered, sizeof covered);
    drawn++;
}

void stars_draw(const Star *stars, uint8_t count) {
    if (count > STARS_MAX) {
        count = STARS_MAX;
    }
    list_start = lists[layers_hidden_page] + STARS_MAX;
    drawn = 0;
    vdp_wait_engine();
    for (; count; count--) {
        draw_star(stars++);
    }
    layers_star_counts[layers_hidden_page] = drawn;
}
