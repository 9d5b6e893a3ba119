/* The libretro host, on Debian's Game Boy and NES cores and on one that is odd on purpose. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "emulator/libretro/host.h"
#include "machine/machine.h"
#include "support.h"
#include "tests/odd_core/core.h"

enum { YEAR_2000 = 946684800 };

static GfMachine *machine;

static int unplug(void **state) {
    (void)state;
    if (machine)
        gf_close(machine);
    machine = NULL;
    return 0;
}

static GfMachine *try_odd(OddRom rom, GfMachineDesc desc) {
    unplug(NULL);
    desc.rom = scratch_file("game.odd", &rom, sizeof rom);
    desc.core = GF_ODD_CORE;
    return machine = gf_open(&desc, &last_error);
}

/* Debian's cores leak some of what they allocate while loading. These exist only under LeakSanitizer. */
void __lsan_disable(void) __attribute__((weak)); // NOLINT(bugprone-reserved-identifier)
void __lsan_enable(void) __attribute__((weak));  // NOLINT(bugprone-reserved-identifier)

static int forgive_leaks(void **state) {
    (void)state;
    if (__lsan_disable)
        __lsan_disable();
    return 0;
}

static int count_leaks_again(void **state) {
    if (__lsan_enable)
        __lsan_enable();
    return unplug(state);
}

static void open_on(const char *core_name, const char *rom) {
    unplug(NULL);
    GF_AUTO char *core = gf_core_find(core_name);
    assert_non_null(core);
    assert_ok(machine = gf_open(&(GfMachineDesc){.rom = rom, .core = core}, &last_error));
}

static const GfImage *screen_after(int frames) {
    const GfImage *screen = NULL;
    assert_ok(gf_run(machine, frames, &last_error) && (screen = gf_machine_screen(machine, &last_error)));
    return screen;
}

static uint32_t byte_at(uint32_t address) {
    uint32_t value;
    assert_ok(gf_read(machine, address, 1, &value, &last_error));
    return value;
}

static OddRam odd_ram(void) {
    OddRam ram;
    assert_ok(gf_bytes(machine, 0, &ram, sizeof ram, &last_error));
    return ram;
}

/* Both games keep the button in RAM, and colour the screen by it. */
static void assert_button_shows(const char *button, uint32_t address, int width) {
    const GfImage *screen = screen_after(10);
    uint32_t before = screen->pixels[100 * screen->width + 100];
    assert_int_equal(screen->width, width);
    assert_int_equal(byte_at(address), 0);
    assert_ok(gf_hold(machine, button, &last_error));
    assert_int_not_equal(screen_after(3)->pixels[100 * width + 100], before);
    assert_int_equal(byte_at(address), 1);
}

static const char *game_boy_rom(void) {
    enum {
        ENTRY = 0x100,
        CARTRIDGE_TYPE = 0x147,
        MBC1_WITH_BATTERY = 3,
        RAM_SIZE = 0x149,
        RAM_8K = 2,
        CODE = 0x150
    };
    static const uint8_t code[] = {
        0x3E, 0x0A, 0xEA, 0x00, 0x00, /* turn the battery's RAM on */
        0x21, 0x00, 0xA0, 0x34,       /* count this start in it */
        0x3E, 0x20, 0xE0, 0x00,       /* select the directions */
        0xF0, 0x00, 0x2F, 0xE6, 0x0F, /* read them */
        0xEA, 0x00, 0xC0, 0xE0, 0x47, /* into RAM and the palette */
        0x18, 0xF0,                   /* and again */
    };
    static uint8_t rom[0x8000] = {
        [ENTRY] = 0xC3, CODE & 255, CODE >> 8, [CARTRIDGE_TYPE] = MBC1_WITH_BATTERY, [RAM_SIZE] = RAM_8K};
    memcpy(rom + CODE, code, sizeof code);
    return scratch_file("tiny.gb", rom, sizeof rom);
}

UNIT(a_game_boy_core_gives_screen_input_ram_and_battery) {
    open_on("gambatte", game_boy_rom());
    assert_string_equal(gf_info(machine)->emulator, "Gambatte");
    assert_button_shows("right", 0, 160);
    size_t size;
    GF_AUTO uint8_t *first = gf_battery(machine, &size, &last_error);
    assert_ok(first && gf_power_cycle(machine, &last_error) && gf_run(machine, 2, &last_error));
    GF_AUTO uint8_t *second = gf_battery(machine, &size, &last_error);
    assert_int_equal(size, 0x2000);
    assert_int_equal(second[0], (uint8_t)(first[0] + 1));
}

