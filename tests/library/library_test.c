/* The shared library on each console, with ROMs whose square moves 1 px for each frame of input. */
#include <goldframe/cmocka.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#define SUITE(name, file)                                      \
    (&(const GfSuite){.machine = {.rom = GF_ROM_DIR "/" file}, \
                      .checks = {.golden_dir = GF_GOLDEN_DIR, .out_dir = GF_OUT_DIR, .suite = (name)}})

static void boot(GfTest *t) {
    gf_assert(t, gf_run_until_call(t->machine, "move_player", 600, &t->error));
}

static void holds_a_golden_and_a_budget(GfTest *t) {
    boot(t);
    gf_assert(t, gf_hold(t->machine, "right", &t->error));
    GfProfile *profile = gf_profile_begin(t->machine, NULL, &t->error);
    gf_assert(t, profile);
    gf_assert(t, gf_run(t->machine, 20, &t->error));
    gf_assert(t, gf_profile_end(profile, &t->error));
    gf_assert(t, gf_golden(t->checks, "screen", NULL, NULL, &t->error));

    GfCycles cycles;
    gf_assert(t, gf_profile_cycles(profile, "move_player", &cycles, &t->error));
    assert_int_equal(cycles.calls, 20);
    gf_assert(t, gf_budget(t->checks, profile, "move_player", GF_MAX_CYCLES, cycles.max, &t->error));
    assert_false(gf_budget(NULL, profile, "move_player", GF_MAX_CYCLES, cycles.max - 1, &t->error));
    assert_int_equal(t->error.status, GF_FAILED);
    assert_false(gf_is_golden_failure(t->checks, &t->error));
    assert_int_equal(t->error.kind, GF_ERROR_BUDGET);

    GfChecks *other = gf_checks_open(&(GfChecksDesc){0}, t->machine);
    assert_true(gf_checks_passed(other));
    gf_checks_fail(other, &t->error);
    assert_false(gf_checks_passed(other));
    gf_checks_free(other);
    gf_profile_free(profile);
}

static void a_variable_keeps_its_sign_and_range(GfTest *t) {
    boot(t);
    gf_assert(t, gf_set(t->machine, "ticks", GF_S16, -2, &t->error));
    assert_int_equal(gf_value(t, "ticks", GF_S16), -2);
    assert_int_equal(gf_value(t, "ticks", GF_U16), 0xFFFE);
    assert_false(gf_set(t->machine, "ticks", GF_S16, 32768, &t->error));
    assert_string_equal(t->error.message, "32768 does not fit: s16 holds -32768 to 32767");
    assert_false(gf_set(t->machine, "ticks", (GfType)8, 0, &t->error));
}

static void a_hazard_fails_the_finish_unless_it_is_allowed(GfTest *t) {
    gf_assert(t, gf_run(t->machine, 10, &t->error));
    gf_assert(t, gf_press(t->machine, "up+a", 2, &t->error));
    GfChecks *strict = gf_checks_open(&t->suite->checks, t->machine);
    assert_false(gf_checks_finish(strict, true, &t->error));
    assert_int_equal(t->error.kind, GF_ERROR_HAZARD);
    assert_non_null(strstr(t->error.message, "backtrace: write_null (bus.c:"));
    assert_false(gf_checks_passed(strict));
    gf_checks_free(strict);
    /* The second run for that backtrace has left no process behind. */
    assert_true(waitpid(-1, NULL, WNOHANG) < 0);

    uint32_t write_rom;
    gf_assert(t, gf_allow_hazard(t->machine, "rom_write", "write_rom", &t->error));
    gf_assert(t, gf_address(t->machine, "write_rom", &write_rom, &t->error));
    gf_assert(t, gf_set(t->machine, "plant", GF_U32, write_rom, &t->error));
    gf_assert(t, gf_run(t->machine, 2, &t->error));
}

static void play_a_hazard_and_fail(GfTest *t) {
    gf_assert(t, gf_run(t->machine, 10, &t->error));
    gf_assert(t, gf_press(t->machine, "up+a", 2, &t->error));
    fail_msg("cut short");
}

