/* The journal, checkpoints and second runs, on each console's probe. */
#include <goldframe/goldframe.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/image.h"
#include "base/random.h"
#include "base/text.h"
#include "machine/checkpoint/checkpoints.h"
#include "machine/checkpoint/proxy.h"
#include "support.h"

enum { BOOT_FRAMES = 260, MOST_CHECKPOINTS = 16 };

#define MEGA_DRIVE GF_ROM_DIR "/crash_md.bin"
#define GBA GF_ROM_DIR "/crash_gba.gba"
#define MSX GF_ROM_DIR "/crash_msx.rom"

static GfMachine *machine;

static const char *const probes[] = {MEGA_DRIVE, GBA, MSX};

/* With GF_CHECKPOINTS_NONE it says nothing of checkpoints, as a user of the C library does not. */
static void boot_on(GfMachineDesc desc, GfCheckpointSpacing spacing) {
    gf_close(machine);
    machine = gf_open(&desc, &last_error);
    assert_ok(machine);
    if (spacing != GF_CHECKPOINTS_NONE)
        gf_machine_keep_checkpoints(machine, spacing);
    assert_ok(gf_run(machine, BOOT_FRAMES, &last_error));
}

static void boot(const char *rom, GfCheckpointSpacing spacing) {
    boot_on((GfMachineDesc){.rom = rom}, spacing);
}

static int close_machine(void **state) {
    (void)state;
    gf_close(machine);
    machine = NULL;
    return 0;
}

/* Makes one due, however quick the host is. */
static void take_checkpoint(void) {
    const GfCheckpoint *last = gf_checkpoints_last(machine);
    if (last && last->frame == gf_frame(machine))
        return;
    machine->checkpoints.seconds_since_last = G_MAXDOUBLE;
    gf_machine_checkpoint_here(machine);
    assert_int_equal(gf_checkpoints_last(machine)->frame, gf_frame(machine));
}

static bool has_no_child(void) {
    return waitpid(-1, NULL, WNOHANG) < 0;
}

/* Of the screen, video memory, the log and two of the probe's variables. 0 on an error. */
static uint64_t hash_of(GfMachine *subject, GfError *error) {
    uint64_t hash;
    int64_t values[3];
    const GfImage *screen = gf_machine_screen(subject, error);
    if (!screen)
        return 0;
    values[0] = (int64_t)gf_image_hash(screen);
    if (!gf_machine_video_hash(subject, &hash, error) ||
        !gf_get(subject, "ticks", GF_U16, &values[1], error) ||
        !gf_get(subject, "player_x+0", GF_U8, &values[2], error))
        return 0;
    size_t count;
    const char *const *log = gf_log(subject, &count);
    for (size_t i = 0; i < count; i++)
        hash = gf_hash_more(hash, log[i], strlen(log[i]));
    return gf_hash_more(hash, values, sizeof values);
}

static uint64_t hash_now(void) {
    uint64_t hash = hash_of(machine, &last_error);
    assert_ok(hash);
    return hash;
}

typedef struct {
    int frame;
    uint64_t hash;
    bool used_checkpoint;
} Visit;

static bool visit(GfMachine *copy, void *data, GfError *error) {
    Visit *seen = data;
    if (!gf_machine_seek(copy, seen->frame, error))
        return false;
    seen->used_checkpoint = gf_is_proxy(gf_machine_emulator(copy));
    seen->hash = hash_of(copy, error);
    return seen->hash != 0;
}

static Visit second_run_to(int frame) {
    Visit seen = {.frame = frame};
    assert_ok(gf_machine_second_run_in_place(machine, visit, &seen, sizeof seen, &last_error));
    return seen;
}