UNIT(mgba_is_any_other_core_for_a_game_boy_rom) {
    GF_AUTO char *core = gf_core_find("mgba");
    assert_ptr_equal(gf_adapter_choose(&gf_console_other, NULL, core, &last_error), &gf_adapter_libretro);
    assert_refused(gf_adapter_choose(&gf_console_other, "mgba", NULL, &last_error),
                   "runs Game Boy Advance ROMs");
    assert_refused(gf_adapter_choose(&gf_console_other, "mbga", NULL, &last_error), "mgba");
}

UNIT(a_nes_core_gives_screen_input_and_ram) {
    enum { HEADER = 16, PROGRAM = 0x4000, PATTERNS = 0x2000, RESET_VECTOR = HEADER + PROGRAM - 4 };
    static const uint8_t code[] = {
        0x2C, 0x02, 0x20, 0x10, 0xFB,                               /* wait for the blank */
        0xA2, 0x01, 0x8E, 0x16, 0x40, 0xCA, 0x8E, 0x16, 0x40,       /* latch the pad */
        0xA9, 0x3F, 0x8D, 0x06, 0x20, 0x8E, 0x06, 0x20,             /* aim at the backdrop's colour */
        0xAD, 0x16, 0x40, 0x29, 0x01, 0x85, 0x10, 0x8D, 0x07, 0x20, /* button A, into RAM and the colour */
        0x8E, 0x06, 0x20, 0x8E, 0x06, 0x20, 0x4C, 0x00, 0xC0,       /* aim away, and again */
    };
    static uint8_t rom[HEADER + PROGRAM + PATTERNS] = {'N', 'E', 'S', 0x1A, 1, 1, [RESET_VECTOR] = 0x00,
                                                       0xC0};
    memcpy(rom + HEADER, code, sizeof code);
    open_on("nestopia", scratch_file("tiny.nes", rom, sizeof rom));
    assert_button_shows("a", 0x10, 256);
    assert_refused(gf_view(machine, "tiles", &last_error), "tiles");
}

UNIT(every_pixel_format_and_options_version_gives_the_same_picture) {
    for (uint8_t i = 0; i < 9; i++) {
        const char *options[] = {i % 2 ? "odd_colour" : NULL, "red", NULL};
        assert_ok(try_odd((OddRom){i % 3, i / 3}, (GfMachineDesc){.options = options}));
        assert_refused(gf_machine_screen(machine, &last_error), "frame");
        /* The last of these frames only repeats the one before it. */
        for (int width = ODD_FIRST_WIDTH; width < ODD_FIRST_WIDTH + 3; width++) {
            const GfImage *screen = screen_after(2);
            assert_true(screen->width == width && screen->height == ODD_HEIGHT);
            for (int pixel = 0; pixel < width * ODD_HEIGHT; pixel++)
                assert_int_equal(screen->pixels[pixel], i % 2 ? 0xFFFF0000 : 0xFF00FF00);
        }
    }
}

UNIT(what_a_core_cannot_take_is_refused_with_the_reason) {
    assert_refused(
        try_odd((OddRom){0}, (GfMachineDesc){.options = (const char *[]){"odd_color", "red", NULL}}),
        "odd_colour");
    assert_refused(
        try_odd((OddRom){0}, (GfMachineDesc){.options = (const char *[]){"odd_colour", "pink", NULL}}),
        "blue");
    assert_refused(
        try_odd((OddRom){0}, (GfMachineDesc){.battery = scratch_file("big.srm", (char[17]){0}, 17)}),
        "has 17 bytes, but the cartridge keeps 16");
    const char *rom = scratch_file("short.odd", "x", 1);
    assert_refused(gf_open(&(GfMachineDesc){.rom = rom, .core = GF_ODD_CORE}, &last_error),
                   "Odd cannot load it: it needs 2 bytes;");
    assert_refused(gf_open(&(GfMachineDesc){.rom = rom, .core = rom}, &last_error), "cannot load the core");
    assert_refused(gf_open(&(GfMachineDesc){.rom = rom, .core = "absent.so"}, &last_error),
                   "no core at absent.so");
}

UNIT(a_second_core_is_refused_and_the_first_runs_on) {
    assert_ok(try_odd((OddRom){0}, (GfMachineDesc){0}));
    assert_refused(gf_open(&(GfMachineDesc){.rom = GF_ROM_DIR "/crash_gba.gba"}, &last_error), "at a time");
    assert_int_equal(screen_after(1)->width, ODD_FIRST_WIDTH);
}

UNIT(each_opening_is_a_power_on_in_the_year_2000) {
    for (int round = 0; round < 3; round++) {
        assert_ok(try_odd((OddRom){0}, (GfMachineDesc){0}) && gf_run(machine, 150, &last_error));
        assert_int_equal(odd_ram().frames, 150);
        assert_int_equal(odd_ram().seconds, YEAR_2000 + 2);
    }
}

