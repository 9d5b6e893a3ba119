#include "support.h"

#include "base/memory.h"
#include "search/mutate.h"
#include "search/shrink.h"

static const GfConsole console = {
    .buttons = (const char *const[]){"up", "down", "left", "right", "a", "b", "start", NULL},
    .reset_buttons = "a+b+start",
};

/* A made-up game, which breaks once it has seen `first` and then `second` for three frames together. */
typedef struct {
    uint32_t first, second;
} Lock;

static int breaks_at(const GfMove *moves, void *user) {
    const Lock *lock = user;
    bool armed = false;
    for (int i = 0, frame = 0, held = 0; i < arrlen(moves); i++) {
        for (int left = moves[i].frames; left > 0; left--) {
            frame++;
            held = armed && (moves[i].input.pads[0] & lock->second) == lock->second ? held + 1 : 0;
            if (held == 3)
                return frame;
            armed |= (moves[i].input.pads[0] & lock->first) == lock->first;
        }
    }
    return -1;
}

UNIT(random_input_shrinks_to_the_least_that_does_it) {
    GfChoices choices;
    assert_ok(gf_choices_make(&choices, &console, NULL, &last_error));
    Lock lock = {.first = 1 << 0 | 1 << 4, .second = 1 << 1 | 1 << 5};
    int shrunk = 0;
    for (uint64_t round = 0; round < 200; round++) {
        GfMove *moves = gf_random_moves(&choices, (GfInput){0}, 600, &(uint64_t){round});
        if (breaks_at(moves, &lock) > 0) {
            gf_shrink(&moves, breaks_at, &lock, 300);
            assert_int_equal(breaks_at(moves, &lock), 4);
            assert_int_equal(arrlen(moves), 2);
            assert_int_equal(moves[0].input.pads[0], lock.first);
            assert_int_equal(moves[1].input.pads[0], lock.second);
            shrunk++;
        }
        arrfree(moves);
    }
    assert_true(shrunk > 50);
    gf_choices_free(&choices);
}

UNIT(random_input_holds_no_opposites_and_never_resets) {
    GfChoices choices;
    assert_ok(gf_choices_make(&choices, &console, NULL, &last_error));
    for (uint64_t round = 0; round < 100; round++) {
        GfMove *moves = gf_random_moves(&choices, (GfInput){0}, 500, &(uint64_t){round});
        assert_int_equal(gf_moves_length(moves), 500);
        for (ptrdiff_t i = 0; i < arrlen(moves); i++) {
            uint32_t pad = moves[i].input.pads[0];
            assert_true((pad & 0x03) != 0x03 && (pad & 0x0C) != 0x0C && (pad & 0x70) != 0x70);
        }
        arrfree(moves);
    }
    gf_choices_free(&choices);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_input_shrinks_to_the_least_that_does_it),
        cmocka_unit_test(random_input_holds_no_opposites_and_never_resets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
