/* A test asks for a job by writing `job`, and the next tick does it once. Tests find lines by their comments.
 */
#include <stdbool.h>

#include "watched.h"

typedef enum { STATE_IDLE, STATE_WALKING, STATE_FALLING = -3 } State;

typedef struct Actor {
    int16_t x;
    uint8_t kind;
    State state;
    unsigned is_armed : 1;
    signed lean : 3;
    unsigned ammo : 4;
    uint16_t points[3];
    struct Actor *target;
} Actor;

enum { HURT = 1, SHOOT, MIX, HEAL, RETARGET, COUNT_DOWN };

volatile uint8_t job;
volatile uint16_t ticks, damage_now, health = 1000;
volatile int8_t drift = -5;
volatile int32_t distance = -100000;
volatile uint32_t mixed;
volatile bool is_paused;
volatile float gravity = 1.5F;
volatile State state = STATE_FALLING;
volatile uint8_t grid[2][3] = {{1, 2, 3}, {4, 5, 6}};
volatile char name[6] = "sonic";
volatile uint8_t never_written;
static const uint16_t limits[2] = {10, 20};

volatile Actor actors[2] = {{-300, 7, STATE_WALKING, 1, -2, 9, {1, 2, 3}, 0}};
volatile Actor *volatile leader, *volatile nobody;
void (*volatile on_tick)(void);

/* One struct, so that `lives` surely follows the array. */
volatile struct {
    uint8_t bullets[4];
    uint8_t lives;
} game = {{0}, 3};
volatile uint8_t bullet_count;

KEPT static void hurt(uint16_t amount) {
    damage_now = amount; /* line: damage */
    health -= amount;
    damage_now = 0; /* line: damage over */
}

KEPT static void add_bullet(uint8_t speed) {
    volatile uint8_t *slots = game.bullets;
    slots[bullet_count] = speed; /* line: bullet */
    bullet_count++;
}

KEPT static void shoot(void) {
    add_bullet(77); /* line: shoot */
    actors[0].is_armed ^= 1;
}

KEPT static void mix(int8_t a, int16_t b, int32_t c, const volatile Actor *actor, uint8_t d, State e) {
    mixed = (uint32_t)(a + b + c + actor->kind + d + e);
}

#if defined(__SDCC_z80)
#define OLD_CONVENTION __sdcccall(0)
#define INLINED static
#else
#define OLD_CONVENTION
#define INLINED static inline __attribute__((always_inline))
#endif

KEPT static void mix_on_stack(uint8_t a, int16_t b) OLD_CONVENTION {
    mixed += (uint32_t)(a + b);
}

INLINED void heal(uint16_t amount) {
    health += amount; /* line: heal */
}

KEPT static void rest(uint16_t amount) {
    heal(amount);
    is_paused = false;
    heal(40);
}

/* Its first instruction is its loop's. */
KEPT static void count_down(volatile uint8_t *left) {
    do {
        --*left;
    } while (*left);
}

KEPT static void do_job(uint8_t asked) {
    if (asked == HURT) {
        hurt(5); /* line: first hurt */
        hurt(7);
    }
    if (asked == SHOOT)
        shoot();
    if (asked == MIX) {
        mix(-1, -300, 100000, &actors[1], 200, STATE_FALLING);
        mix_on_stack(250, -2);
    }
    if (asked == HEAL)
        rest(11);
    if (asked == RETARGET) {
        leader = &actors[1];
        on_tick = shoot;
    }
    for (uint8_t i = 0; asked == COUNT_DOWN && i < 2; i++)
        count_down(&grid[1][i]);
    job = 0;
}

int main(void) {
    leader = &actors[0];
    leader->target = (Actor *)&actors[1];
    actors[1].x = 42; /* line: start */
    /* So that the linker keeps them. */
    mixed =
        (uint32_t)(distance + drift + state + grid[0][0] + name[0] + never_written + limits[job] + !nobody);
    gravity = gravity;
    console_start();
    for (;;) {
        ticks++;
        make_accesses();
        if (job)
            do_job(job);
        if (on_tick)
            on_tick();
        console_wait();
    }
}
