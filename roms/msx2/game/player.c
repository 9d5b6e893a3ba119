/* The ship and its shots. */
#include "game.h"
#include "space.h"
#include "vdp.h"

#include <stddef.h>

enum { SHIP_WIDTH = 30, SHIP_HEIGHT = 14, SHIP_SPEED = 20, SHIP_HULL = 4, START_X = 12, START_Y = 88 };
enum { SHOT_WIDTH = 8, SHOT_SPEED = 5, GUN_Y = 6, RELOAD_TICKS = 14, SHIELD_TICKS = 120 };

int16_t ship_x, ship_y;
uint8_t spare_ships;
bool game_over;
static uint8_t reload, shield, blast;
static bool was_firing;

static void launch(void) {
    ship_x = START_X * FINE;
    ship_y = START_Y * FINE;
    objects[SHIP].image = &space_images[SPACE_SHIP];
    objects[SHIP].x = START_X;
    objects[SHIP].y = START_Y;
    show_spares(spare_ships);
}

void player_start(void) {
    game_over = false;
    spare_ships = MAX_SPARES;
    objects[BANNER].image = NULL;
    score_clear();
    enemies_start();
    launch();
}

static int16_t clamp(int16_t value, int16_t least, int16_t most) {
    return value < least ? least : value > most ? most : value;
}

static void steer(uint8_t ticks, uint8_t controls) {
    int16_t step = ticks * (uint8_t)SHIP_SPEED;
    if (controls & (LEFT | RIGHT)) {
        ship_x = clamp(ship_x + (controls & LEFT ? -step : step), 0, (SCREEN_WIDTH - SHIP_WIDTH) * FINE);
    }
    if (controls & (UP | DOWN)) {
        ship_y = clamp(ship_y + (controls & UP ? -step : step), FIELD_TOP * FINE,
                       (FIELD_BOTTOM - SHIP_HEIGHT) * FINE);
    }
    objects[SHIP].x = ship_x >> FINE_BITS;
    objects[SHIP].y = ship_y >> FINE_BITS;
    objects[SHIP].image = &space_images[SPACE_SHIP] + (game_clock >> 2 & 1);
}

static void update_shots(uint8_t ticks, bool firing) {
    reload = count_down(reload, ticks);
    for (LayerObject *shot = &objects[FIRST_SHOT]; shot != &objects[FIRST_SHOT + SHOT_COUNT]; shot++) {
        if (shot->image) {
            /* All the way that it came counts, or at a low picture rate it would pass through enemies. */
            uint8_t from = (uint8_t)shot->x;
            shot->x += ticks * (uint8_t)SHOT_SPEED;
            uint8_t to = (uint8_t)clamp(shot->x + SHOT_WIDTH, 0, SCREEN_WIDTH - 1);
            if (enemies_strike(from, to, (uint8_t)shot->y + 1, 1) || shot->x >= SCREEN_WIDTH) {
                shot->image = NULL;
            }
        } else if (firing && !reload) {
            reload = RELOAD_TICKS;
            shot->image = &space_images[SPACE_SHOT];
            shot->x = objects[SHIP].x + SHIP_WIDTH - SHOT_WIDTH;
            shot->y = objects[SHIP].y + GUN_Y;
        }
    }
}

static void fly(uint8_t ticks, uint8_t controls) {
    steer(ticks, controls);
    shield = count_down(shield, ticks);
    uint8_t x = (uint8_t)objects[SHIP].x;
    if (shield) {
        if (shield & 8) {
            objects[SHIP].image = NULL;
        }
    } else if (enemies_strike(x + SHIP_HULL, x + SHIP_WIDTH - SHIP_HULL, (uint8_t)objects[SHIP].y + GUN_Y,
                              SHIP_HULL)) {
        blast = BLAST_TICKS;
        objects[SHIP].x += SHIP_HULL;
        objects[SHIP].image = blast_image(blast);
    }
}

static void burst(uint8_t ticks) {
    blast = count_down(blast, ticks);
    if (blast) {
        objects[SHIP].image = blast_image(blast);
    } else if (spare_ships) {
        spare_ships--;
        shield = SHIELD_TICKS;
        launch();
    } else {
        game_over = true;
        objects[SHIP].image = NULL;
        objects[BANNER].image = &space_images[SPACE_GAME_OVER];
        objects[BANNER].x = (SCREEN_WIDTH - space_images[SPACE_GAME_OVER].width) / 2;
        objects[BANNER].y = START_Y;
    }
}

void player_update(uint8_t ticks, uint8_t controls) {
    bool firing = controls & FIRE;
    if (blast) {
        burst(ticks);
    } else if (!game_over) {
        fly(ticks, controls);
    } else if (firing && !was_firing) {
        player_start();
    }
    was_firing = firing;
    update_shots(ticks, firing && !blast && !game_over);
}
