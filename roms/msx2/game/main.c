#include "game.h"
#include "pace.h"
#include "space.h"

/* The build makes a ROM for each method. */
#ifndef DRAW
#define DRAW layers_draw
#endif

LayerObject objects[OBJECT_COUNT];
uint8_t game_clock;
uint16_t pictures_shown;

uint8_t count_down(uint8_t timer, uint8_t ticks) {
    return timer > ticks ? timer - ticks : 0;
}

void main(void) {
    static Pace pace;

    layers_init(&space);
    scenery_start();
    player_start();
    pace_start(&pace);
    for (;;) {
        stars_erase();
        DRAW(objects, OBJECT_COUNT);
        stars_draw(stars, STAR_COUNT);
        layers_flip();
        pictures_shown++;

        uint8_t ticks = pace_ticks(&pace);
        game_clock += ticks;
        scenery_update(ticks);
        enemies_update(ticks);
        player_update(ticks, controls_read());
    }
}
