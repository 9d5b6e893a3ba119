#include "stars.h"

#include "placement.h"

/* A byte of a page as it was before a star went in. Stars are drawn last and erased first, so it holds. */
typedef struct {
    VdpAddress address;
    uint8_t byte;
} Covered;

/* Each page's list grows downwards, so that it is undone in reverse: two stars may share a byte. */
static Covered lists[2][STARS_MAX];

static Covered covered, *list_start;
static uint8_t color, pixel_mask, first_bank, stars_left, drawn;

static void restore(const Covered *next) {
    do {
        vdp_seek(&next->address);
        vdp_data_port = next->byte;
        next++;
    } while (--stars_left);
}

void stars_erase(void) {
    stars_left = layers_star_counts[layers_hidden_page];
    if (stars_left) {
        layers_star_counts[layers_hidden_page] = 0;
        restore(&lists[layers_hidden_page][STARS_MAX - stars_left]);
    }
}

/* A line is 128 bytes. */
static void locate(const uint8_t *field) {
    uint8_t x = *field++, y = *field++;
    if (x & 1) {
        color = *field;
        pixel_mask = 0x0F;
    } else {
        color = *field << 4;
        pixel_mask = 0xF0;
    }
    x >>= 1;
    if (y & 1) {
        x |= 0x80;
    }
    covered.address.low = x;
    covered.address.high = y >> 1 & 0x3F;
    uint8_t bank = first_bank;
    if (y & 0x80) {
        bank++;
    }
    covered.address.bank = bank;
}

static void note_covered(uint8_t *byte) {
    *--byte = covered.byte;
    *--byte = covered.address.high;
    *--byte = covered.address.low;
    *--byte = covered.address.bank;
    list_start = (Covered *)byte;
    drawn++;
}

static void draw_located(void) {
    vdp_seek(&covered.address);
    uint8_t byte = vdp_data_port;
    if (byte & pixel_mask) {
        return;
    }
    covered.byte = byte;
    color |= byte;
    covered.address.high |= VDP_WRITE;
    vdp_seek(&covered.address);
    vdp_data_port = color;
    note_covered((uint8_t *)list_start);
}

static void draw_stars(const Star *star) {
    do {
        locate(&star->x);
        draw_located();
        star++;
    } while (--stars_left);
}

void stars_draw(const Star *stars, uint8_t count) {
    stars_left = count > STARS_MAX ? STARS_MAX : count;
    list_start = lists[layers_hidden_page] + STARS_MAX;
    first_bank = layers_hidden_page << 1;
    drawn = 0;
    vdp_wait_engine();
    if (stars_left) {
        draw_stars(stars);
    }
    layers_star_counts[layers_hidden_page] = drawn;
}
