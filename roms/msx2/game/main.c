#include "game.h"
#include "pace.h"
#include "space.h"

/* The build makes a ROM for each method. */
#ifndef DRAW
#define DRAW layers_draw
#endif

LayerObject objects[OBJECT_COUNT];
uint8_t game_clock, ticks, half_ticks, quarter_ticks;
uint16_t pictures_shown;

uint8_t count_down(uint8_t timer) {
    return timer > ticks ? timer - ticks : 0;
}

static void advance_clock(uint8_t passed) {
    ticks = passed;
    half_ticks = (uint8_t)(passed + (game_clock & 1)) >> 1;
    quarter_ticks = (uint8_t)(passed + (game_clock & 3)) >> 2;
    game_clock += passed;
}

/* The scenery is drawn whole twice in each page before it rests. That takes longer than a picture may, so it
 * is done before the clock starts. */
static void settle_scenery(void) {
    enum { PICTURES = 4 };
    for (uint8_t i = 0; i < PICTURES; i++) {
        DRAW(objects, FIRST_ENEMY);
        layers_flip();
    }
}

void main(void) {
    static Pace pace;

    layers_init(&space);
    scenery_start();
    player_start();
    settle_scenery();
    pace_start(&pace);
    for (;;) {
        stars_erase();
        DRAW(objects, OBJECT_COUNT);
        stars_draw(stars, STAR_COUNT);
        layers_flip();
        pictures_shown++;

        advance_clock(pace_ticks(&pace));
        scenery_update();
        enemies_update();
        player_update(controls_read());
    }
}
