/* The skips of drawing, sound and waiting, held against the same core with no tap. */
#include <goldframe/source.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/image.h"
#include "base/memory.h"
#include "emulator/gpgx/hooks.h"
#include "emulator/gpgx/live_cpu.h"
#include "emulator/gpgx/state.h"
#include "emulator/libretro/host.h"
#include "megadrive_rig.h"

enum { FRAMES = 900, FRAMES_TO_A_LOOK = 7 };
/* A state has RAM and the VDP, the sound chips, and then the two CPUs with their clocks. The tap finds where,
 * so its run comes first. */
enum { M68000_SIZE = 90, Z80_SIZE = 68 };

typedef struct {
    uint64_t states[FRAMES], pictures[FRAMES], sound;
} Run;

static Run bare, tapped;

static GfRetro *host(void) {
    return (GfRetro *)gf_machine_emulator(md);
}

static uint64_t hash_state(void) {
    size_t size;
    GF_AUTO uint8_t *state = gf_retro_save_state(&host()->emulator, &size, &last_error);
    size_t cpus = gf_gpgx_cpu.z80_in_state - M68000_SIZE;
    return gf_hash_more(gf_hash(state, GPGX_STATE_VIDEO_END), state + cpus, M68000_SIZE + Z80_SIZE);
}

static uint64_t hash_cores_picture(void) {
    const GfFrame *frame = &host()->frame;
    uint64_t hash = frame->width * frame->height;
    for (int y = 0; y < frame->height; y++)
        hash = gf_hash_more(hash, frame->pixels + y * frame->pitch, frame->width * sizeof(uint16_t));
    return hash;
}

static void hash_sound(void *user, const int16_t *stereo, size_t frames) {
    Run *run = user;
    run->sound = gf_hash_more(run->sound, stereo, 2 * frames * sizeof *stereo);
}

static void run_frame(bool is_seen) {
    GfEmulator *emulator = gf_machine_emulator(md);
    assert_int_equal(emulator->ops->run(emulator, &(GfInput){0}, 1, is_seen, &last_error), 1);
}

static void play(Run *run, int frames) {
    for (int frame = 0; frame < frames; frame++) {
        bool is_seen = frame % FRAMES_TO_A_LOOK == 0;
        run_frame(is_seen);
        run->states[frame] = hash_state();
        run->pictures[frame] = is_seen ? hash_cores_picture() : 0;
    }
}

static void power_on(const char *emulator) {
    md_power_on((GfMachineDesc){.rom = "restless_md.bin", .emulator = emulator, .allow_hazard = "all"});
}

static void ignore_events(void *user, const GfEvent *events, size_t count) {
    (void)user, (void)events, (void)count;
}

static void assert_same_frames(int frames) {
    for (int frame = 0; frame < frames; frame++)
        if (tapped.states[frame] != bare.states[frame] || tapped.pictures[frame] != bare.pictures[frame])
            fail_msg("frame %d is not the bare core's", frame + 1);
}

UNIT(every_frames_state_and_each_picture_that_is_seen_are_the_bare_cores) {
    power_on("gpgx");
    play(&tapped, FRAMES);
    assert_in_range(md_read("ticks", 2), FRAMES / 2, FRAMES);
    assert_in_range(md_read("collisions", 2), 10, FRAMES / 2);
    assert_int_equal(md_read("timer_flags", 2) & 3, 3);
    power_on("libretro");
    play(&bare, FRAMES);
    assert_same_frames(FRAMES);
}

/* The state is saved after a frame that was not drawn. */
static void play_after_reset_and_loaded_state(Run *run, int frames) {
    GfEmulator *emulator = gf_machine_emulator(md);
    play(run, frames);
    size_t size;
    GF_AUTO uint8_t *state = emulator->ops->save_state(emulator, &size, &last_error);
    assert_ok(emulator->ops->reset(emulator, &last_error));
    play(run, frames);
    assert_ok(emulator->ops->load_state(emulator, state, size, &last_error));
    play(run + 1, frames);
}

UNIT(so_they_are_after_a_reset_and_after_a_loaded_state) {
    enum { FEWER_FRAMES = 60 };
    static Run with_tap[2], without[2];
    power_on("gpgx");
    play_after_reset_and_loaded_state(with_tap, FEWER_FRAMES);
    power_on("libretro");
    play_after_reset_and_loaded_state(without, FEWER_FRAMES);
    assert_memory_equal(with_tap, without, sizeof without);
}

