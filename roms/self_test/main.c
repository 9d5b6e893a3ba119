/* A ROM that tests itself. `plant` is a byte of the ROM, which a test changes to make it go wrong. */
#include "../../src/markers/goldframe_test.h"
#include "../marked/marked.h"

enum { SOUND = '0', WRONG_VALUES, HAZARD, NO_END, NO_TESTS, HAZARD_AFTER_END };

static const char plant[] = "plant=0";
#define PLANTED(what) (((const volatile char *)plant)[sizeof plant - 2] == (what))

static volatile int16_t health = 100;
/* On each console, this is in the cartridge. */
static const uint8_t table[2] = {1, 2};

KEPT static int16_t hurt(int16_t damage) {
    health -= damage;
    return health;
}

KEPT static void write_to_rom(void) {
    *(volatile uint8_t *)table = 3;
}

static void run_tests(void) {
    TEST("a hit costs health") {
        CHECK_EQUAL(hurt(10), 90);
        CHECK(health < 100);
    }
    TEST("health <can> be \"negative\"") {
        CHECK_EQUAL(hurt(PLANTED(WRONG_VALUES) ? 95 : 100), -10);
        CHECK(health == -10);
    }
    TEST("a test may take frames") {
        console_wait();
        console_wait();
        if (PLANTED(HAZARD))
            write_to_rom();
    }
}

int main(void) {
    console_start();
    if (!PLANTED(NO_TESTS))
        run_tests();
    if (!PLANTED(NO_END))
        TESTS_DONE();
    if (PLANTED(HAZARD_AFTER_END))
        write_to_rom();
    for (;;)
        console_wait();
}
