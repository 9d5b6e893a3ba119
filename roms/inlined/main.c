/* Functions that a release build inlines. A test sets how much each frame does, by writing the variables. */
#include "../marked/marked.h"

#ifdef __SDCC_z80
#define INLINED static
#else
#define INLINED static inline __attribute__((always_inline))
#endif

volatile uint16_t turns, mixes, products, sink;
volatile uint32_t factor, product;

#ifdef __m68k__
/* These ROMs link no libgcc. */
uint32_t __mulsi3(uint32_t a, uint32_t b); /* NOLINT(bugprone-reserved-identifier) */

__attribute__((used, noipa)) uint32_t __mulsi3(uint32_t a, uint32_t b) {
    uint32_t sum = 0;
    for (; b; b >>= 1, a <<= 1)
        sum += b & 1 ? a : 0;
    return sum;
}
#define SLOW_OPERATOR *
#else
#define SLOW_OPERATOR /
#endif

INLINED void spin(uint16_t left) {
    while (left--)
        sink = left; /* spin's loop */
}

INLINED void stir(void) {
    sink ^= 0x55;
    sink += 3;
}

INLINED void mix(void) {
    stir();
    sink -= 7;
}

INLINED void scale(void) {
    for (uint16_t left = products; left; left--) {
        sink++;
        product = (factor + 100000) SLOW_OPERATOR(factor + 77); /* the helper's line */
    }
    products = 0;
}

INLINED void wait_for_frame(void) {
    console_wait();
}

/* The same code, in a function that is called. */
void (*volatile called_spin)(uint16_t) = spin;

KEPT static void mix_twice(void) {
    mix();
    mix();
}

KEPT static void update(void) {
    spin(turns);
    for (uint16_t left = mixes; left; left--) {
        mix();
        mix_twice();
    }
#ifndef __SDCC_z80
#pragma GCC unroll 4
#endif
    for (int i = 0; i < 4; i++)
        stir();
    scale();
}

int main(void) {
    console_start();
    for (;;) {
        update();
        called_spin(turns);
        wait_for_frame();
    }
}