/* Plays at random, goes back at random, and goes on from there with other input. */
static void wander(GfMachineDesc desc, const char *const *buttons, int steps) {
    boot_on(desc, GF_CHECKPOINTS_DENSE);
    uint64_t seed = 1;
    Visit *visits = NULL;
    for (int step = 1; step <= steps; step++) {
        assert_ok(gf_release(machine, NULL, &last_error));
        assert_ok(gf_hold(machine, buttons[gf_random(&seed) % 3], &last_error));
        assert_ok(gf_run(machine, 1 + (int)(gf_random(&seed) % 5), &last_error));
        arrput(visits, ((Visit){.frame = gf_frame(machine), .hash = hash_now()}));
        if (gf_random(&seed) % 2)
            assert_ok(gf_set(machine, "ticks", GF_U16, step, &last_error));
        if (step == steps / 2 + 3)
            assert_ok(gf_reset(machine, &last_error));
        if (step == 1 || gf_random(&seed) % 2)
            take_checkpoint();
        if (step % 6)
            continue;
        size_t chosen = arrlenu(visits) - 2 - gf_random(&seed) % 4;
        Visit seen = second_run_to(visits[chosen].frame);
        assert_true(seen.used_checkpoint);
        assert_int_equal(seen.hash, visits[chosen].hash);
        assert_ok(gf_machine_seek(machine, visits[chosen].frame, &last_error));
        assert_int_equal(hash_now(), visits[chosen].hash);
        gf_machine_forget_future(machine);
        arrsetlen(visits, chosen + 1);
    }
    /* The same history, with no checkpoint in it. */
    gf_machine_keep_checkpoints(machine, GF_CHECKPOINTS_NONE);
    assert_ok(gf_machine_seek(machine, 0, &last_error));
    for (ptrdiff_t i = 0; i < arrlen(visits); i++) {
        assert_ok(gf_machine_seek(machine, visits[i].frame, &last_error));
        assert_int_equal(hash_now(), visits[i].hash);
    }
    arrfree(visits);
    close_machine(NULL);
    assert_true(has_no_child());
}

UNIT(a_run_from_a_checkpoint_equals_one_from_power_on) {
    wander((GfMachineDesc){.rom = MEGA_DRIVE}, (const char *[]){"left", "right", "start"}, 60);
    wander((GfMachineDesc){.rom = GBA}, (const char *[]){"left", "right", "start"}, 60);
    wander((GfMachineDesc){.rom = MSX}, (const char *[]){"left", "right", "up"}, 12);
}

UNIT(so_it_does_on_bluemsx_which_reads_its_files_after_it_has_been_replaced) {
    const char *core = getenv("BLUEMSX_CORE");
    if (!core)
        skip();
    wander((GfMachineDesc){.rom = MSX, .core = core}, (const char *[]){"left", "right", "up"}, 24);
}

UNIT(running_frames_takes_checkpoints) {
    boot(GBA, GF_CHECKPOINTS_DENSE);
    while (arrlen(machine->checkpoints.list) < 2 && gf_frame(machine) < 100000)
        assert_ok(gf_run(machine, 10, &last_error));
    assert_true(arrlen(machine->checkpoints.list) >= 2);
}

static void send_hash_when_asked(GfMachine *copy, int socket, void *user) {
    (void)user;
    g_bytes_unref(gf_receive_message(socket, &last_error));
    uint64_t hash = hash_of(copy, &last_error);
    gf_send_message(socket, &hash, sizeof hash);
}

UNIT(a_machine_that_has_stepped_back_can_have_several_copies_at_once) {
    boot(GBA, GF_CHECKPOINTS_SPARSE);
    take_checkpoint();
    assert_ok(gf_run(machine, 10, &last_error));
    assert_ok(gf_machine_seek(machine, BOOT_FRAMES + 5, &last_error));
    GfChild copies[3];
    uint64_t hashes[GF_COUNT(copies)];
    for (size_t i = 0; i < GF_COUNT(copies); i++) {
        assert_ok(gf_run(machine, 1, &last_error));
        hashes[i] = hash_now();
        assert_ok(gf_machine_fork(machine, &copies[i], send_hash_when_asked, NULL, &last_error));
    }
    for (size_t i = 0; i < GF_COUNT(copies); i++) {
        gf_send_message(copies[i].socket, NULL, 0);
        g_autoptr(GBytes) hash = gf_child_collect(&copies[i], "test", &last_error);
        assert_ok(hash);
        assert_memory_equal(g_bytes_get_data(hash, NULL), &hashes[i], sizeof hashes[i]);
    }
    close_machine(NULL);
    assert_true(has_no_child());
}