/* The failing test runs in a process of its own, whose output is this one's to read. */
static void a_test_that_is_cut_short_prints_its_hazards(void **state) {
    (void)state;
    FILE *output = tmpfile();
    assert_non_null(output);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(output), STDOUT_FILENO);
        dup2(fileno(output), STDERR_FILENO);
        execl("/proc/self/exe", "library_test", "--failing", NULL);
        _exit(EXIT_FAILURE);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    char text[4096] = {0};
    assert_int_equal(fseek(output, 0, SEEK_SET), 0);
    size_t size = fread(text, 1, sizeof text - 1, output);
    fclose(output);
    assert_true(size > 0);
    assert_non_null(strstr(text, "cut short"));
    assert_non_null(strstr(text, "null_access, a write"));
}

static bool fail_with_no_kind(GfMachine *machine, void *user, GfError *error) {
    (void)machine, (void)user;
    error->status = GF_FAILED;
    strcpy(error->message, "out of bounds");
    return false;
}

static void a_hooks_failure_is_not_taken_for_an_earlier_goldens(GfTest *t) {
    t->error.kind = GF_ERROR_GOLDEN;
    gf_each_frame(t->machine, fail_with_no_kind, NULL);
    assert_false(gf_run(t->machine, 1, &t->error));
    assert_false(gf_is_golden_failure(t->checks, &t->error));
}

static void a_scenes_failure_is_not_taken_for_an_earlier_goldens(GfTest *t) {
    t->error.kind = GF_ERROR_GOLDEN;
    assert_false(gf_golden_sequence(t->checks, "walk", NULL, fail_with_no_kind, NULL, NULL, &t->error));
    assert_false(gf_is_golden_failure(t->checks, &t->error));
}

static int run_faults(const GfSuite *suite) {
    const struct CMUnitTest tests[] = {
        GF_TEST(a_hazard_fails_the_finish_unless_it_is_allowed, suite),
        cmocka_unit_test(a_test_that_is_cut_short_prints_its_hazards),
        GF_TEST(a_hooks_failure_is_not_taken_for_an_earlier_goldens, suite),
        GF_TEST(a_scenes_failure_is_not_taken_for_an_earlier_goldens, suite),
    };
    return cmocka_run_group_tests_name(suite->checks.suite, tests, NULL, NULL);
}

static int run_suite(const GfSuite *suite) {
    const struct CMUnitTest tests[] = {
        GF_TEST(holds_a_golden_and_a_budget, suite),
        GF_TEST(a_variable_keeps_its_sign_and_range, suite),
    };
    return cmocka_run_group_tests_name(suite->checks.suite, tests, NULL, NULL);
}

static void a_function_gives_its_result_and_its_cycles(GfTest *t) {
    gf_assert(t, gf_run_until_call(t->machine, "award", 600, &t->error));
    GfCallOutcome outcome;
    GfCallDesc desc = {.function = "add", .argument_count = 2};
    desc.arguments = (GfArgument[]){GF_NUMBER(2), GF_NUMBER(-5)};
    gf_assert(t, gf_call(t->machine, &desc, &outcome, &t->error));
    assert_int_equal(outcome.result.integer, -3);
    assert_in_range(outcome.cycles, 4, 100);
    desc.function = "matching_length";
    desc.arguments = (GfArgument[]){GF_STRING("hedgehog"), GF_STRING("hedge")};
    gf_assert(t, gf_call(t->machine, &desc, &outcome, &t->error));
    assert_int_equal(outcome.result.integer, 5);
}

static int run_calls(const GfSuite *suite) {
    const struct CMUnitTest tests[] = {GF_TEST(a_function_gives_its_result_and_its_cycles, suite)};
    return cmocka_run_group_tests_name(suite->checks.suite, tests, NULL, NULL);
}

static int run_failing(const GfSuite *suite) {
    const struct CMUnitTest tests[] = {GF_TEST(play_a_hazard_and_fail, suite)};
    return cmocka_run_group_tests_name(suite->checks.suite, tests, NULL, NULL);
}

int main(int argc, char **argv) {
    if (argc == 2 && strcmp(argv[1], "--failing") == 0)
        return run_failing(SUITE("library_failing", "hazards_md.bin"));
    return run_calls(SUITE("library_calls", "called_gba.gba")) +
           run_faults(SUITE("library_faults", "hazards_md.bin")) +
           run_suite(SUITE("library_megadrive", "crash_md.bin")) +
           run_suite(SUITE("library_gba", "crash_gba.gba")) +
           run_suite(SUITE("library_msx", "crash_msx.rom"));
}
