/* Frames are not drawn for a hook that has not looked at the screen. Whenever it does, it sees the true one.
   These ROMs change the picture in the middle of frames, which video memory alone does not show. */
#include "support.h"

#include "base/image.h"
#include "base/memory.h"
#include "base/random.h"
#include "machine/state.h"

enum { FRAMES = 60 };

typedef struct {
    int first_look;
    uint64_t screens[FRAMES + 1];
    int undrawn_frames;
} Watcher;

static bool watch(GfMachine *machine, void *user, GfError *error) {
    Watcher *watcher = user;
    watcher->undrawn_frames += machine->is_frame_undrawn;
    if (gf_frame(machine) < watcher->first_look)
        return true;
    GF_AUTO GfImage *screen = gf_view(machine, "screen", error);
    if (screen)
        watcher->screens[gf_frame(machine)] = gf_image_hash(screen);
    return screen;
}

static GfMachine *open_machine(const char *rom) {
    GfMachine *machine = gf_open(&(GfMachineDesc){.rom = rom, .allow_hazard = "all"}, &last_error);
    assert_ok(machine);
    return machine;
}

static Watcher watch_without_a_hook(const char *rom) {
    Watcher watcher = {0};
    GfMachine *machine = open_machine(rom);
    for (int i = 0; i < FRAMES; i++) {
        assert_ok(gf_run(machine, 1, &last_error));
        assert_ok(watch(machine, &watcher, &last_error));
    }
    gf_close(machine);
    return watcher;
}

static Watcher watch_in_a_hook(const char *rom, int first_look) {
    Watcher watcher = {.first_look = first_look};
    GfMachine *machine = open_machine(rom);
    gf_each_frame(machine, watch, &watcher);
    assert_ok(gf_run(machine, FRAMES, &last_error));
    gf_close(machine);
    return watcher;
}

static void check_hooks(const char *rom) {
    Watcher plain = watch_without_a_hook(rom);
    assert_int_equal(watch_in_a_hook(rom, 1).undrawn_frames, 0);
    uint64_t seed = 1;
    for (int round = 0; round < 8; round++) {
        int first = round < 3 ? FRAMES - round : 20 + gf_random_below(&seed, 30);
        Watcher hooked = watch_in_a_hook(rom, first);
        assert_memory_equal(&hooked.screens[first], &plain.screens[first],
                            (FRAMES + 1 - first) * sizeof *plain.screens);
        assert_in_range(hooked.undrawn_frames, first - 10, first);
    }
}

UNIT(a_hook_sees_the_true_screen_on_the_mega_drive) {
    check_hooks(GF_ROM_DIR "/restless_md.bin");
}

UNIT(a_hook_sees_the_true_screen_on_the_gba) {
    check_hooks(GF_ROM_DIR "/restless_gba.gba");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hook_sees_the_true_screen_on_the_mega_drive),
        cmocka_unit_test(a_hook_sees_the_true_screen_on_the_gba),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