/* All that the checks find out by second runs, as one text to free. */
static char *explanations(GfCheckpointSpacing spacing) {
    boot(MEGA_DRIVE, spacing);
    if (spacing != GF_CHECKPOINTS_NONE)
        take_checkpoint();
    assert_ok(gf_hold(machine, "right", &last_error));
    assert_ok(gf_run(machine, 5, &last_error));
    GfProfile *profile = gf_profile_begin(machine, NULL, &last_error);
    assert_ok(profile);
    assert_ok(gf_run(machine, 10, &last_error));
    assert_ok(gf_release(machine, NULL, &last_error));
    assert_ok(gf_run(machine, 10, &last_error));
    assert_ok(gf_profile_end(profile, &last_error));
    GfError rate, crash;
    assert_false(gf_budget(NULL, profile, "picture_rate", GF_MEAN_CYCLES, 60, &rate));
    assert_int_equal(rate.kind, GF_ERROR_BUDGET);
    gf_profile_free(profile);
    GfImage *marked = gf_view_marked(machine, "plane_a", GF_SHOW_WRITTEN, &last_error);
    assert_ok(marked);
    unsigned long long marks = gf_image_hash(marked);
    gf_image_free(marked);
    assert_false(gf_press(machine, "down+b", 2, &crash));
    assert_contains(crash.message, "backtrace");
    return gf_format("%s\n%llx\n%s", rate.message, marks, crash.message);
}

UNIT(a_picture_rate_a_marked_view_and_a_backtrace_are_the_same_from_a_checkpoint) {
    GF_AUTO char *from_power_on = explanations(GF_CHECKPOINTS_NONE);
    GF_AUTO char *from_checkpoint = explanations(GF_CHECKPOINTS_SPARSE);
    assert_string_equal(from_checkpoint, from_power_on);
}

UNIT(checkpoints_are_few_and_thin_out_with_age) {
    boot(GBA, GF_CHECKPOINTS_SPARSE);
    for (int i = 0; i < 200; i++) {
        assert_ok(gf_run(machine, 10, &last_error));
        take_checkpoint();
    }
    const GfCheckpoint *list = machine->checkpoints.list;
    assert_int_equal(arrlen(list), MOST_CHECKPOINTS);
    for (int i = 1; i < MOST_CHECKPOINTS; i++) {
        int gap = list[i].frame - list[i - 1].frame, age = gf_frame(machine) - list[i].frame;
        assert_true(gap <= 2 * age + 20);
    }
}

UNIT(a_killed_checkpoint_is_passed_over) {
    boot(GBA, GF_CHECKPOINTS_SPARSE);
    take_checkpoint();
    assert_ok(gf_run(machine, 5, &last_error));
    take_checkpoint();
    assert_ok(gf_run(machine, 5, &last_error));
    Visit expected = {.frame = gf_frame(machine), .hash = hash_now()};
    assert_ok(gf_run(machine, 5, &last_error));
    kill(gf_checkpoints_last(machine)->parked.pid, SIGKILL);
    Visit seen = second_run_to(expected.frame);
    assert_true(seen.used_checkpoint);
    assert_int_equal(seen.hash, expected.hash);
}

UNIT(a_machine_that_was_not_asked_to_keep_checkpoints_leaves_no_process) {
    boot(MEGA_DRIVE, GF_CHECKPOINTS_NONE);
    assert_false(second_run_to(BOOT_FRAMES - 1).used_checkpoint);
    assert_true(has_no_child());
}

static void *wait_for_lock(void *lock) {
    g_mutex_lock(lock);
    g_mutex_unlock(lock);
    return NULL;
}

/* In a child, so that the other tests' process never has a second thread. */
static void run_beside_a_thread(int socket, void *user) {
    (void)user;
    static GMutex lock;
    g_mutex_lock(&lock);
    g_thread_new("core", wait_for_lock, &lock);
    GfMachine *own = gf_open(&(GfMachineDesc){.rom = GBA}, &last_error);
    gf_machine_keep_checkpoints(own, GF_CHECKPOINTS_DENSE);
    gf_send_message(socket, &own->checkpoints.spacing, sizeof own->checkpoints.spacing);
}

UNIT(a_core_with_threads_gets_no_checkpoints) {
    GfChild child;
    assert_ok(gf_child_start(&child, run_beside_a_thread, NULL, &last_error));
    g_autoptr(GBytes) spacing = gf_child_collect(&child, "test", &last_error);
    assert_ok(spacing);
    assert_int_equal(*(const GfCheckpointSpacing *)g_bytes_get_data(spacing, NULL), GF_CHECKPOINTS_NONE);
}

