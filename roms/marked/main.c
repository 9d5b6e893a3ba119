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
    console_start();
    gf_mark_log("marked is ready");
    for (;;) {
        update();
        console_wait();
    }
}
