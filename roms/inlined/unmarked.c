/* Inlined calls whose start the compiler moves or copies. It is built so that the DWARF does not say where
   they begin. Each function counts its own calls. */
#include "../marked/marked.h"

#define INLINED static inline __attribute__((always_inline))

volatile uint16_t turns, mode, sink, table[8];
volatile uint16_t hoisted_calls, looping_calls, rotated_calls, switched_calls, nested_calls, rare_calls;
volatile uint16_t flipped_calls;
uint16_t flags;

KEPT static void work(uint16_t value) {
    sink = value;
}

/* Its addresses are loaded before the caller's loop. */
INLINED void hoisted(uint16_t value) {
    hoisted_calls++;
    work(value);
    work(table[value & 7]);
}

INLINED void nested(void) {
    nested_calls++;
    if (sink & 1)
        work(1);
}

INLINED void looping(void) {
    looping_calls++;
    for (uint16_t left = turns; left; left--)
        nested();
}

INLINED void rare(void) {
    rare_calls++;
    work(table[2]);
}

/* As a loop's test, it is there before the loop and at its end. */
INLINED uint16_t rotated(uint16_t turn) {
    rotated_calls++;
    return turn < turns;
}

INLINED void switched(uint16_t value) {
    switched_calls++;
    work(value * 5);
    work(table[3]);
}

/* Both of its calls start with the same load, which is moved above the test that chooses between them. */
INLINED void flipped(uint16_t wanted) {
    if ((flags & 8) != wanted)
        work(flags);
    flipped_calls++;
}

KEPT static void face(uint16_t speed) {
    if (speed > 3)
        flipped(8);
    else
        flipped(0);
}

KEPT static void update(void) {
    for (uint16_t left = turns; left; left--) {
        hoisted(left);
        looping();
        if (__builtin_expect(left == 2, 0))
            rare();
    }
    for (uint16_t turn = 0; rotated(turn); turn++)
        face(turn);
}

KEPT static void dispatch(void) {
    for (uint16_t state = 0; state < turns; state++) {
        switch (state + mode) {
        case 0:
            table[0]++;
            break;
        case 1:
            table[1] += 7;
            break;
        case 2:
            switched(state);
            break;
        case 3:
            work(9);
            break;
        case 4:
            table[4] ^= 3;
            break;
        case 5:
            rare();
            break;
        default:
            sink = 0;
        }
    }
}

int main(void) {
    console_start();
    for (;;) {
        update();
        dispatch();
        hoisted(sink);
        console_wait();
    }
}