/* Steps back twice, so that it has a server, and checkpoints that a server made. Then sends their ids. */
static void own_checkpoints(int socket, void *user) {
    (void)user;
    GfMachine *own = gf_open(&(GfMachineDesc){.rom = MEGA_DRIVE}, &last_error);
    gf_machine_keep_checkpoints(own, GF_CHECKPOINTS_SPARSE);
    for (int i = 1; i <= 2; i++) {
        gf_run(own, 10, &last_error);
        own->checkpoints.seconds_since_last = G_MAXDOUBLE;
        gf_machine_checkpoint_here(own);
        gf_run(own, 10, &last_error);
        gf_machine_seek(own, gf_frame(own) - 1, &last_error);
    }
    for (ptrdiff_t i = 0; i < arrlen(own->checkpoints.list); i++)
        gf_send_message(socket, &own->checkpoints.list[i].parked.pid, sizeof(pid_t));
    pause();
}

UNIT(no_checkpoint_outlives_an_owner_that_is_killed) {
    GfChild owner;
    assert_ok(gf_child_start(&owner, own_checkpoints, NULL, &last_error));
    pid_t parked[2];
    for (size_t i = 0; i < GF_COUNT(parked); i++) {
        g_autoptr(GBytes) pid = gf_receive_message(owner.socket, &last_error);
        assert_ok(pid);
        memcpy(&parked[i], g_bytes_get_data(pid, NULL), sizeof(pid_t));
        assert_false(gf_has_ended(parked[i]));
    }
    /* The server and the checkpoints all hold the owner's end of this socket, so it closes with the last. */
    kill(owner.pid, SIGKILL);
    assert_int_equal(gf_wait_for_message(&owner.socket, 1, 60 * 1000), 0);
    assert_null(gf_receive_message(owner.socket, &last_error));
    gf_child_kill(&owner);
}

UNIT(a_call_is_a_crash_only_in_the_frames_after_it_was_forbidden) {
    boot(GBA, GF_CHECKPOINTS_NONE);
    assert_ok(gf_press(machine, "down+l", 2, &last_error));
    assert_ok(gf_crash_on_call(machine, "panic", &last_error));
    int frame = gf_frame(machine);
    assert_ok(gf_machine_seek(machine, 0, &last_error));
    assert_ok(gf_machine_seek(machine, frame, &last_error));
    assert_ok(gf_reset(machine, &last_error));
    assert_ok(gf_run(machine, BOOT_FRAMES, &last_error));
    assert_refused(gf_press(machine, "down+l", 2, &last_error), "fatal call of panic");
    assert_int_equal(last_error.kind, GF_ERROR_CRASH);
}

UNIT(a_crash_that_was_allowed_in_mid_run_is_allowed_from_a_checkpoint_on_either_side) {
    boot(MEGA_DRIVE, GF_CHECKPOINTS_SPARSE);
    take_checkpoint();
    assert_ok(gf_run(machine, 5, &last_error));
    assert_ok(gf_allow_crash(machine, "reset", &last_error));
    assert_ok(gf_run(machine, 5, &last_error));
    take_checkpoint();
    assert_ok(gf_press(machine, "up+b", 1, &last_error));
    assert_ok(gf_run(machine, 30, &last_error));
    Visit expected = {.frame = gf_frame(machine), .hash = hash_now()};
    assert_ok(gf_run(machine, 1, &last_error));
    int starts[] = {expected.frame, BOOT_FRAMES + 1};
    for (size_t i = 0; i < GF_COUNT(starts); i++) {
        assert_ok(gf_machine_seek(machine, starts[i], &last_error));
        assert_true(gf_is_proxy(gf_machine_emulator(machine)));
        assert_ok(gf_machine_seek(machine, expected.frame, &last_error));
        assert_int_equal(hash_now(), expected.hash);
    }
}

UNIT(a_second_run_goes_through_an_awaited_assert_screen) {
    boot(MEGA_DRIVE, GF_CHECKPOINTS_NONE);
    assert_ok(gf_hold(machine, "down+c", &last_error));
    assert_ok(gf_run_until_call(machine, "SYS_die", 5, &last_error));
    int frame = gf_frame(machine);
    assert_ok(gf_machine_seek(machine, 0, &last_error));
    assert_ok(gf_machine_seek(machine, frame, &last_error));
}

