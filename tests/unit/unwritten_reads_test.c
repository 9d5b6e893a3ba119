/* The second runs that judge reads of unwritten RAM. The games are C functions on a toy console, so that each
   does just one thing, and every frame that any process runs is counted. */
#include <sys/mman.h>
#include <sys/wait.h>

#include "emulator/tap/events.h"
#include "emulator/tap/shadow.h"
#include "machine/timeline/seek.h"
#include "machine/unwritten/judge.h"
#include "support.h"

enum { RAM = 0x02030000, RAM_SIZE = 64, SETUP_FRAMES = 500, IDLE = 0x100, CULPRIT = 0x200, SECOND = 0x300 };

static struct {
    GfEmulator emulator;
    GfEvents events;
    GfShadow shadow;
    GfSoundSink sound_sink;
    void *sound_user;
    struct {
        uint8_t ram[RAM_SIZE];
        uint32_t frame, resets, kept, pixel, sample;
    } state;
} toy;

static void (*game)(uint32_t frame, bool is_pressed);
static int *frames_run; /* shared with every fork */
static GfMachine *machine;

static uint8_t load(uint32_t pc, uint32_t offset) {
    if (gf_shadow_is_suspect(&toy.shadow, offset, 1)) {
        uint32_t address = gf_shadow_read_suspect(&toy.shadow, offset, 1, pc);
        GfFault fault = {
            .kind = GF_HAZARD_UNINITIALISED_READ, .instruction = pc, .address = address, .size = 1};
        gf_events_fault(&toy.events, 0, &fault);
    }
    return toy.state.ram[offset];
}

static int run(GfEmulator *emulator, const GfInput *input, int frames, bool draw, GfError *error) {
    (void)emulator, (void)draw, (void)error;
    for (int ran = 1;; ran++) {
        ++*frames_run;
        game(++toy.state.frame, memcmp(input, &(GfInput){0}, sizeof *input) != 0);
        if (toy.sound_sink)
            toy.sound_sink(toy.sound_user, (int16_t[]){(int16_t)toy.state.sample, 0}, 1);
        if (gf_events_end_frame(&toy.events) || ran == frames)
            return ran;
    }
}

static bool reset(GfEmulator *emulator, GfError *error) {
    (void)emulator, (void)error;
    toy.state.resets++;
    return true;
}

static const GfImage *screen(GfEmulator *emulator, GfError *error) {
    (void)emulator, (void)error;
    static const GfImage image = {1, 1, &toy.state.pixel};
    return &image;
}

static bool read_ram(GfEmulator *emulator, uint32_t address, uint8_t *bytes, size_t count, GfError *error) {
    (void)emulator, (void)address, (void)error;
    memset(bytes, (int)toy.state.frame, count);
    return true;
}

static bool write_ram(GfEmulator *emulator, uint32_t address, const uint8_t *bytes, size_t count,
                      GfError *error) {
    (void)emulator, (void)error;
    memcpy(toy.state.ram + (address - RAM), bytes, count);
    gf_shadow_mark_written(&toy.shadow, address - RAM, (uint32_t)count);
    return true;
}

static uint8_t *save_state(GfEmulator *emulator, size_t *size, GfError *error) {
    (void)emulator, (void)error;
    *size = sizeof toy.state;
    return gf_memdup(&toy.state, *size);
}

static bool poison(GfEmulator *emulator, const GfPoison *request, GfError *error) {
    (void)emulator, (void)error;
    gf_shadow_poison(&toy.shadow, *request);
    return true;
}

static uint64_t suspect_reads(GfEmulator *emulator) {
    (void)emulator;
    return toy.shadow.suspect_reads;
}

static double hear(GfEmulator *emulator, GfSoundSink sink, void *user) {
    (void)emulator;
    toy.sound_sink = sink;
    toy.sound_user = user;
    return 1;
}

static void close_toy(GfEmulator *emulator) {
    (void)emulator;
    gf_shadow_free(&toy.shadow);
    gf_events_free(&toy.events);
    memset(&toy, 0, sizeof toy);
}

static GfEmulator *open_toy(const GfEmulatorDesc *desc, GfError *error) {
    (void)error;
    static const GfEmulatorOps ops = {.close = close_toy,
                                      .run = run,
                                      .reset = reset,
                                      .screen = screen,
                                      .read = read_ram,
                                      .write = write_ram,
                                      .save_state = save_state,
                                      .poison = poison,
                                      .suspect_reads = suspect_reads,
                                      .hear = hear};
    toy.emulator = (GfEmulator){&ops, "toy", ""};
    toy.events.sink = desc->sink;
    toy.events.user = desc->user;
    gf_shadow_init(&toy.shadow, RAM, RAM_SIZE, toy.state.ram, 0);
    return &toy.emulator;
}

static int close_machine(void **state) {
    (void)state;
    gf_close(machine);
    machine = NULL;
    return waitpid(-1, NULL, WNOHANG) < 0 ? 0 : -1;
}