UNIT(so_they_are_under_a_profile_and_samples_that_are_heard_from_power_on_are_too) {
    enum { FEWER_FRAMES = 120 };
    power_on("gpgx");
    GfTraceRequest profile = {.wants = GF_TRACE_FLOW | GF_TRACE_LOAD | GF_TRACE_VIDEO};
    assert_ok(gf_machine_listen(md, &profile, ignore_events, NULL, &last_error));
    gf_machine_hear(md, hash_sound, &tapped);
    play(&tapped, FEWER_FRAMES);
    power_on("libretro");
    gf_machine_hear(md, hash_sound, &bare);
    play(&bare, FEWER_FRAMES);
    assert_same_frames(FEWER_FRAMES);
    assert_true(bare.sound != 0);
    assert_int_equal(tapped.sound, bare.sound);
}

UNIT(an_unseen_frame_is_not_drawn_and_yet_has_a_screen) {
    md_open((GfMachineDesc){.rom = "puppet_md.bin"});
    md_port(VDP_CONTROL_PORT, MD_TO_CRAM >> 16);
    md_port(VDP_CONTROL_PORT, 0);
    md_port(VDP_DATA_PORT, 0x000E);
    uint64_t before = hash_cores_picture();
    run_frame(false);
    assert_int_equal(hash_cores_picture(), before);
    const GfImage *screen = gf_machine_screen(md, &last_error);
    assert_non_null(screen);
    assert_int_equal(screen->pixels[0], 0xFFFF0000);
}

static bool refuse_write(GfMachine *machine, const GfWriteInfo *write, void *user, GfError *error) {
    (void)machine, (void)write, (void)user;
    return gf_fail(error, "the hook fails");
}

static uint64_t hash_view(void) {
    GF_AUTO GfImage *screen = gf_view(md, "screen", &last_error);
    assert_non_null(screen);
    return gf_image_hash(screen);
}

/* A picture that is made from video memory would lack the changes of mid-frame. */
UNIT(a_run_that_a_hook_ends_early_has_its_true_screen) {
    enum { START = 15, FAILURES = 40 };
    int frames[FAILURES];
    uint64_t screens[FAILURES];
    power_on("gpgx");
    md_run(START);
    assert_ok(gf_on_write(md, "checksum", 4, refuse_write, NULL, &last_error));
    for (int i = 0; i < FAILURES; i++) {
        assert_refused(gf_run(md, FRAMES, &last_error), "the hook fails");
        frames[i] = gf_frame(md);
        screens[i] = hash_view();
    }
    power_on("gpgx");
    for (int i = 0; i < FAILURES; i++) {
        md_run(frames[i] - gf_frame(md));
        assert_int_equal(screens[i], hash_view());
    }
}

static uint64_t hash_sound_chips(void) {
    size_t size;
    GF_AUTO uint8_t *state = gf_retro_save_state(&host()->emulator, &size, &last_error);
    enum { BEFORE_FM = 32, SOME_OF_FM = 3400 };
    return gf_hash(state + GPGX_STATE_VIDEO_END + BEFORE_FM, SOME_OF_FM);
}

UNIT(the_fm_chip_stands_still_unless_it_is_heard) {
    md_open((GfMachineDesc){.rom = "puppet_md.bin"});
    uint64_t before = hash_sound_chips();
    run_frame(true);
    assert_int_equal(hash_sound_chips(), before);
    gf_machine_hear(md, hash_sound, &tapped);
    run_frame(true);
    assert_int_not_equal(hash_sound_chips(), before);
}

static GpgxRead read_ram;
static int ram_reads;

static unsigned count_read(unsigned address) {
    ram_reads++;
    return read_ram(address);
}

static void ignore_stop(void *user, uint32_t cycle) {
    (void)user, (void)cycle;
}

UNIT(most_turns_of_a_wait_are_skipped_unless_a_stop_is_set) {
    md_open((GfMachineDesc){.rom = "timing_md.bin"});
    read_ram = gf_gpgx_cpu.pages[GPGX_PAGES - 1].read16;
    gf_gpgx_cpu.pages[GPGX_PAGES - 1].read16 = count_read;
    run_frame(true);
    int skipping = ram_reads;
    ram_reads = 0;
    GfEmulator *emulator = gf_machine_emulator(md);
    assert_ok(emulator->ops->stop_at(emulator, UINT32_MAX, ignore_stop, NULL, &last_error));
    run_frame(true);
    /* Newer builds than Debian's interrupt a wait four times in a line, to refresh RAM. */
    assert_in_range(skipping, 1, getenv("GPGX_CORE") ? ram_reads - 1 : ram_reads / 4);
}