UNIT(the_memory_map_closes_gaps_and_repeats) {
    assert_ok(try_odd((OddRom){0}, (GfMachineDesc){.battery = scratch_file("a.srm", "abcdefgh", 8)}));
    assert_int_equal(byte_at(ODD_MAPPED + 6), 'd');
    assert_int_equal(byte_at(ODD_MAPPED + 2 * ODD_BATTERY + 7), 'd');
    assert_refused(gf_write(machine, 0x100, 1, 0, &last_error),
                   "no memory at 0x100; its system RAM is at 0 to 0xB");
}

static void count_sound(void *user, const int16_t *stereo, size_t frames) {
    (void)stereo;
    *(size_t *)user += frames;
}

UNIT(pads_and_sound_get_through) {
    GfRom rom = {"game.odd", ".odd", (uint8_t[sizeof(OddRom)]){0}, sizeof(OddRom), &gf_console_other, false};
    GfRetroDesc desc = {.adapter = &gf_adapter_libretro};
    GfEmulatorDesc run = {.rom = &rom, .core = GF_ODD_CORE, .options = (const char *[]){NULL}};
    unplug(NULL);
    GfRetro *retro;
    assert_ok(retro = gf_retro_open(sizeof *retro, &desc, &run, &last_error));
    size_t heard = 0;
    assert_int_equal(gf_retro_hear(&retro->emulator, count_sound, &heard), ODD_RATE);

    GfInput input;
    assert_ok(gf_input_parse(rom.console, "up+a+p2:start", &input, &last_error));
    assert_int_equal(gf_retro_run(&retro->emulator, &input, 3, true, &last_error), 3);
    const OddRam *ram = retro->core.get_memory_data(RETRO_MEMORY_SYSTEM_RAM);
    assert_int_equal(ram->pads[0], 1 << RETRO_DEVICE_ID_JOYPAD_UP | 1 << RETRO_DEVICE_ID_JOYPAD_A);
    assert_true(ram->pads[1]);
    gf_retro_run(&retro->emulator, &(GfInput){0}, 1, true, &last_error);
    assert_false(ram->pads[0]);
    assert_int_equal(heard, 4 * ODD_SAMPLES);
    retro->av.timing.sample_rate *= 2;
    gf_retro_run(&retro->emulator, &input, 2, true, &last_error);
    assert_int_equal(heard, 5 * ODD_SAMPLES);
    gf_retro_close(&retro->emulator);
}

UNIT(a_core_prints_nothing_and_leaves_no_file) {
    const char *temporary = scratch_path("tmp"), *printed = scratch_path("printed");
    GF_AUTO char *usual = gf_strdup(getenv("TMPDIR"));
    assert_ok(gf_make_folders(temporary, &last_error));
    setenv("TMPDIR", temporary, 1);
    FILE *real[] = {stdout, stderr}, *file = fopen(printed, "w");
    stdout = stderr = file;
    bool ran = try_odd((OddRom){0}, (GfMachineDesc){0}) && gf_run(machine, 3, &last_error);
    unplug(NULL);
    stdout = real[0];
    stderr = real[1];
    setenv("TMPDIR", usual ? usual : "/tmp", 1);
    assert_ok(ran);
    assert_int_equal(ftell(file), 0);
    fclose(file);
    assert_int_equal(rmdir(temporary), 0);
}

UNIT(cores_are_found_where_retroarch_keeps_them) {
    const char *core = scratch_path("home/.config/retroarch/cores/rare_libretro.so");
    assert_ok(gf_write_file(core, "", 0, &last_error));
    assert_null(gf_core_find("rare"));
    setenv("HOME", scratch_path("home"), 1);
    GF_AUTO char *found = gf_core_find("rare");
    assert_string_equal(found, core);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_game_boy_core_gives_screen_input_ram_and_battery, forgive_leaks,
                                        count_leaks_again),
        cmocka_unit_test(mgba_is_any_other_core_for_a_game_boy_rom),
        cmocka_unit_test_setup_teardown(a_nes_core_gives_screen_input_and_ram, forgive_leaks,
                                        count_leaks_again),
        cmocka_unit_test(every_pixel_format_and_options_version_gives_the_same_picture),
        cmocka_unit_test(what_a_core_cannot_take_is_refused_with_the_reason),
        cmocka_unit_test(a_second_core_is_refused_and_the_first_runs_on),
        cmocka_unit_test(each_opening_is_a_power_on_in_the_year_2000),
        cmocka_unit_test(the_memory_map_closes_gaps_and_repeats),
        cmocka_unit_test(pads_and_sound_get_through),
        cmocka_unit_test(a_core_prints_nothing_and_leaves_no_file),
        cmocka_unit_test(cores_are_found_where_retroarch_keeps_them),
    };
    return cmocka_run_group_tests(tests, NULL, unplug);
}
