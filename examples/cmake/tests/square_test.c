#include <goldframe/cmocka.h>

static const GfSuite suite = {.machine = {.rom = ROM}, .checks = {.golden_dir = GOLDEN, .suite = "square_c"}};

static void stops_at_the_right_edge(GfTest *t) {
    gf_assert(t, gf_run_until_call(t->machine, "draw_square", 60, &t->error));
    GfProfile *profile = gf_profile_begin(t->machine, NULL, &t->error);
    gf_assert(t, profile);
    gf_assert(t, gf_press(t->machine, "right", 300, &t->error));
    gf_assert(t, gf_profile_end(profile, &t->error));

    assert_int_equal(gf_value(t, "square_x", GF_S16), 224);
    gf_assert(t, gf_golden(t->checks, "screen", NULL, NULL, &t->error));
    gf_assert(t, gf_budget(t->checks, profile, "draw_square", GF_MAX_CYCLES, 16000, &t->error));
    gf_profile_free(profile);
}

int main(void) {
    const struct CMUnitTest tests[] = {GF_TEST(stops_at_the_right_edge, &suite)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