static GpgxRead read_vdp;
static int reads_in_blank;

static unsigned count_read_in_blank(unsigned address) {
    unsigned status = read_vdp(address);
    reads_in_blank += (status & VDP_STATUS_VBLANK) != 0;
    return status;
}

UNIT(so_are_those_of_a_wait_for_the_blanks_end_though_no_frame_ends_in_it) {
    md_open((GfMachineDesc){.rom = "long_handler_md.bin"});
    md_run(4);
    read_vdp = gf_gpgx_original_pages[VDP_PORTS >> 16].read16;
    gf_gpgx_original_pages[VDP_PORTS >> 16].read16 = count_read_in_blank;
    run_frame(true);
    run_frame(true);
    int skipping = reads_in_blank;
    reads_in_blank = 0;
    GfEmulator *emulator = gf_machine_emulator(md);
    for (int frame = 0; frame < 2; frame++) {
        assert_ok(emulator->ops->stop_at(emulator, UINT32_MAX, ignore_stop, NULL, &last_error));
        run_frame(true);
    }
    assert_in_range(skipping, 1, getenv("GPGX_CORE") ? reads_in_blank : reads_in_blank / 2);
}

static void count_hit(void *hits, const GfHit *hit) {
    (void)hit;
    ++*(int *)hits;
}

static int count_hits_in_wait(bool sets_stop) {
    md_open((GfMachineDesc){.rom = "timing_md.bin"});
    GfEmulator *emulator = gf_machine_emulator(md);
    uint32_t in_wait = gpgx_pc();
    int hits = 0;
    GfBreakpoints request = {.code = &in_wait, .code_count = 1};
    assert_ok(emulator->ops->breakpoints(emulator, &request, count_hit, &hits, &last_error));
    if (sets_stop)
        assert_ok(emulator->ops->stop_at(emulator, UINT32_MAX, ignore_stop, NULL, &last_error));
    run_frame(true);
    return hits;
}

UNIT(a_breakpoint_in_a_wait_is_hit_in_every_turn) {
    int turns = count_hits_in_wait(true);
    assert_true(turns > 1000);
    assert_int_equal(count_hits_in_wait(false), turns);
}

static void reap_every_child(int number) {
    (void)number;
    while (waitpid(-1, NULL, WNOHANG) > 0) {
    }
}

static void assert_sound_chips_are_found(void) {
    power_on("gpgx");
    GfTraceRequest sound = {.wants = GF_TRACE_SOUND};
    assert_ok(gf_machine_listen(md, &sound, ignore_events, NULL, &last_error));
}

UNIT(the_survey_works_for_a_caller_that_reaps_or_ignores_its_children) {
    signal(SIGCHLD, reap_every_child);
    assert_sound_chips_are_found();
    signal(SIGCHLD, SIG_IGN);
    assert_sound_chips_are_found();
    signal(SIGCHLD, SIG_DFL);
}

/* To flush every stream is to wait for any thread of the caller's that is reading one. */
UNIT(the_survey_leaves_its_callers_streams_alone) {
    FILE *stream = tmpfile();
    fputs("not yet flushed", stream);
    assert_sound_chips_are_found();
    assert_int_equal(lseek(fileno(stream), 0, SEEK_END), 0);
    fclose(stream);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frames_state_and_each_picture_that_is_seen_are_the_bare_cores),
        cmocka_unit_test(so_they_are_after_a_reset_and_after_a_loaded_state),
        cmocka_unit_test(so_they_are_under_a_profile_and_samples_that_are_heard_from_power_on_are_too),
        cmocka_unit_test(an_unseen_frame_is_not_drawn_and_yet_has_a_screen),
        cmocka_unit_test(a_run_that_a_hook_ends_early_has_its_true_screen),
        cmocka_unit_test(the_fm_chip_stands_still_unless_it_is_heard),
        cmocka_unit_test(most_turns_of_a_wait_are_skipped_unless_a_stop_is_set),
        cmocka_unit_test(so_are_those_of_a_wait_for_the_blanks_end_though_no_frame_ends_in_it),
        cmocka_unit_test(a_breakpoint_in_a_wait_is_hit_in_every_turn),
        cmocka_unit_test(the_survey_works_for_a_caller_that_reaps_or_ignores_its_children),
        cmocka_unit_test(the_survey_leaves_its_callers_streams_alone),
    };
    return cmocka_run_group_tests(tests, NULL, md_close);
}
