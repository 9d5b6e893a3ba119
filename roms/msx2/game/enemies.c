#include "game.h"
#include "space.h"
#include "vdp.h"

#include <stddef.h>

typedef enum { SAUCER, WASP, ROCK } Kind;
typedef enum { AWAY, FLYING, BURSTING } State;

typedef struct {
    State state;
    uint8_t timer; /* ticks until it comes, or until its blast ends */
    Kind kind;
    uint8_t armor;
    int16_t x, y;
} Enemy;

enum { SAUCER_SPEED = 16, WASP_SPEED = 22, WASP_CLIMB = 5, ROCK_SPEED = 9, ROCK_ARMOR = 3 };
enum { WIDEST = 25, TALLEST = 22, WAVE_HEIGHT = 24, ENTRY_GAP = 45 };

static Enemy enemies[ENEMY_COUNT];
static uint16_t seed;

/* The enemy in hand, and its object. */
static Enemy enemy;
static LayerObject object;

static uint8_t random_byte(void) {
    seed ^= seed << 7;
    seed ^= seed >> 9;
    seed ^= seed << 8;
    return (uint8_t)seed;
}

void enemies_start(void) {
    static const Kind kinds[ENEMY_COUNT] = {ROCK, SAUCER, WASP, SAUCER, WASP};
    seed = 1;
    for (uint8_t i = 0; i < ENEMY_COUNT; i++) {
        enemies[i].state = AWAY;
        enemies[i].timer = i * ENTRY_GAP;
        enemies[i].kind = kinds[i];
        objects[FIRST_ENEMY + i].image = NULL;
    }
}

static void enter(void) {
    enemy.state = FLYING;
    enemy.armor = enemy.kind == ROCK ? ROCK_ARMOR : 1;
    enemy.x = SCREEN_WIDTH * FINE;
    /* The lowest that it can get, with its wave, is just above the dashboard. */
    enemy.y = (FIELD_BOTTOM - TALLEST - WAVE_HEIGHT - (random_byte() & 0x7F)) * FINE;
}

static void leave(void) {
    enemy.state = AWAY;
    enemy.timer = random_byte() & 0x3F;
    object.image = NULL;
}

static void fly(uint8_t ticks) {
    static const uint8_t wave[] = {0,  0,  1,  2,  4,  5,  7,  10, 12, 14, 17, 19, 20, 22, 23, 24,
                                   24, 24, 23, 22, 20, 19, 17, 14, 12, 10, 7,  5,  4,  2,  1,  0};
    uint8_t frame = game_clock >> 3 & 1;
    uint8_t swing = 0;
    if (enemy.kind == SAUCER) {
        enemy.x -= ticks * (uint8_t)SAUCER_SPEED;
        swing = wave[(uint8_t)(enemy.x >> FINE_BITS) >> 1 & (sizeof wave - 1)];
        object.image = &space_images[SPACE_SAUCER] + frame;
    } else if (enemy.kind == WASP) {
        int16_t climb = ticks * (uint8_t)WASP_CLIMB, wanted = objects[SHIP].y * FINE - enemy.y;
        enemy.x -= ticks * (uint8_t)WASP_SPEED;
        enemy.y += wanted > climb ? climb : wanted < -climb ? -climb : wanted;
        object.image = &space_images[SPACE_WASP] + frame;
    } else {
        enemy.x -= ticks * (uint8_t)ROCK_SPEED;
        object.image = &space_images[SPACE_ROCK];
    }
    object.x = enemy.x >> FINE_BITS;
    object.y = (enemy.y >> FINE_BITS) + swing;
    if (object.x < -WIDEST) {
        leave();
    }
}

static void update(uint8_t ticks) {
    if (enemy.state == FLYING) {
        fly(ticks);
        return;
    }
    enemy.timer = count_down(enemy.timer, ticks);
    if (enemy.timer) {
        object.image = enemy.state == BURSTING ? blast_image(enemy.timer) : NULL;
    } else if (enemy.state == BURSTING) {
        leave();
    } else {
        enter();
    }
}

void enemies_update(uint8_t ticks) {
    LayerObject *its_object = &objects[FIRST_ENEMY];
    for (Enemy *next = enemies; next != enemies + ENEMY_COUNT; next++) {
        enemy = *next;
        object = *its_object;
        update(ticks);
        *next = enemy;
        *its_object++ = object;
    }
}

static void wound(Enemy *struck) {
    if (!--struck->armor) {
        struck->state = BURSTING;
        struck->timer = BLAST_TICKS;
        score_add_ten();
    }
}

bool enemies_strike(uint8_t left, uint8_t right, uint8_t y, uint8_t reach) {
    static uint8_t i, lowest;
    lowest = y + reach;
    const LayerObject *next = &objects[FIRST_ENEMY];
    for (i = 0; i < ENEMY_COUNT; i++, next++) {
        /* One comparison of bytes turns most enemies away. */
        uint8_t depth = lowest - (uint8_t)next->y;
        if (depth >= (uint8_t)(TALLEST + 2 * reach) || !next->image) {
            continue;
        }
        object = *next;
        if (enemies[i].state == FLYING && depth < object.image->height + 2 * reach && object.x <= right &&
            object.x + object.image->width > left) {
            wound(&enemies[i]);
            return true;
        }
    }
    return false;
}
