/* The public calls of source.h. A machine here keeps no checkpoints, so its second runs start at power-on,
   even from a hook inside the core. */
#include <glib.h>
#include <goldframe/cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "machine/machine.h"
#include "support.h"

enum { HURT = 1, MOST_CALLS = 4 };

static const char *rom_path;
static GfMachine *machine;

typedef struct {
    int calls, writes;
    int64_t amounts[MOST_CALLS];
    GfLastWrite health_at_last_call;
    char *backtrace;
} Seen;

static int boot(void **state) {
    (void)state;
    machine = gf_open(&(GfMachineDesc){.rom = rom_path}, &last_error);
    if (!machine || !gf_run_until_call(machine, "make_accesses", 600, &last_error))
        return -1;
    return gf_run(machine, 2, &last_error) ? 0 : -1;
}

static int shut(void **state) {
    (void)state;
    gf_close(machine);
    return 0;
}

static bool note_call(GfMachine *running, const GfCallInfo *call, void *user, GfError *error) {
    Seen *seen = user;
    seen->amounts[seen->calls++ % MOST_CALLS] = call->arguments[0].integer;
    if (seen->calls != 2)
        return true;
    seen->backtrace = gf_backtrace(running, error);
    if (!seen->backtrace)
        return false;
    return gf_last_write(running, "health", 0, &seen->health_at_last_call, error);
}

static bool note_write_once(GfMachine *running, const GfWriteInfo *write, void *user, GfError *error) {
    (void)write, (void)error;
    ((Seen *)user)->writes++;
    gf_remove_write_hook(running, note_write_once, user);
    return true;
}

static void hurt_twice(void) {
    assert_ok(gf_set_value(machine, "job", &(GfValue){.integer = HURT}, &last_error));
    assert_ok(gf_run(machine, 1, &last_error));
}

UNIT(a_struct_is_read_and_written_by_its_members) {
    GfValue lean = {.name = "lean", .integer = -4}, actor;
    assert_ok(gf_set_value(machine, "*leader", &(GfValue){GF_VALUE_STRUCT, .items = &lean, .count = 1},
                           &last_error));
    assert_ok(gf_get_value(machine, "actors[0]", &actor, &last_error));
    assert_int_equal(gf_value_member(&actor, "lean")->integer, -4);
    assert_int_equal(gf_value_member(&actor, "points")->items[2].integer, 3);
    assert_null(gf_value_member(&actor, "wings"));
    gf_value_clear(&actor);
}

UNIT(hooks_see_calls_and_look_back_until_they_are_removed) {
    Seen seen = {0};
    assert_ok(gf_on_call(machine, "hurt", NULL, note_call, &seen, &last_error));
    assert_ok(gf_on_write(machine, "damage_now", 0, note_write_once, &seen, &last_error));
    hurt_twice();
    gf_remove_call_hook(machine, note_call, &seen);
    hurt_twice();
    assert_int_equal(seen.calls, 2);
    assert_int_equal(seen.writes, 1);
    assert_true(seen.amounts[0] == 5 && seen.amounts[1] == 7);
    assert_contains(seen.backtrace, ") < do_job (main.c:");
    free(seen.backtrace);
    assert_int_equal(seen.health_at_last_call.write.value.integer, 995);
}

static bool try_to_fork(GfMachine *running, const GfCallInfo *call, void *user, GfError *error) {
    (void)call, (void)user;
    return gf_machine_fork(running, &(GfChild){0}, NULL, NULL, error);
}

UNIT(a_machine_cannot_be_copied_in_the_middle_of_a_frame) {
    assert_ok(gf_on_call(machine, "make_accesses", NULL, try_to_fork, NULL, &last_error));
    assert_refused(gf_run(machine, 2, &last_error), "in the middle of a frame");
}

static void expect_full_health(GfTest *test) {
    machine = test->machine;
    assert_ok(gf_run_until_call(machine, "make_accesses", 600, &last_error));
    hurt_twice();
    assert_int_equal(gf_value(test, "health", GF_U16), 1000);
}

static int run_failing_test(void) {
    const GfSuite suite = {.machine = {.rom = GF_ROM_DIR "/watched_gba.gba"}};
    const struct CMUnitTest tests[] = {GF_TEST(expect_full_health, &suite)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

UNIT(a_failed_cmocka_assertion_names_the_writer) {
    g_autofree char *output = NULL;
    g_autofree char *errors = NULL;
    assert_true(g_spawn_command_line_sync("/proc/self/exe --fail", &output, &errors, NULL, NULL));
    assert_contains(errors, "health was last written in frame ");
    assert_contains(errors, " by hurt (main.c:");
}

int main(int count, char **arguments) {
    if (count > 1 && strcmp(arguments[1], "--fail") == 0)
        return run_failing_test();
    static const char *const roms[] = {GF_ROM_DIR "/watched_md.bin", GF_ROM_DIR "/watched_gba.gba",
                                       GF_ROM_DIR "/watched_msx.rom"};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_struct_is_read_and_written_by_its_members, boot, shut),
        cmocka_unit_test_setup_teardown(hooks_see_calls_and_look_back_until_they_are_removed, boot, shut),
        cmocka_unit_test_setup_teardown(a_machine_cannot_be_copied_in_the_middle_of_a_frame, boot, shut),
    };
    const struct CMUnitTest of_header[] = {cmocka_unit_test(a_failed_cmocka_assertion_names_the_writer)};
    int failures = cmocka_run_group_tests(of_header, NULL, NULL);
    for (size_t i = 0; i < sizeof roms / sizeof *roms; i++) {
        rom_path = roms[i];
        failures += cmocka_run_group_tests_name(rom_path, tests, NULL, NULL);
    }
    return failures;
}
