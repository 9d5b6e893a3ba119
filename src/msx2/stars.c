#include "stars.h"

#include "layers.h"
#include "vdp.h"

/* A byte of a page as it was before a star went in. Stars are drawn last and erased first, so it is still
 * right. */
typedef struct {
    uint8_t x, y, byte;
} Covered;

static Covered covered[2][STARS_MAX];
static uint8_t covered_count[2];

void stars_erase(void) {
    uint8_t left = covered_count[layers_hidden_page];
    covered_count[layers_hidden_page] = 0;
    /* Backwards, as two stars may share a byte. */
    for (const Covered *place = &covered[layers_hidden_page][left]; left; left--) {
        place--;
        vdp_seek(layers_hidden_page, place->x, place->y, VDP_WRITE);
        vdp_data_port = place->byte;
    }
}

void stars_draw(const Star *stars, uint8_t count) {
    static Star star;
    static uint8_t drawn;
    static Covered *place;

    if (count > STARS_MAX) {
        count = STARS_MAX;
    }
    place = covered[layers_hidden_page];
    drawn = 0;
    vdp_wait_engine();
    for (; count; count--) {
        star = *stars++;
        uint8_t pixel = 0x0F;
        if (!(star.x & 1)) {
            pixel = 0xF0;
            star.color <<= 4;
        }
        vdp_seek(layers_hidden_page, star.x, star.y, VDP_READ);
        uint8_t byte = vdp_data_port;
        if (!(byte & pixel)) {
            vdp_seek(layers_hidden_page, star.x, star.y, VDP_WRITE);
            vdp_data_port = byte | star.color;
            place->x = star.x;
            place->y = star.y;
            place->byte = byte;
            place++;
            drawn++;
        }
    }
    covered_count[layers_hidden_page] = drawn;
}
