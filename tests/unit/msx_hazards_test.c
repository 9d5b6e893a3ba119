/* The MSX's checks for crashes and hazards, on each emulator. */
#include <string.h>

#include "base/memory.h"
#include "machine/fault/text.h"
#include "machine/unwritten/judge.h"
#include "msx_rig.h"

enum { PLANT_FRAMES = 80, UNWRITTEN = 0xE800 };

static void boot(GfMachineDesc desc) {
    msx_boot("hazards_msx.rom", desc, "ticks");
}

static bool plant(const char *routine, bool is_mended) {
    msx_write("is_mended", 1, is_mended);
    msx_write("plant", 2, msx_address(routine));
    return gf_run(msx, PLANT_FRAMES, &last_error);
}

static int count_found(void) {
    const GfHazard *hazards = gf_machine_hazards(msx);
    int count = 0;
    for (ptrdiff_t i = 0; i < arrlen(hazards); i++)
        count += hazards[i].status == GF_HAZARD_FOUND;
    return count;
}

/* Runs the twin, which must be clean, and then the fault, which must be one hazard. */
static GfFault find(const char *routine, GfFaultKind kind, const char *instruction) {
    int before = count_found();
    assert_ok(plant(routine, true));
    assert_int_equal(count_found(), before);
    assert_ok(plant(routine, false));
    if (count_found() != before + 1)
        fail_msg("%s gave %d hazards", routine, count_found() - before);
    GfFault fault = arrlast(gf_machine_hazards(msx)).fault;
    assert_int_equal(fault.kind, kind);
    assert_int_equal(fault.instruction, msx_address(instruction));
    return fault;
}

UNIT(a_write_to_rom_is_found_and_a_search_for_ram_is_none) {
    static const char *const slots[] = {"primary", "subslot"};
    for (size_t i = 0; i < GF_COUNT(slots); i++) {
        boot((GfMachineDesc){.slot = slots[i]});
        assert_ok(plant("search_for_ram", false));
        assert_int_equal(find("write_null", GF_HAZARD_ROM_WRITE, "indexed_write").address, 2);
        assert_int_equal(find("write_rom", GF_HAZARD_ROM_WRITE, "constant-3").address,
                         msx_address("constant"));
        assert_int_equal(count_found(), 2);
    }
}

UNIT(a_mappers_registers_and_battery_are_no_rom) {
    const char *options[] = {"mapper", "ASCII8SRAM8", NULL};
    msx_boot("banks_msx.rom", (GfMachineDesc){.options = options}, "answers");
    assert_int_equal(count_found(), 0);
}

UNIT(a_race_names_both_sides) {
    enum { BIOS_END = 0x4000, FIRST_ADDRESS_BYTES = 7 };
    boot((GfMachineDesc){0});
    assert_in_range(find("split_address", GF_HAZARD_ADDRESS_RACE, "second_byte").subject, 0x38, BIOS_END);
    GfFault fault = find("interrupted_upload", GF_HAZARD_ADDRESS_RACE, "upload");
    assert_int_equal(fault.subject, msx_address("move_sprite") + FIRST_ADDRESS_BYTES);
}

UNIT(a_fault_in_assembly_names_its_label) {
    boot((GfMachineDesc){0});
    GfFault fault = find("interrupted_upload", GF_HAZARD_ADDRESS_RACE, "upload");
    GF_AUTO char *text = gf_fault_text(msx, &fault);
    assert_string_equal(strstr(text, ", in "), ", in interrupted_upload (label upload)");
}

UNIT(an_access_is_too_fast_by_the_machines_own_chip) {
    boot((GfMachineDesc){0});
    assert_ok(plant("send_fast", false));
    assert_int_equal(count_found(), 0);
    find("send_fastest", GF_HAZARD_TOO_FAST_ACCESS, "second_output");
    if (msx_is_bluemsx()) {
        assert_refused(msx_try_open("hazards_msx.rom", (GfMachineDesc){.model = "msx1"}), "openmsx");
        return;
    }
    boot((GfMachineDesc){.model = "msx1"});
    find("send_fast", GF_HAZARD_TOO_FAST_ACCESS, "block_output");
}

