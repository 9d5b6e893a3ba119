/* The ship and its shots. */
#include "game.h"
#include "space.h"
#include "vdp.h"

#include <stddef.h>

enum { SHIP_WIDTH = 30, SHIP_HEIGHT = 14, GRAZE = 4, START_X = 12, START_Y = 88 };
enum { SHOT_WIDTH = 8, SHOT_HEIGHT = 3, GUN_Y = 6, RELOAD_TICKS = 14, SHIELD_TICKS = 120 };

uint8_t spare_ships;
bool game_over;
static uint8_t reload, shield, blast;
static bool was_firing;

static void launch(void) {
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

static void steer(uint8_t controls) {
    int16_t step = (uint8_t)(ticks + quarter_ticks);
    if (controls & (LEFT | RIGHT)) {
        objects[SHIP].x =
            clamp(objects[SHIP].x + (controls & LEFT ? -step : step), 0, SCREEN_WIDTH - SHIP_WIDTH);
    }
    if (controls & (UP | DOWN)) {
        objects[SHIP].y =
            clamp(objects[SHIP].y + (controls & UP ? -step : step), FIELD_TOP, FIELD_BOTTOM - SHIP_HEIGHT);
    }
    objects[SHIP].image = game_clock & 4 ? &space_images[SPACE_SHIP + 1] : &space_images[SPACE_SHIP];
}

static LayerObject shot;

static void move_shot(void) {
    /* All the way that it came counts, or at a low picture rate it would pass through enemies. */
    blow.left = (uint8_t)shot.x;
    shot.x += 3 * ticks + half_ticks;
    bool gone = shot.x > SCREEN_WIDTH - SHOT_WIDTH;
    blow.right = gone ? UINT8_MAX : (uint8_t)shot.x + SHOT_WIDTH - 1;
    blow.top = (uint8_t)shot.y;
    blow.bottom = blow.top + SHOT_HEIGHT - 1;
    if (enemies_strike() || gone) {
        shot.image = NULL;
    }
}

static void update_shots(bool firing) {
    reload = count_down(reload);
    for (LayerObject *next = &objects[FIRST_SHOT]; next != &objects[FIRST_SHOT + SHOT_COUNT]; next++) {
        shot = *next;
        if (shot.image) {
            move_shot();
        } else if (firing && !reload) {
            reload = RELOAD_TICKS;
            shot.image = &space_images[SPACE_SHOT];
            shot.x = objects[SHIP].x + SHIP_WIDTH - SHOT_WIDTH;
            shot.y = objects[SHIP].y + GUN_Y;
        }
        *next = shot;
    }
}

static void fly(uint8_t controls) {
    steer(controls);
    shield = count_down(shield);
    if (shield) {
        if (shield & 8) {
            objects[SHIP].image = NULL;
        }
        return;
    }
    blow.left = (uint8_t)objects[SHIP].x + GRAZE;
    blow.right = (uint8_t)objects[SHIP].x + SHIP_WIDTH - GRAZE;
    blow.top = (uint8_t)objects[SHIP].y + GRAZE;
    blow.bottom = (uint8_t)objects[SHIP].y + SHIP_HEIGHT - GRAZE;
    if (enemies_strike()) {
        blast = BLAST_TICKS;
        objects[SHIP].x += GRAZE;
        objects[SHIP].image = blast_image(blast);
    }
}

static void burst(void) {
    blast = count_down(blast);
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

void player_update(uint8_t controls) {
    bool firing = controls & FIRE;
    if (blast) {
        burst();
    } else if (!game_over) {
        fly(controls);
    } else if (firing && !was_firing) {
        player_start();
    }
    was_firing = firing;
    update_shots(firing && !blast && !game_over);
}