static void start(void (*chosen)(uint32_t frame, bool is_pressed), GfCheckpointSpacing spacing) {
    static const GfAdapter adapter = {.name = "toy", .open = open_toy};
    assert_int_equal(close_machine(NULL), 0);
    game = chosen;
    assert_ok(machine = gf_open(&(GfMachineDesc){.rom = GF_ROM_DIR "/crash_gba.gba"}, &last_error));
    machine->adapter = &adapter;
    assert_ok(gf_timeline_power_on(machine, &last_error));
    gf_machine_keep_checkpoints(machine, spacing);
    assert_ok(gf_run(machine, SETUP_FRAMES, &last_error));
    /* A real emulator would have taken long enough for a checkpoint to be worth it. */
    machine->checkpoints.seconds_since_last = 1;
}

/* Gives the frames that the judging ran. */
static int judge(void) {
    *frames_run = 0;
    assert_ok(gf_machine_judge_reads(machine, &last_error));
    return *frames_run;
}

/* The hazard of an instruction, or NULL if it is at most a suspect. */
static const GfHazard *confirmed(uint32_t pc) {
    const GfHazard *hazards = gf_machine_hazards(machine);
    for (ptrdiff_t i = 0; i < arrlen(hazards); i++)
        if (hazards[i].fault.instruction == pc && hazards[i].status != GF_HAZARD_SUSPECTED)
            return &hazards[i];
    return NULL;
}

static void two_of_many_matter(uint32_t frame, bool is_pressed) {
    (void)is_pressed;
    for (uint32_t i = 0; i < 5; i++)
        load(IDLE + i, i);
    toy.state.pixel = frame == 40 ? load(CULPRIT, 10) : 0;
    toy.state.sample = frame == 90 ? load(SECOND, 11) : 0;
    if (frame > 100)
        load(IDLE + 5, 5);
}

UNIT(a_read_counts_if_it_changes_one_unseen_picture_or_sound) {
    start(two_of_many_matter, GF_CHECKPOINTS_NONE);
    judge();
    assert_int_equal(confirmed(CULPRIT)->frame, 40);
    assert_int_equal(confirmed(CULPRIT)->fault.address, RAM + 10);
    assert_int_equal(confirmed(SECOND)->frame, 90);
    for (uint32_t i = 0; i <= 5; i++)
        assert_null(confirmed(IDLE + i));
    assert_true(waitpid(-1, NULL, WNOHANG) < 0);
}

enum { ROW_OF_CULPRITS = 24 };

/* Inverted bytes stay equal, so the first variant runs to the end and shows nothing. */
static void compares_in_many_places(uint32_t frame, bool is_pressed) {
    (void)is_pressed;
    toy.state.kept += load(IDLE, 63);
    toy.state.pixel = 0;
    for (uint32_t i = 0; i < ROW_OF_CULPRITS && frame == 2; i++)
        toy.state.pixel += load(CULPRIT + i, 0) == load(CULPRIT + i, 1);
}

UNIT(each_variant_runs_to_the_end_once_however_many_reads_matter) {
    start(compares_in_many_places, GF_CHECKPOINTS_NONE);
    assert_in_range(judge(), SETUP_FRAMES, (GF_POISON_VARIANTS + 1) * SETUP_FRAMES + 8 * ROW_OF_CULPRITS);
    for (uint32_t i = 0; i < ROW_OF_CULPRITS; i++)
        assert_non_null(confirmed(CULPRIT + i));
    assert_null(confirmed(IDLE));
}

static void crashes_on_other_bytes(uint32_t frame, bool is_pressed) {
    (void)is_pressed;
    if (frame == 7 && load(CULPRIT, 0))
        gf_events_fault(&toy.events, 0, &(GfFault){.kind = GF_CRASH_BAD_JUMP});
}

static void shows_whether_two_are_equal(uint32_t frame, bool is_pressed) {
    (void)frame, (void)is_pressed;
    toy.state.pixel = load(CULPRIT, 0) == load(CULPRIT, 1);
}

static void shows_after_a_reset(uint32_t frame, bool is_pressed) {
    (void)frame, (void)is_pressed;
    toy.state.pixel = toy.state.resets ? load(CULPRIT, 0) : 0;
}

UNIT(so_does_one_that_crashes_the_game_or_is_only_compared_or_follows_a_reset) {
    void (*games[])(uint32_t, bool) = {crashes_on_other_bytes, shows_whether_two_are_equal,
                                       shows_after_a_reset};
    for (size_t i = 0; i < GF_COUNT(games); i++) {
        start(games[i], GF_CHECKPOINTS_SPARSE);
        assert_ok(gf_reset(machine, &last_error));
        assert_ok(gf_run(machine, 5, &last_error));
        judge();
        assert_non_null(confirmed(CULPRIT));
    }
}

static void copies_padding_first(uint32_t frame, bool is_pressed) {
    (void)is_pressed;
    load(CULPRIT, 3);
    toy.state.pixel = frame > 20 ? load(CULPRIT, 37) : 0;
}

UNIT(the_report_names_the_byte_that_matters_and_not_the_first_that_was_read) {
    start(copies_padding_first, GF_CHECKPOINTS_NONE);
    judge();
    assert_int_equal(confirmed(CULPRIT)->fault.address, RAM + 37);
}