UNIT(a_second_run_goes_through_a_crash_that_a_reset_followed) {
    boot(MEGA_DRIVE, GF_CHECKPOINTS_NONE);
    assert_refused(gf_press(machine, "down+c", 2, &last_error), "fatal call of SYS_die");
    assert_ok(gf_reset(machine, &last_error));
    assert_ok(gf_run(machine, 30, &last_error));
    Visit expected = {.frame = gf_frame(machine), .hash = hash_now()};
    assert_ok(gf_run(machine, 1, &last_error));
    assert_int_equal(second_run_to(expected.frame).hash, expected.hash);
}

static void hash_events(void *user, const GfEvent *events, size_t count) {
    uint64_t *hash = user;
    for (size_t i = 0; i < count; i++) {
        uint32_t fields[] = {events[i].kind, events[i].to};
        if (gf_event_is_flow(events[i].kind))
            *hash = gf_hash_more(*hash, fields, sizeof fields);
        if (events[i].kind == GF_EVENT_LOG)
            *hash = gf_hash_more(*hash, events[i].text, strlen(events[i].text));
        if (events[i].kind == GF_EVENT_VIDEO)
            *hash = gf_hash_more(*hash, &events[i].video->bytes, sizeof events[i].video->bytes);
    }
}

static void hash_sound(void *user, const int16_t *stereo, size_t frames) {
    uint64_t *hash = user;
    for (size_t i = 0; i < 2 * frames; i++)
        *hash = gf_hash_more(*hash, &stereo[i], sizeof *stereo);
}

static uint64_t hash_of_next_frames(void) {
    uint64_t events = 0, sound = 0;
    bool can_hear = gf_machine_hear(machine, hash_sound, &sound) > 0;
    GfTraceRequest request = {.wants = GF_TRACE_FLOW | GF_TRACE_VIDEO};
    assert_ok(gf_machine_listen(machine, &request, hash_events, &events, &last_error));
    assert_ok(gf_press(machine, "right", 3, &last_error));
    gf_machine_unlisten(machine, hash_events, &events);
    gf_machine_hear(machine, NULL, NULL);
    assert_true(events != 0 && (sound != 0) == can_hear);
    return events ^ sound;
}

static void compare_events_after_a_step_back(const char *rom) {
    boot(rom, GF_CHECKPOINTS_SPARSE);
    take_checkpoint();
    assert_ok(gf_run(machine, 1, &last_error));
    uint64_t first = hash_of_next_frames();
    assert_ok(gf_machine_seek(machine, BOOT_FRAMES + 1, &last_error));
    assert_true(gf_is_proxy(gf_machine_emulator(machine)));
    assert_int_equal(hash_of_next_frames(), first);
}

UNIT(events_and_sound_are_the_same_after_a_step_back) {
    for (size_t i = 0; i < GF_COUNT(probes); i++)
        compare_events_after_a_step_back(probes[i]);
}

UNIT(sound_goes_on_after_a_step_back) {
    uint64_t sound = 0;
    boot(probes[0], GF_CHECKPOINTS_SPARSE);
    take_checkpoint();
    assert_true(gf_machine_hear(machine, hash_sound, &sound) > 0);
    assert_ok(gf_run(machine, 2, &last_error));
    sound = 0;
    assert_ok(gf_machine_seek(machine, BOOT_FRAMES + 1, &last_error));
    gf_machine_hear(machine, NULL, NULL);
    assert_true(sound != 0);
}

static void send_sound_of_next_frames(GfMachine *copy, int socket, void *sound) {
    gf_run(copy, 3, &last_error);
    gf_machine_hear(copy, NULL, NULL);
    gf_send_message(socket, sound, sizeof(uint64_t));
}

UNIT(a_copy_of_a_machine_that_has_stepped_back_is_still_heard) {
    const char *const roms[] = {MEGA_DRIVE, MSX};
    for (size_t i = 0; i < GF_COUNT(roms); i++) {
        uint64_t sound = 0;
        GfChild copy;
        boot(roms[i], GF_CHECKPOINTS_SPARSE);
        take_checkpoint();
        assert_ok(gf_run(machine, 2, &last_error));
        assert_ok(gf_machine_seek(machine, BOOT_FRAMES + 1, &last_error));
        assert_true(gf_machine_hear(machine, hash_sound, &sound) > 0);
        assert_ok(gf_machine_fork(machine, &copy, send_sound_of_next_frames, &sound, &last_error));
        g_autoptr(GBytes) heard = gf_child_collect(&copy, "test", &last_error);
        gf_machine_hear(machine, NULL, NULL);
        assert_ok(heard);
        assert_int_not_equal(*(const uint64_t *)g_bytes_get_data(heard, NULL), 0);
    }
}

