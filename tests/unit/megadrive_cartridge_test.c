/* Cartridges as people keep them, pads, memory and battery saves. */
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "console/megadrive/cartridge.h"
#include "emulator/gpgx/cpu.h"
#include "emulator/gpgx/state.h"
#include "emulator/libretro/host.h"
#include "megadrive_rig.h"

enum { ROM_SIZE = 0x8000, SMD_HEADER = 512, SMD_BLOCK = 0x4000, COUNTRIES = 0x1F0, BATTERY_FIELD = 0x1B0 };

static uint8_t rom[ROM_SIZE];

static void read_puppet(void) {
    size_t size;
    GF_AUTO uint8_t *data = gf_read_file(GF_ROM_DIR "/puppet_md.bin", ROM_SIZE, &size, &last_error);
    assert_ok(data);
    memset(rom, 0, sizeof rom);
    memcpy(rom, data, size);
}

static void assert_loads_as_plain(const char *name, const uint8_t *bytes, size_t size) {
    GfRom *loaded = gf_rom_load(scratch_file(name, bytes, size), NULL, &last_error);
    assert_ok(loaded);
    assert_ptr_equal(loaded->console, &gf_console_megadrive);
    assert_int_equal(loaded->size, sizeof rom);
    assert_memory_equal(loaded->data, rom, sizeof rom);
    gf_rom_free(loaded);
}

UNIT(copier_formats_load_as_the_plain_rom) {
    static uint8_t smd[SMD_HEADER + ROM_SIZE], swapped[ROM_SIZE];
    read_puppet();
    for (int i = 0; i < ROM_SIZE; i++) {
        smd[SMD_HEADER + i / SMD_BLOCK * SMD_BLOCK + i % SMD_BLOCK / 2 + (i % 2 ? 0 : SMD_BLOCK / 2)] =
            rom[i];
        swapped[i ^ 1] = rom[i];
    }
    assert_loads_as_plain("game.SMD", smd, sizeof smd);
    assert_loads_as_plain("game.bin", smd, sizeof smd);
    assert_loads_as_plain("swapped.bin", swapped, sizeof swapped);
}

UNIT(only_a_rom_for_europe_alone_is_pal) {
    static const struct {
        char field[4];
        GfRegion region;
        bool is_japanese;
    } cases[] = {{"JUE", GF_NTSC, false}, {"E  ", GF_PAL, false},  {"EUR", GF_PAL, false},
                 {"8  ", GF_PAL, false},  {"UE ", GF_NTSC, false}, {"F  ", GF_NTSC, false},
                 {"J  ", GF_NTSC, true},  {"JE ", GF_NTSC, true},  {"A  ", GF_PAL, false},
                 {"   ", GF_NTSC, false}, {"USA", GF_NTSC, false}};
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        memcpy(rom + COUNTRIES, cases[i].field, 3);
        assert_int_equal(gf_md_region(rom, sizeof rom), cases[i].region);
        assert_int_equal(gf_md_is_japanese(rom, sizeof rom), cases[i].is_japanese);
    }
}

UNIT(every_button_of_both_pads_reaches_the_game) {
    static const char *const by_bit[] = {"up", "down",  "left", "right", "b", "c",
                                         "a",  "start", "z",    "y",     "x", "mode"};
    md_open((GfMachineDesc){.rom = "puppet_md.bin"});
    for (int bit = 0; bit < 12; bit++) {
        char buttons[32];
        snprintf(buttons, sizeof buttons, "%s+p2:%s", by_bit[bit], by_bit[11 - bit]);
        assert_ok(gf_release(md, NULL, &last_error) && gf_hold(md, buttons, &last_error));
        md_run(2);
        assert_int_equal(md_read("pads", 2), 1 << bit);
        assert_int_equal(md_read("pads+2", 2), 1 << (11 - bit));
    }
}

UNIT(an_option_plugs_in_three_button_pads) {
    md_open((GfMachineDesc){.rom = "puppet_md.bin", .options = (const char *[]){"pad_buttons", "3", NULL}});
    assert_ok(gf_hold(md, "x+a", &last_error));
    md_run(2);
    assert_int_equal(md_read("pads", 2), 0x40);
    md_close(NULL);
    GfMachineDesc desc = {.rom = GF_ROM_DIR "/puppet_md.bin",
                          .options = (const char *[]){"pad_buttons", "4", NULL}};
    assert_refused(gf_open(&desc, &last_error), "3 or 6");
}

