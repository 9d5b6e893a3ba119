/* Runs the branches once for each `seed` that a test writes. */
#include "../marked/marked.h"
#include "branches.h"

volatile uint8_t seed;
volatile uint16_t result, ticks;

int main(void) {
    console_start();
    for (;;) {
        if (seed == UINT8_MAX)
            result = never_called(ticks);
        else if (seed)
            result = run_branches(seed);
        seed = 0;
        ticks++;
        console_wait();
    }
}
