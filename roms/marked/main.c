/* A test sets how much each frame does, by writing `turns`, `extra_turns` and `depth`. */
#include "../../src/markers/goldframe_markers.h"
#include "marked.h"

typedef struct {
    uint8_t kind;
    int16_t x;
    struct {
        uint8_t lives;
        uint16_t points[3];
    } score;
    unsigned flag : 1;
} Enemy;

typedef void (*Routine)(void);

volatile Enemy enemies[4];
volatile Enemy *volatile leader;
volatile uint8_t grid[3][5];
volatile uint16_t ticks, turns, extra_turns, depth;
static volatile uint16_t count;

KEPT static void step(void) {
    count++;
}

static inline void count_tick(void) {
    ticks++;
}

KEPT static void spin(uint16_t left) {
    for (volatile uint16_t i = 0; i < left; i++) {
    }
}

/* Runs once, on the frame after a test asks. */
KEPT static void extra_work(void) {
    spin(extra_turns);
    extra_turns = 0;
}

KEPT static void descend(uint16_t left) {
    if (left)
        descend(left - 1);
    grid[0][0]++;
}

/* It has no branch, so it runs wherever it is put. */
KEPT static void copied(void) {
    grid[1][0] = 10;
    grid[1][1] = 11;
    grid[1][2] = 12;
    grid[1][3] = 13;
}

/* From a whole word, so that ARM's constants stay aligned and the Thumb bit stays set. */
static Routine copy_to_ram(Routine routine) {
    static volatile uint32_t words[16];
    uintptr_t skew = (uintptr_t)routine & 3;
    const volatile uint32_t *from = (const volatile uint32_t *)((uintptr_t)routine - skew);
    for (uint8_t i = 0; i < (uint8_t)(sizeof words / sizeof *words); i++)
        words[i] = from[i];
    return (Routine)((uintptr_t)words + skew);
}

KEPT static void update(void) {
    gf_mark_begin("physics");
    spin(turns);
    gf_mark_begin("steps");
    step();
    step();
    gf_mark_end("steps");
    gf_mark_end("physics");
    if (extra_turns)
        extra_work();
    descend(depth);
    count_tick();
}

int main(void) {
    leader = &enemies[1];
    enemies[2].x = -300;
    enemies[3].score.points[2] = 4321;
    grid[2][3] = 77;
    turns = 20;
    Routine in_ram = copy_to_ram(copied);
    console_start();
    gf_mark_log("marked is ready");
    for (;;) {
        update();
        in_ram();
        console_wait();
    }
}
