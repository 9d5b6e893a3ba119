#include "game.h"
#include "space.h"
#include "vdp.h"

#include <stddef.h>

typedef enum { SAUCER, WASP, ROCK } Kind;
typedef enum { AWAY, FLYING, BURSTING } State;

typedef struct {
    State state;
    Kind kind;
    uint8_t timer; /* ticks until it comes, or until its blast ends */
    uint8_t armor;
    uint8_t lane; /* the top of a saucer's wave */
} Enemy;

enum { ROCK_ARMOR = 3, WIDEST = 25, TALLEST = 22, WAVE_HEIGHT = 24, ENTRY_GAP = 45 };

static Enemy enemies[ENEMY_COUNT];
static uint16_t seed;

/* The enemy in hand, and its object. */
static Enemy *enemy;
static LayerObject object;

static uint8_t random_byte(void) {
    seed ^= seed << 7;
    seed ^= seed >> 9;
    seed ^= seed << 8;
    return (uint8_t)seed;
}

void enemies_start(void) {
    static const Kind kinds[ENEMY_COUNT] = {ROCK, SAUCER, WASP, SAUCER};
    seed = 1;
    for (uint8_t i = 0; i < ENEMY_COUNT; i++) {
        enemies[i].state = AWAY;
        enemies[i].timer = i * ENTRY_GAP;
        enemies[i].kind = kinds[i];
        objects[FIRST_ENEMY + i].image = NULL;
    }
}

static void enter(void) {
    enemy->state = FLYING;
    enemy->armor = enemy->kind == ROCK ? ROCK_ARMOR : 1;
    /* The lowest that it can get, with its wave, is just above the dashboard. */
    enemy->lane = FIELD_BOTTOM - TALLEST - WAVE_HEIGHT - (random_byte() & 0x7F);
    object.x = SCREEN_WIDTH;
    object.y = enemy->lane;
}

static void leave(void) {
    enemy->state = AWAY;
    enemy->timer = random_byte() & 0x3F;
    object.image = NULL;
}

static void fly_saucer(void) {
    static const uint8_t wave[] = {0,  0,  1,  2,  4,  5,  7,  10, 12, 14, 17, 19, 20, 22, 23, 24,
                                   24, 24, 23, 22, 20, 19, 17, 14, 12, 10, 7,  5,  4,  2,  1,  0};
    object.x -= ticks;
    object.y = (uint8_t)(enemy->lane + wave[(uint8_t)object.x >> 2 & (sizeof wave - 1)]);
    object.image = game_clock & 8 ? &space_images[SPACE_SAUCER + 1] : &space_images[SPACE_SAUCER];
}

static void fly_wasp(void) {
    object.x -= (uint8_t)(ticks + half_ticks);
    if ((uint8_t)object.y < (uint8_t)objects[SHIP].y) {
        object.y += quarter_ticks;
    } else if ((uint8_t)object.y > (uint8_t)objects[SHIP].y) {
        object.y -= quarter_ticks;
    }
    object.image = game_clock & 8 ? &space_images[SPACE_WASP + 1] : &space_images[SPACE_WASP];
}

static void fly(Kind kind) {
    if (kind == SAUCER) {
        fly_saucer();
    } else if (kind == WASP) {
        fly_wasp();
    } else {
        object.x -= half_ticks;
        object.image = &space_images[SPACE_ROCK];
    }
    if (object.x < -WIDEST) {
        leave();
    }
}

static void wait(void) {
    enemy->timer = count_down(enemy->timer);
    if (enemy->timer) {
        object.image = enemy->state == BURSTING ? blast_image(enemy->timer) : NULL;
    } else if (enemy->state == BURSTING) {
        leave();
    } else {
        enter();
    }
}

void enemies_update(void) {
    LayerObject *its_object = &objects[FIRST_ENEMY];
    for (enemy = enemies; enemy != enemies + ENEMY_COUNT; enemy++) {
        object = *its_object;
        if (enemy->state == FLYING) {
            fly(enemy->kind);
        } else {
            wait();
        }
        *its_object++ = object;
    }
}

LayerBox blow;

static bool strike(uint8_t index) {
    enemy = &enemies[index];
    object = objects[FIRST_ENEMY + index];
    if (enemy->state != FLYING || !object.image || object.x > blow.right ||
        object.x + object.image->width <= blow.left || object.y + object.image->height <= blow.top) {
        return false;
    }
    if (!--enemy->armor) {
        enemy->state = BURSTING;
        enemy->timer = BLAST_TICKS;
        score_add_ten();
    }
    return true;
}

bool enemies_strike(void) {
    static uint8_t reach;
    reach = blow.bottom - blow.top + TALLEST;
    const uint8_t *y = (const uint8_t *)&objects[FIRST_ENEMY].y;
    for (uint8_t i = 0; i < ENEMY_COUNT; i++, y += sizeof(LayerObject)) {
        /* One comparison of bytes turns most enemies away. */
        if ((uint8_t)(blow.bottom - *y) < reach && strike(i)) {
            return true;
        }
    }
    return false;
}
