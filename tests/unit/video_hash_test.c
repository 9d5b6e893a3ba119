/* The hash of a machine's video state, which stands for all of its views. */
#include <string.h>

#include "base/hash.h"
#include "base/image.h"
#include "base/memory.h"
#include "machine/machine.h"
#include "support.h"

enum { JUNK = 4096, LATEST_START = 260 };

static const char *const roms[] = {GF_ROM_DIR "/crash_md.bin", GF_ROM_DIR "/crash_gba.gba",
                                   GF_ROM_DIR "/crash_msx.rom"};

static GfMachine *started(const char *rom) {
    GfMachine *machine = gf_open(&(GfMachineDesc){.rom = rom}, &last_error);
    assert_ok(machine && gf_run(machine, LATEST_START, &last_error));
    return machine;
}

static uint8_t *before_junk(const uint8_t *bytes, size_t size) {
    uint8_t *copy = memset(gf_alloc(size + JUNK, 1), 0xFF, size + JUNK);
    return size ? memcpy(copy, bytes, size) : copy;
}

UNIT(views_are_made_of_the_hashed_bytes_alone) {
    for (size_t i = 0; i < GF_COUNT(roms); i++) {
        GfMachine *machine = started(roms[i]);
        const GfConsole *console = gf_machine_console(machine);
        const GfVideo *video = gf_machine_video(machine, &last_error);
        assert_ok(video);
        GF_AUTO uint8_t *registers = before_junk(video->registers, console->video_sizes.registers);
        GF_AUTO uint8_t *palette = before_junk(video->palette, console->video_sizes.palette);
        GF_AUTO uint8_t *extra = before_junk(video->extra, console->video_sizes.extra);
        GfVideo copy = {video->vram, video->vram_size, registers, palette, extra, video->region};
        for (int view = 0; console->views[view]; view++) {
            GF_AUTO GfImage *whole = console->view(video, view, &last_error);
            GF_AUTO GfImage *cut = console->view(&copy, view, &last_error);
            assert_true(whole ? cut && gf_image_equal(whole, cut) : !cut);
        }
        gf_close(machine);
    }
}

UNIT(the_hash_changes_when_a_sprite_moves) {
    for (size_t i = 0; i < GF_COUNT(roms); i++) {
        GfMachine *machine = started(roms[i]);
        uint64_t before, still, moved;
        assert_ok(gf_machine_video_hash(machine, &before, &last_error) && gf_run(machine, 4, &last_error) &&
                  gf_machine_video_hash(machine, &still, &last_error) &&
                  gf_press(machine, "right", 2, &last_error) &&
                  gf_machine_video_hash(machine, &moved, &last_error));
        assert_true(before == still && moved != before);
        gf_close(machine);
    }
}

UNIT(no_two_flipped_bits_cancel) {
    uint8_t bytes[21] = {0};
    uint64_t plain = gf_hash_more(0, bytes, sizeof bytes);
    for (size_t first = 0; first < 8 * sizeof bytes; first++)
        for (size_t second = 0; second < first; second++) {
            uint8_t flipped[sizeof bytes] = {0};
            flipped[first / 8] ^= 1 << first % 8;
            flipped[second / 8] ^= 1 << second % 8;
            assert_true(gf_hash_more(0, flipped, sizeof flipped) != plain);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(views_are_made_of_the_hashed_bytes_alone),
                                       cmocka_unit_test(the_hash_changes_when_a_sprite_moves),
                                       cmocka_unit_test(no_two_flipped_bits_cancel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
