/* The skips of drawing, sound and waiting, held against the same core with no tap. */
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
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
    assert_in_range(md_read("collisions", 2), 10, FRAMES / 2);
    assert_int_equal(md_read("timer_flags", 2) & 3, 3);
    power_on("libretro");
    play(&bare, FRAMES);
    assert_same_frames(FRAMES);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_frames_state_and_each_picture_that_is_seen_are_the_bare_cores),
        cmocka_unit_test(so_they_are_under_a_profile_and_samples_that_are_heard_from_power_on_are_too),
        cmocka_unit_test(an_unseen_frame_is_not_drawn_and_yet_has_a_screen),
        cmocka_unit_test(the_fm_chip_stands_still_unless_it_is_heard),
        cmocka_unit_test(most_turns_of_a_wait_are_skipped_unless_a_stop_is_set),
    };
    return cmocka_run_group_tests(tests, NULL, md_close);
}
