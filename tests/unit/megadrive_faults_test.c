/* Each kind of crash and hazard, planted in roms/megadrive/hazards, and its healthy twin. */
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/random.h"
#include "emulator/gpgx/ports.h"
#include "emulator/gpgx/state.h"
#include "megadrive_rig.h"

typedef struct {
    const char *plant;
    GfFaultKind kind;
    const char *function; /* at fault; NULL for the plant itself */
    const char *address;  /* of the access, or NULL */
    const char *subject;  /* or NULL */
} Case;

static const Case crashes[] = {
    {"write_nowhere", GF_CRASH_LOCK_UP, .address = "0x900000"},
    {"read_psg", GF_CRASH_LOCK_UP, .address = "0xC00010"},
    {"write_counter", GF_CRASH_LOCK_UP, .address = "0xC00008"},
    {"read_io_gap", GF_CRASH_LOCK_UP, .address = "0xA10100"},
    {"read_in_write_mode", GF_CRASH_LOCK_UP, .address = "0xC00000"},
    {"clear_data_port", GF_CRASH_LOCK_UP, .address = "0xC00000"},
    {"overflow_into_data", GF_CRASH_STACK_OVERFLOW, .function = "descend"},
    {"overflow_into_heap", GF_CRASH_STACK_OVERFLOW, .function = "descend"},
    {"call_trap", GF_CRASH_TRAP, .address = NULL},
    {"divide", GF_CRASH_TRAP, .address = NULL},
};

static const Case hazards[] = {
    {"write_null", GF_HAZARD_NULL_ACCESS, .address = "0x2"},
    {"read_null", GF_HAZARD_NULL_ACCESS, .address = "0x20"},
    {"send_null", GF_HAZARD_NULL_ACCESS, .function = "start_dma", .address = "0x0"},
    {"write_rom", GF_HAZARD_ROM_WRITE, .address = NULL},
    {"write_rom_after_mapper", GF_HAZARD_ROM_WRITE, .address = "0x280000"},
    {"read_expansion", GF_HAZARD_UNMAPPED_ACCESS, .address = "0x500000"},
    {"read_past_rom", GF_HAZARD_UNMAPPED_ACCESS, .address = "0x300000"},
    {"write_z80_ram", GF_HAZARD_UNMAPPED_ACCESS, .address = "0xA00000"},
    {"overrun_row", GF_HAZARD_ARRAY_OVERRUN, .address = "row+32", .subject = "row"},
    {"overrun_unrolled", GF_HAZARD_ARRAY_OVERRUN, .address = "row+32", .subject = "row"},
    {"show_unwritten", GF_HAZARD_UNINITIALISED_READ, .address = "0xFF8000"},
    {"send_unwritten", GF_HAZARD_UNINITIALISED_READ, .function = "start_dma", .address = "0xFF8000"},
    {"show_stale_local", GF_HAZARD_UNINITIALISED_READ, .function = "show_local"},
    {"send_across_128k", GF_HAZARD_DMA_WRAP, .function = "start_dma", .address = "art"},
    {"race_for_address", GF_HAZARD_ADDRESS_RACE, .subject = "scroll_in_vblank"},
    {"race_between_halves", GF_HAZARD_ADDRESS_RACE, .subject = "poll_in_vblank"},
    {"race_for_dma", GF_HAZARD_ADDRESS_RACE, .subject = "set_up_in_vblank"},
};

static bool run_plant(const char *plant, bool is_mended) {
    md_open((GfMachineDesc){.rom = "hazards_md.bin"});
    md_write("is_mended", 1, is_mended);
    md_write("plant", 4, md_address(plant));
    return gf_run(md, 6, &last_error);
}

static void assert_lies_in(uint32_t address, const char *name) {
    const GfSymbol *symbol = gf_symbols_symbol_at(gf_machine_symbols(md), address);
    assert_non_null(symbol);
    assert_string_equal(symbol->name, name);
}

static void assert_is_case(const GfFault *fault, const Case *planted) {
    if (fault->kind != planted->kind)
        fail_msg("%s gives %s", planted->plant, gf_fault_kind_name(fault->kind));
    assert_lies_in(fault->instruction, planted->function ? planted->function : planted->plant);
    if (planted->address)
        assert_int_equal(fault->address, md_address(planted->address));
    if (planted->subject)
        assert_lies_in(fault->subject, planted->subject);
}