UNIT(options_that_would_falsify_cycles_are_refused) {
    md_close(NULL);
    GfMachineDesc desc = {.rom = GF_ROM_DIR "/puppet_md.bin",
                          .options = (const char *[]){"genesis_plus_gx_region_detect", "pal", NULL}};
    assert_refused(gf_open(&desc, &last_error), "give the region");
    desc.options = (const char *[]){"genesis_plus_gx_overclock", getenv("GPGX_CORE") ? "200" : "200%", NULL};
    md_open(desc);
    GfEmulator *emulator = gf_machine_emulator(md);
    assert_refused(emulator->ops->trace(emulator, &(GfTraceRequest){.wants = GF_TRACE_FLOW}, &last_error),
                   "overclock");
    assert_refused(gf_emulator_can(emulator, GF_CAN_STOP, &last_error), "overclock");
    assert_true(gf_emulator_can(emulator, GF_CAN_WATCH, NULL));
}

UNIT(memory_reads_as_the_68000_sees_it) {
    md_open((GfMachineDesc){.rom = "puppet_md.bin"});
    assert_int_equal(md_read("0x100", 4), 0x53454741);
    md_write("0xFFC000", 4, 0x11223344);
    assert_int_equal(md_read("0xFFC001", 2), 0x2233);
    assert_int_equal(md_read("0xE0C003", 1), 0x44);
    assert_int_equal(md_read("0xA01FFF", 1), 0);
    uint32_t value;
    assert_refused(gf_read(md, 0xC00004, 2, &value, &last_error), "no memory at 0xC00004");
    assert_refused(gf_read(md, 0xFFFFFE, 4, &value, &last_error), "past the end");
    assert_refused(gf_write(md, 0x200, 2, 0, &last_error), "cannot write");
}

static void count_in_battery(void) {
    md_write("counts_in_battery", 2, 1);
    md_run(2);
}

UNIT(a_battery_save_starts_blank_and_outlasts_the_power) {
    static const uint8_t field[] = {'R', 'A', 0xF8, 0x20, 0, 0x20, 0, 0x01, 0, 0x20, 0x3F, 0xFF};
    read_puppet();
    memcpy(rom + BATTERY_FIELD, field, sizeof field);
    GfMachineDesc desc = {.rom = scratch_file("saves.md", rom, sizeof rom),
                          .symbols = GF_ROM_DIR "/puppet_md.elf"};
    md_open(desc);
    assert_int_equal(md_read("0x200001", 1), 0xFF);
    md_write("0x200001", 1, 6);
    count_in_battery();
    assert_ok(gf_power_cycle(md, &last_error));
    md_run(15);
    count_in_battery();

    size_t size;
    GF_AUTO uint8_t *save = gf_battery(md, &size, &last_error);
    assert_int_equal(size, 0x4000);
    assert_int_equal(save[1], 8);
    desc.battery = scratch_file("saves.srm", save, size);
    md_open(desc);
    assert_int_equal(md_read("0x200001", 1), 8);

    md_open((GfMachineDesc){.rom = "puppet_md.bin"});
    assert_null(gf_battery(md, &size, &last_error));
}

UNIT(a_large_rom_reads_as_itself_under_a_battery_that_is_off_and_past_the_cpus_window) {
    enum { SIZE = 0x500000, UNDER_BATTERY = 0x200001, FAR = 0x4ABCDE };
    static const uint8_t field[] = {'R', 'A', 0xF8, 0x20, 0, 0x20, 0, 0x01, 0, 0x20, 0x3F, 0xFF};
    /* move.b #1,0xA130F1 switches the battery on; rts */
    static const uint16_t switch_on[] = {0x13FC, 0x0001, 0x00A1, 0x30F1, 0x4E75};
    size_t size;
    GF_AUTO uint8_t *small = gf_read_file(GF_ROM_DIR "/timing_md.bin", ROM_SIZE, &size, &last_error);
    GF_AUTO uint8_t *large = memcpy(gf_alloc(SIZE, 1), small, size);
    memcpy(large + BATTERY_FIELD, field, sizeof field);
    large[UNDER_BATTERY] = 0x12;
    large[FAR] = 0x34;
    md_open((GfMachineDesc){.rom = scratch_file("large.md", large, SIZE),
                            .symbols = GF_ROM_DIR "/timing_md.elf"});
    assert_int_equal(md_read("0x200001", 1), 0x12);
    assert_int_equal(md_read("0x4ABCDE", 1), 0x34);
    assert_refused(gf_read(md, SIZE, 1, &(uint32_t){0}, &last_error), "no memory at 0x500000");

    /* The core gives no battery to a ROM with banks. */
    md_open((GfMachineDesc){.rom = scratch_file("unbanked.md", large, MEGADRIVE_ROM_END),
                            .symbols = GF_ROM_DIR "/timing_md.elf"});
    assert_int_equal(md_read("0x200001", 1), 0x12);
    for (size_t i = 0; i < GF_COUNT(switch_on); i++)
        assert_ok(gf_write(md, 0xFF8000 + 2 * i, 2, switch_on[i], &last_error));
    md_write("work", 4, 0xFF8000);
    md_run(2);
    assert_int_equal(md_read("0x200001", 1), 0xFF);
}