UNIT(each_bad_setting_is_found_at_its_write) {
    boot((GfMachineDesc){0});
    assert_non_null(
        strstr(find("enable_light_pen", GF_HAZARD_BAD_REGISTER, "light_pen_write").detail, "pen"));
    find("drive_joystick", GF_HAZARD_BAD_REGISTER, "mixer_write");
    find("strobe_ppi", GF_HAZARD_BAD_REGISTER, "ppi_write");
    assert_ok(plant("enable_light_pen_late", true));
    find("stop_dot_clock", GF_HAZARD_BAD_REGISTER, "dot_clock_write");

    boot((GfMachineDesc){0});
    assert_ok(plant("enable_light_pen_late", false));
    assert_int_equal(count_found(), 1);
}

static void reload_state(void) {
    GfSnapshot *snapshot = gf_snapshot_take(msx, &last_error);
    assert_ok(snapshot && gf_snapshot_load(msx, snapshot, &last_error));
    gf_snapshot_free(snapshot);
}

UNIT(checks_go_on_after_a_look_a_loaded_state_and_a_reset) {
    boot((GfMachineDesc){0});
    msx_state_hash();
    find("send_fastest", GF_HAZARD_TOO_FAST_ACCESS, "second_output");
    reload_state();
    find("write_null", GF_HAZARD_ROM_WRITE, "indexed_write");
    find("split_address", GF_HAZARD_ADDRESS_RACE, "second_byte");
    assert_ok(gf_reset(msx, &last_error));
    msx_run(300);
    find("drive_joystick", GF_HAZARD_BAD_REGISTER, "mixer_write");
    assert_int_equal(count_found(), 4);
}

static ptrdiff_t count_suspects(void) {
    return arrlen(gf_machine_hazards(msx));
}

UNIT(a_read_of_unwritten_ram_counts_only_if_it_shows) {
    boot((GfMachineDesc){0});
    assert_ok(plant("store_bit_field", false));
    assert_int_equal(count_suspects(), 0);
    assert_ok(plant("ignore_unwritten", false));
    msx_state_hash();
    assert_ok(plant("show_unwritten", false));
    assert_int_equal(count_suspects(), 2);
    assert_ok(gf_machine_judge_reads(msx, &last_error));
    assert_int_equal(count_found(), 1);
    const GfHazard *hazard = &arrlast(gf_machine_hazards(msx));
    assert_int_equal(hazard->status, GF_HAZARD_FOUND);
    assert_int_equal(hazard->fault.instruction, msx_address("unwritten_read"));
    assert_int_equal(hazard->fault.address, UNWRITTEN);
}

static void look_at_screen(void) {
    assert_ok(gf_machine_screen(msx, &last_error));
}

UNIT(a_byte_that_was_given_its_old_value_stays_written_after_a_look_or_a_loaded_state) {
    void (*const interruptions[])(void) = {look_at_screen, reload_state};
    for (size_t i = 0; i < GF_COUNT(interruptions); i++) {
        boot((GfMachineDesc){0});
        msx_write("score", 1, msx_read("0xE800", 1));
        msx_write("is_mended", 1, true);
        msx_write("plant", 2, msx_address("show_unwritten"));
        assert_ok(gf_machine_advance(msx, 2, (GfInput){0}, interruptions[i] == look_at_screen, &last_error));
        interruptions[i]();
        msx_run(PLANT_FRAMES);
        assert_int_equal(count_suspects(), 0);
        assert_ok(plant("ignore_unwritten", false));
        assert_int_equal(count_suspects(), 1);
    }
}

UNIT(a_checked_picture_must_not_show_unwritten_video_memory) {
    for (int is_mended = 0; is_mended <= 1; is_mended++) {
        boot((GfMachineDesc){0});
        assert_ok(plant("show_unwritten_vram", is_mended));
        assert_int_equal(count_found(), 0);
        assert_ok(gf_machine_judge_view(msx, "screen", NULL, NULL, &last_error));
        assert_int_equal(count_found(), !is_mended);
    }
}

static GfFault crash_of(const char *routine, GfFaultKind kind) {
    boot((GfMachineDesc){0});
    assert_ok(plant(routine, true));
    assert_refused(plant(routine, false), "crashed");
    assert_int_equal(gf_machine_crash(msx)->fault.kind, kind);
    return gf_machine_crash(msx)->fault;
}

UNIT(a_stack_that_overflows_names_what_it_hit) {
    uint32_t hit = crash_of("recurse", GF_CRASH_STACK_OVERFLOW).subject;
    assert_int_equal(hit, msx_address("last_variable+3"));
    assert_int_equal(crash_of("fill_large_frame", GF_CRASH_STACK_OVERFLOW).subject, hit);
    assert_non_null(strstr(crash_of("recurse_into_heap", GF_CRASH_STACK_OVERFLOW).detail, "heap"));
    boot((GfMachineDesc){0});
    assert_ok(plant("fill_by_pushes", false));
}