/* Suspicions count too. */
static void assert_hazard_count(const char *plant, int count) {
    const GfHazard *found = gf_machine_hazards(md);
    if (arrlen(found) != count)
        fail_msg("%s gives %d hazards, and not %d", plant, (int)arrlen(found), count);
}

static char *copy_without_symbols(const char *rom) {
    GF_AUTO char *path = gf_path_join(GF_ROM_DIR, rom), *bytes = NULL;
    char *copy = NULL;
    gsize size;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    close(g_file_open_tmp("bare-XXXXXX.bin", &copy, NULL));
    assert_true(g_file_set_contents(copy, bytes, (gssize)size, NULL));
    return copy;
}

static void assert_healthy(const char *plant, bool is_mended) {
    assert_ok(run_plant(plant, is_mended));
    assert_hazard_count(plant, 0);
}

UNIT(each_crash_is_named_and_its_twin_runs_on) {
    for (size_t i = 0; i < GF_COUNT(crashes); i++) {
        if (run_plant(crashes[i].plant, false))
            fail_msg("%s does not crash", crashes[i].plant);
        assert_is_case(&gf_machine_crash(md)->fault, &crashes[i]);
        assert_healthy(crashes[i].plant, true);
    }
}

UNIT(each_hazard_is_named_once_and_its_twin_has_none) {
    for (size_t i = 0; i < GF_COUNT(hazards); i++) {
        assert_ok(run_plant(hazards[i].plant, false));
        assert_hazard_count(hazards[i].plant, 1);
        assert_is_case(&gf_machine_hazards(md)->fault, &hazards[i]);
        assert_healthy(hazards[i].plant, true);
    }
}

UNIT(without_symbols_a_stack_may_use_the_free_end_of_the_heap) {
    static const char *const plants[] = {"overflow_into_heap", "overflow_into_allocation"};
    for (size_t i = 0; i < GF_COUNT(plants); i++) {
        md_open((GfMachineDesc){.rom = "hazards_md.bin"});
        uint32_t variable = md_address("plant"), function = md_address(plants[i]);
        GF_AUTO char *bare = copy_without_symbols("hazards_md.bin");
        md_open((GfMachineDesc){.rom = bare});
        assert_ok(gf_write(md, variable, 4, function, &last_error));
        assert_int_equal(gf_run(md, 6, &last_error), i == 0);
        remove(bare);
    }
    assert_int_equal(gf_machine_crash(md)->fault.kind, GF_CRASH_STACK_OVERFLOW);
}

UNIT(the_z80_freezes_the_bus_at_its_own_instruction) {
    assert_false(run_plant("z80_reads_psg", false));
    const GfFault *fault = &gf_machine_crash(md)->fault;
    assert_int_equal(fault->kind, GF_CRASH_LOCK_UP);
    assert_int_equal(fault->cpu, 1);
    assert_int_equal(fault->instruction, 1);
    assert_int_equal(fault->address, 0x7F11);
    assert_healthy("z80_reads_psg", true);
}

UNIT(mappers_flash_chips_and_vectors_are_no_hazards) {
    assert_healthy("use_cartridge_hardware", false);
}

UNIT(a_saved_state_keeps_which_bytes_are_unwritten) {
    md_open((GfMachineDesc){.rom = "hazards_md.bin"});
    GfEmulator *emulator = gf_machine_emulator(md);
    size_t size;
    GF_AUTO uint8_t *saved = emulator->ops->save_state(emulator, &size, &last_error);
    md_write("0xFF8000", 2, 0);
    md_write("plant", 4, md_address("show_unwritten"));
    md_run(2);
    assert_hazard_count("a word that the test wrote", 0);
    assert_ok(emulator->ops->load_state(emulator, saved, size, &last_error));
    md_write("plant", 4, md_address("show_unwritten"));
    md_run(2);
    assert_hazard_count("the same word, after going back", 1);
}