UNIT(a_core_with_no_adapter_shows_work_ram_at_its_addresses) {
    md_open((GfMachineDesc){.rom = "timing_md.bin"});
    uint32_t count = md_read("vblank_count", 2);
    md_open((GfMachineDesc){.rom = "timing_md.bin", .emulator = "libretro"});
    assert_int_equal(md_read("vblank_count", 2), count);
    assert_int_equal(md_read("work", 4), md_address("do_nothing"));
    md_write("vblank_count", 2, 0x12FF);
    md_run(1);
    assert_int_equal(md_read("vblank_count", 2), 0x1300);
    assert_refused(gf_read(md, 0xC00000, 1, &(uint32_t){0}, &last_error), "RAM is at 0xFF0000 to 0xFFFFFF");
}

UNIT(the_pointer_that_sgdk_sets_after_linking_is_no_sign_of_another_build) {
    read_puppet();
    md_open((GfMachineDesc){.rom = "puppet_md.bin"});
    uint32_t pointer = md_address("MDDBG__SymbolDataPtr");
    memset(rom + pointer, 0x55, 4);
    GfMachineDesc desc = {.rom = scratch_file("debug.md", rom, sizeof rom),
                          .symbols = GF_ROM_DIR "/puppet_md.elf"};
    md_open(desc);
    md_close(NULL);
    rom[pointer - 1] ^= 1;
    desc.rom = scratch_file("stale.md", rom, sizeof rom);
    assert_refused(gf_open(&desc, &last_error), "from another build");
}

UNIT(a_battery_that_ends_before_it_starts_stays_within_the_addresses) {
    static const uint8_t field[] = {'R', 'A', 0xF8, 0x20, 0, 0xFF, 0xFF, 0x01, 0, 0, 0, 0};
    read_puppet();
    memcpy(rom + BATTERY_FIELD, field, sizeof field);
    GfMemoryArea area = gf_md_battery_area(rom, sizeof rom);
    assert_int_equal(area.start + area.size, M68000_ADDRESS_MASK + 1);
}

UNIT(a_state_of_another_layout_is_refused) {
    static uint8_t saved[GPGX_STATE_VIDEO_END] = "GENPLUS-GX 1.7.6";
    static GpgxVideo video;
    assert_ok(gf_gpgx_read_video(saved, sizeof saved, GF_NTSC, &video, &last_error));
    assert_refused(gf_gpgx_read_video(saved, sizeof saved - 1, GF_NTSC, &video, &last_error), "not known");
    saved[strlen("GENPLUS-GX ")] = '2';
    assert_refused(gf_gpgx_read_video(saved, sizeof saved, GF_NTSC, &video, &last_error), "not known");
}

UNIT(the_tap_refuses_a_cpu_that_the_save_state_does_not_bear_out) {
    static const uint8_t blank[GPGX_STATE_VIDEO_END * 2];
    md_close(NULL);
    GfMachineDesc desc = {.rom = GF_ROM_DIR "/puppet_md.bin", .core = getenv("GPGX_CORE")};
    assert_ok(md = gf_open(&desc, &last_error));
    const GfRetro *retro = (const GfRetro *)gf_machine_emulator(md);
    assert_refused(gf_gpgx_find_cpu(&retro->core, blank, sizeof blank, &(GpgxCpu){0}, &last_error),
                   "not the one in its save state");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copier_formats_load_as_the_plain_rom),
        cmocka_unit_test(only_a_rom_for_europe_alone_is_pal),
        cmocka_unit_test(every_button_of_both_pads_reaches_the_game),
        cmocka_unit_test(an_option_plugs_in_three_button_pads),
        cmocka_unit_test(options_that_would_falsify_cycles_are_refused),
        cmocka_unit_test(memory_reads_as_the_68000_sees_it),
        cmocka_unit_test(a_battery_save_starts_blank_and_outlasts_the_power),
        cmocka_unit_test(a_large_rom_reads_as_itself_under_a_battery_that_is_off_and_past_the_cpus_window),
        cmocka_unit_test(a_core_with_no_adapter_shows_work_ram_at_its_addresses),
        cmocka_unit_test(the_pointer_that_sgdk_sets_after_linking_is_no_sign_of_another_build),
        cmocka_unit_test(a_battery_that_ends_before_it_starts_stays_within_the_addresses),
        cmocka_unit_test(a_state_of_another_layout_is_refused),
        cmocka_unit_test(the_tap_refuses_a_cpu_that_the_save_state_does_not_bear_out),
    };
    return cmocka_run_group_tests(tests, NULL, md_close);
}