UNIT(a_jump_into_zero_padding_is_a_bad_jump) {
    assert_int_equal(crash_of("jump_into_padding", GF_CRASH_BAD_JUMP).instruction, 0x7FFF);
}

static int count_zeros(const uint8_t *bytes, size_t size) {
    int count = 0;
    for (size_t i = 0; i < size; i++)
        count += bytes[i] == 0;
    return count;
}

UNIT(ram_and_video_memory_power_on_as_the_option_says) {
    enum { UNUSED_RAM = 0xE800, UNUSED_VRAM = 0x1C000, SIZE = 256 };
    static const struct {
        const char *fill;
        int least_zeros, most_zeros;
    } fills[] = {{"zero", SIZE, SIZE}, {"random", 0, 9}, {"random:2", 0, 9}};
    uint8_t ram[GF_COUNT(fills)][SIZE], vram[GF_COUNT(fills)][SIZE];
    for (size_t i = 0; i < GF_COUNT(fills); i++) {
        boot((GfMachineDesc){.ram = fills[i].fill});
        assert_ok(gf_bytes(msx, UNUSED_RAM, ram[i], SIZE, &last_error));
        assert_ok(gf_vram(msx, UNUSED_VRAM, vram[i], SIZE, &last_error));
        assert_in_range(count_zeros(ram[i], SIZE), fills[i].least_zeros, fills[i].most_zeros);
        assert_in_range(count_zeros(vram[i], SIZE), fills[i].least_zeros, fills[i].most_zeros);
        GfEmulator *emulator = gf_machine_emulator(msx);
        const GfVideo *unwritten = emulator->ops->unwritten_video(emulator, &last_error);
        assert_int_equal(count_zeros(unwritten->vram + UNUSED_VRAM, SIZE), 0);
    }
    assert_memory_not_equal(ram[1], ram[2], SIZE);
    assert_memory_not_equal(vram[1], vram[2], SIZE);
}

UNIT(a_model_and_a_slot_are_chosen_by_one_word) {
    enum { SECONDARY_SLOTS = 0xFCC1 + 1, EXPANDED = 0x80 }; /* the BIOS's flag for the first cartridge slot */
    uint32_t flag;
    boot((GfMachineDesc){.slot = "subslot"});
    assert_ok(gf_read(msx, SECONDARY_SLOTS, 1, &flag, &last_error));
    assert_int_equal(flag & EXPANDED, EXPANDED);
    assert_refused(msx_try_open("hazards_msx.rom", (GfMachineDesc){.slot = "sub"}), "subslot");
    assert_refused(msx_try_open("hazards_msx.rom", (GfMachineDesc){.model = "msx3"}), "no model");
    assert_refused(msx_try_open("voxel.gba", (GfMachineDesc){.model = "msx1"}), "not for the MSX");
    if (msx_is_bluemsx())
        return;
    static const char *const models[] = {"msx1", "msx2", "msx2+"};
    for (uint32_t generation = 0; generation < GF_COUNT(models); generation++) {
        boot((GfMachineDesc){.model = models[generation], .slot = "subslot"});
        assert_int_equal(msx_read("0x002D", 1), generation);
        assert_int_equal(count_found(), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MSX_TEST(a_write_to_rom_is_found_and_a_search_for_ram_is_none),
        MSX_TEST(a_mappers_registers_and_battery_are_no_rom),
        MSX_TEST(a_race_names_both_sides),
        MSX_TEST(a_fault_in_assembly_names_its_label),
        MSX_TEST(an_access_is_too_fast_by_the_machines_own_chip),
        MSX_TEST(each_bad_setting_is_found_at_its_write),
        MSX_TEST(checks_go_on_after_a_look_a_loaded_state_and_a_reset),
        MSX_TEST(a_read_of_unwritten_ram_counts_only_if_it_shows),
        MSX_TEST(a_byte_that_was_given_its_old_value_stays_written_after_a_look_or_a_loaded_state),
        MSX_TEST(a_checked_picture_must_not_show_unwritten_video_memory),
        MSX_TEST(a_stack_that_overflows_names_what_it_hit),
        MSX_TEST(a_jump_into_zero_padding_is_a_bad_jump),
        MSX_TEST(ram_and_video_memory_power_on_as_the_option_says),
        MSX_TEST(a_model_and_a_slot_are_chosen_by_one_word),
    };
    return MSX_RUN_TESTS(tests);
}