/* A command, whole or half, and then a word of data. Some start a transfer of each kind. */
static void script_random_access(uint64_t *seed) {
    enum { FROM_RAM = 0x7F, FILL = 0x80, COPY = 0xC0, COPY_COMMAND = 0x40 };
    static const uint8_t sources[] = {FROM_RAM, FILL, COPY};
    static const uint32_t commands[] = {MD_TO_VRAM(0), MD_TO_CRAM, MD_TO_VSRAM};
    uint8_t source = sources[gf_random_below(seed, 3)];
    md_register(VDP_INCREMENT, gf_random_below(seed, 8));
    md_register(VDP_DMA_LENGTH_LOW, 1 + gf_random_below(seed, 40));
    md_register(VDP_DMA_SOURCE_LOW, gf_random_below(seed, 256));
    md_register(VDP_DMA_SOURCE_HIGH, source);
    uint32_t address = gf_random_below(seed, VDP_VRAM_SIZE);
    uint32_t command = source == COPY ? COPY_COMMAND : commands[gf_random_below(seed, 3)];
    command |= (MD_TO_VRAM(address) & ~MD_TO_CRAM) | gf_random_below(seed, 2) * MD_START_DMA;
    md_port(VDP_CONTROL_PORT, command >> 16);
    if (gf_random_below(seed, 4))
        md_port(VDP_CONTROL_PORT, command);
    md_port(VDP_DATA_PORT, 0);
}

UNIT(the_tap_follows_the_ports_as_the_core_has_them) {
    md_open((GfMachineDesc){.rom = "puppet_md.bin"});
    GfEmulator *emulator = gf_machine_emulator(md);
    uint64_t seed = 1;
    for (int round = 0; round < 100; round++) {
        script_random_access(&seed);
        md_finish_script();
        size_t size;
        GF_AUTO uint8_t *saved = emulator->ops->save_state(emulator, &size, &last_error);
        VdpPorts core = gf_gpgx_read_ports(saved), tap = gf_gpgx_ports.now;
        assert_memory_equal(tap.registers, core.registers, VDP_REGISTERS);
        assert_int_equal(tap.address, core.address);
        assert_int_equal(tap.code, core.code);
        assert_int_equal(tap.awaits_fill, core.awaits_fill);
    }
}

static uint32_t free_ram_with(const char *fill) {
    md_open((GfMachineDesc){.rom = "hazards_md.bin", .ram = fill});
    return md_read("0xFF8000", 4);
}

UNIT(the_ram_option_fills_by_its_seed) {
    assert_int_equal(free_ram_with("zero"), 0);
    assert_int_not_equal(free_ram_with("random:1"), free_ram_with("random:2"));
    assert_int_equal(free_ram_with("random:1"), free_ram_with("random:1"));
}

UNIT(a_game_that_clears_its_memory_looks_the_same_after_a_random_fill) {
    md_open((GfMachineDesc){.rom = "crash_md.bin"});
    GfImage *plain = gf_view(md, "screen", &last_error);
    md_open((GfMachineDesc){.rom = "crash_md.bin", .ram = "random"});
    GfImage *filled = gf_view(md, "screen", &last_error);
    assert_true(gf_image_equal(plain, filled));
    gf_image_free(plain);
    gf_image_free(filled);
}

UNIT(an_address_error_gives_the_odd_address) {
    md_open((GfMachineDesc){.rom = "crash_md.bin"});
    char expected[32];
    snprintf(expected, sizeof expected, "a read of 0x%06X", md_address("ticks") + 1);
    assert_refused(gf_press(md, "left+c", 2, &last_error), expected);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_error_gives_the_odd_address),
        cmocka_unit_test(each_crash_is_named_and_its_twin_runs_on),
        cmocka_unit_test(each_hazard_is_named_once_and_its_twin_has_none),
        cmocka_unit_test(without_symbols_a_stack_may_use_the_free_end_of_the_heap),
        cmocka_unit_test(the_z80_freezes_the_bus_at_its_own_instruction),
        cmocka_unit_test(mappers_flash_chips_and_vectors_are_no_hazards),
        cmocka_unit_test(a_saved_state_keeps_which_bytes_are_unwritten),
        cmocka_unit_test(the_tap_follows_the_ports_as_the_core_has_them),
        cmocka_unit_test(the_ram_option_fills_by_its_seed),
        cmocka_unit_test(a_game_that_clears_its_memory_looks_the_same_after_a_random_fill),
    };
    return cmocka_run_group_tests(tests, NULL, md_close);
}