static void forgets_until_pressed(uint32_t frame, bool is_pressed) {
    if (frame == 3)
        load(CULPRIT, 0);
    toy.state.pixel = is_pressed ? load(CULPRIT, 0) : 0;
}

UNIT(judging_stops_once_the_runs_are_equal_and_starts_again_at_the_next_read) {
    start(forgets_until_pressed, GF_CHECKPOINTS_SPARSE);
    assert_in_range(judge(), 1, 8 * GF_POISON_VARIANTS);
    assert_ok(gf_run(machine, 50, &last_error));
    assert_int_equal(judge(), 0);
    assert_null(confirmed(CULPRIT));
    assert_ok(gf_press(machine, "a", 1, &last_error));
    assert_in_range(judge(), 1, SETUP_FRAMES);
    assert_non_null(confirmed(CULPRIT));
}

UNIT(what_a_test_writes_counts_as_written) {
    start(forgets_until_pressed, GF_CHECKPOINTS_SPARSE);
    assert_ok(gf_set(machine, "0x02030000", GF_U8, 9, &last_error));
    assert_ok(gf_press(machine, "a", 1, &last_error));
    judge();
    assert_null(confirmed(CULPRIT));
}

static void keeps_until_pressed(uint32_t frame, bool is_pressed) {
    if (frame == 3)
        toy.state.kept = load(CULPRIT, 0);
    toy.state.pixel = is_pressed ? toy.state.kept : 0;
}

typedef struct {
    const char *buttons;
    bool is_confirmed;
} Test;

static void play_test(GfMachine *copy, int socket, void *user) {
    Test *test = user;
    bool ran = test->buttons ? gf_press(copy, test->buttons, 5, &last_error) : gf_run(copy, 10, &last_error);
    if (!ran || !gf_machine_judge_reads(copy, &last_error))
        return;
    test->is_confirmed = confirmed(CULPRIT);
    gf_send_message(socket, test, sizeof *test);
}

static bool test_confirms(const char *buttons) {
    GfChild child;
    *frames_run = 0;
    assert_ok(gf_machine_fork(machine, &child, play_test, &(Test){.buttons = buttons}, &last_error));
    g_autoptr(GBytes) answer = gf_child_collect(&child, "test", &last_error);
    assert_ok(answer);
    return ((const Test *)g_bytes_get_data(answer, NULL))->is_confirmed;
}

UNIT(a_setups_read_is_judged_once_and_still_counts_in_the_test_where_it_shows) {
    start(keeps_until_pressed, GF_CHECKPOINTS_SPARSE);
    judge();
    assert_null(confirmed(CULPRIT));
    for (int i = 0; i < 2; i++) {
        assert_false(test_confirms(NULL));
        assert_int_equal(*frames_run, (2 + GF_POISON_VARIANTS) * 10);
        assert_true(test_confirms("a"));
    }
}

UNIT(it_counts_there_with_no_checkpoints_too_and_before_a_power_cycle) {
    for (GfCheckpointSpacing spacing = GF_CHECKPOINTS_NONE; spacing <= GF_CHECKPOINTS_SPARSE; spacing++) {
        start(keeps_until_pressed, spacing);
        judge();
        assert_ok(gf_run(machine, 10, &last_error));
        judge();
        assert_null(confirmed(CULPRIT));
        assert_ok(gf_press(machine, "a", 1, &last_error));
        assert_ok(gf_power_cycle(machine, &last_error));
        assert_non_null(confirmed(CULPRIT));
    }
}

UNIT(allowed_reads_are_listed_and_then_not_judged_again) {
    start(two_of_many_matter, GF_CHECKPOINTS_SPARSE);
    assert_ok(gf_allow_hazard(machine, "uninitialised_read", NULL, &last_error));
    judge();
    assert_int_equal(confirmed(CULPRIT)->status, GF_HAZARD_ALLOWED);
    assert_ok(gf_run(machine, 50, &last_error));
    assert_int_equal(judge(), 0);
}

int main(void) {
#define TEST(name) cmocka_unit_test_teardown(name, close_machine)
    const struct CMUnitTest tests[] = {
        TEST(a_read_counts_if_it_changes_one_unseen_picture_or_sound),
        TEST(each_variant_runs_to_the_end_once_however_many_reads_matter),
        TEST(so_does_one_that_crashes_the_game_or_is_only_compared_or_follows_a_reset),
        TEST(the_report_names_the_byte_that_matters_and_not_the_first_that_was_read),
        TEST(judging_stops_once_the_runs_are_equal_and_starts_again_at_the_next_read),
        TEST(what_a_test_writes_counts_as_written),
        TEST(a_setups_read_is_judged_once_and_still_counts_in_the_test_where_it_shows),
        TEST(it_counts_there_with_no_checkpoints_too_and_before_a_power_cycle),
        TEST(allowed_reads_are_listed_and_then_not_judged_again),
    };
    frames_run = mmap(NULL, sizeof *frames_run, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
