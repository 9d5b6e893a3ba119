#include "branches.h"

static uint16_t total;

static void add(uint16_t amount) {
    total += amount;
}

static void subtract_if_large(uint16_t amount) {
    if (amount > 1000)
        total -= amount;
}

static uint8_t weight_of(uint8_t kind) {
    switch (kind) {
    case 0:
        return 3;
    case 1:
    case 2:
        return 5;
    case 200:
        return 7;
    default:
        break;
    }
    return 1;
}

static uint16_t triangle(uint8_t side) {
    if (side == 0)
        return 0;
    return side + triangle(side - 1);
}

static void walk(uint8_t steps) {
    for (uint8_t i = 0; i < steps; i++) {
        if (i == 3)
            continue;
        if (i & 1)
            add(weight_of(i));
        else
            subtract_if_large(weight_of(i));
        if (i == 40)
            break;
    }
}

/* Its loop has no branch but the one that closes it. */
static void scramble(uint8_t count) {
    for (uint8_t i = 0; i < count; i++)
        total ^= (uint16_t)(i << 2);
}

uint16_t never_called(uint16_t value) {
    add(value);
    return total;
}

uint16_t run_branches(uint8_t seed) {
    uint8_t left = seed;
    total = 0;
    walk(seed);
    scramble(seed);
    while (left > 4) {
        add(triangle(left));
        left -= 2;
    }
    if (seed > 100 && total > 5)
        total = 0;
    return total;
}
