/* A small shooter, seen through a cockpit. Each update takes the ticks (1/60 s) that have passed. */
#ifndef GAME_H
#define GAME_H

#include "layers.h"
#include "stars.h"

#include <stdbool.h>

enum { SCORE_DIGITS = 4, MAX_SPARES = 3, ENEMY_COUNT = 4, SHOT_COUNT = 3, STAR_COUNT = 12 };

/* The window through which the action shows ends here; the dashboard's displays are under it. */
enum { FIELD_TOP = 4, FIELD_BOTTOM = 182 };

/* The objects, lowest first. Those that stand still come before those that move, so nothing disturbs them. */
enum {
    PLANET,
    FIRST_DIGIT,
    FIRST_SPARE = FIRST_DIGIT + SCORE_DIGITS,
    FIRST_ENEMY = FIRST_SPARE + MAX_SPARES,
    FIRST_SHOT = FIRST_ENEMY + ENEMY_COUNT,
    SHIP = FIRST_SHOT + SHOT_COUNT,
    BANNER,
    OBJECT_COUNT
};

extern LayerObject objects[OBJECT_COUNT];
extern Star stars[STAR_COUNT];

/* The sixtieths of a second since the last picture, and the steps that a clock of half and of a quarter that
 * speed has made in them. Every speed is a sum of these, in pixels. */
extern uint8_t ticks, half_ticks, quarter_ticks;

/* Ticks since the start, modulo 256, for animation. */
extern uint8_t game_clock;

enum { UP = 0x01, DOWN = 0x02, LEFT = 0x04, RIGHT = 0x08, FIRE = 0x10 };

/* The cursor keys and the space bar, or the first joystick. */
uint8_t controls_read(void);

void scenery_start(void);
void scenery_update(void);
void score_clear(void);
void score_add_ten(void);
void show_spares(uint8_t count);

/* The frame of an explosion that has `ticks_left`, from BLAST_TICKS down to 1. */
enum { BLAST_TICKS = 23 };
const LayerImage *blast_image(uint8_t ticks_left);

void enemies_start(void);
void enemies_update(void);

/* Strikes the first enemy that meets the box `blow`. Returns whether there was one. */
bool enemies_strike(void);
extern LayerBox blow;

void player_start(void);
void player_update(uint8_t controls);

/* What is left of a timer after these ticks. */
uint8_t count_down(uint8_t timer);

#endif