UNIT(openmsx_gets_no_checkpoint_while_its_video_commands_are_traced) {
    boot(MSX, GF_CHECKPOINTS_SPARSE);
    gf_checkpoints_drop_from(machine, 0);
    uint64_t events = 0;
    GfTraceRequest request = {.wants = GF_TRACE_VIDEO};
    assert_ok(gf_machine_listen(machine, &request, hash_events, &events, &last_error));
    gf_checkpoints_note_run(machine, 1e6);
    assert_null(gf_checkpoints_last(machine));
    gf_machine_unlisten(machine, hash_events, &events);
    gf_checkpoints_note_run(machine, 1e6);
    assert_non_null(gf_checkpoints_last(machine));
}

enum { STEPS = 20 };

typedef struct {
    int count;
    uint32_t cycles[STEPS];
    GfRegisters registers[STEPS];
} Steps;

static bool note_step(GfMachine *stopped, uint32_t cycle, void *user) {
    Steps *steps = user;
    steps->cycles[steps->count] = cycle;
    /* A failed assertion must not jump out of the core. The count then falls short. */
    if (!gf_machine_registers(stopped, &steps->registers[steps->count], &last_error))
        return false;
    steps->count++;
    return steps->count < STEPS;
}

static void compare_stops_from_a_checkpoint(const char *rom) {
    boot(rom, GF_CHECKPOINTS_SPARSE);
    take_checkpoint();
    GfMoment moment = {.frame = BOOT_FRAMES + 5, .cycle = 200};
    Steps first = {0}, second = {0};
    assert_ok(gf_machine_stop_at(machine, moment, note_step, &first, &last_error));
    uint64_t hash = hash_now();
    assert_ok(gf_machine_stop_at(machine, moment, note_step, &second, &last_error));
    assert_true(gf_is_proxy(gf_machine_emulator(machine)));
    assert_int_equal(first.count, STEPS);
    assert_true(first.cycles[0] >= moment.cycle && first.cycles[1] > first.cycles[0]);
    assert_memory_equal(&first, &second, sizeof first);
    assert_int_equal(hash_now(), hash);
    moment.cycle = 2 * (uint32_t)gf_info(machine)->frame_cycles;
    assert_refused(gf_machine_stop_at(machine, moment, note_step, &first, &last_error), "no instruction");
}

UNIT(a_stop_finds_the_same_instructions_from_a_checkpoint) {
    for (size_t i = 0; i < GF_COUNT(probes); i++)
        compare_stops_from_a_checkpoint(probes[i]);
}

int main(void) {
#define TEST(name) cmocka_unit_test_teardown(name, close_machine)
    const struct CMUnitTest tests[] = {
        TEST(a_run_from_a_checkpoint_equals_one_from_power_on),
        TEST(so_it_does_on_bluemsx_which_reads_its_files_after_it_has_been_replaced),
        TEST(running_frames_takes_checkpoints),
        TEST(a_machine_that_has_stepped_back_can_have_several_copies_at_once),
        TEST(a_picture_rate_a_marked_view_and_a_backtrace_are_the_same_from_a_checkpoint),
        TEST(a_crash_that_was_allowed_in_mid_run_is_allowed_from_a_checkpoint_on_either_side),
        TEST(openmsx_gets_no_checkpoint_while_its_video_commands_are_traced),
        TEST(checkpoints_are_few_and_thin_out_with_age),
        TEST(a_killed_checkpoint_is_passed_over),
        TEST(a_machine_that_was_not_asked_to_keep_checkpoints_leaves_no_process),
        TEST(a_core_with_threads_gets_no_checkpoints),
        TEST(no_checkpoint_outlives_an_owner_that_is_killed),
        TEST(a_call_is_a_crash_only_in_the_frames_after_it_was_forbidden),
        TEST(a_second_run_goes_through_an_awaited_assert_screen),
        TEST(a_second_run_goes_through_a_crash_that_a_reset_followed),
        TEST(a_stop_finds_the_same_instructions_from_a_checkpoint),
        TEST(events_and_sound_are_the_same_after_a_step_back),
        TEST(sound_goes_on_after_a_step_back),
        TEST(a_copy_of_a_machine_that_has_stepped_back_is_still_heard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
