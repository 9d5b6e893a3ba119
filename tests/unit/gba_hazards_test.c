/* Each planted crash and hazard of the GBA is found at its line, and none of their mended twins. */
#include <glib.h>
#include <string.h>

#include "base/memory.h"
#include "console/gba/gba.h"
#include "machine/unwritten/judge.h"
#include "support.h"

#define FAULTY GF_ROM_DIR "/hazards_gba.gba"
#define MENDED GF_ROM_DIR "/hazards_gba_mended.gba"

typedef struct {
    const char *routine;
    GfFaultKind kind;
    const char *agent;   /* or NULL */
    const char *subject; /* the variable that the fault names, or NULL */
} Planted;

static const Planted planted[] = {
    {"write_null", GF_HAZARD_NULL_ACCESS, NULL, NULL},
    {"read_null", GF_HAZARD_NULL_ACCESS, NULL, NULL},
    {"dma_from_null", GF_HAZARD_NULL_ACCESS, "DMA", NULL},
    {"bios_copy_from_null", GF_HAZARD_NULL_ACCESS, "BIOS_CpuSet", NULL},
    {"write_nowhere", GF_HAZARD_UNMAPPED_ACCESS, NULL, NULL},
    {"write_missing_register", GF_HAZARD_UNMAPPED_ACCESS, NULL, NULL},
    {"read_past_rom", GF_HAZARD_UNMAPPED_ACCESS, NULL, NULL},
    {"write_rom", GF_HAZARD_ROM_WRITE, NULL, NULL},
    {"dma_to_rom", GF_HAZARD_ROM_WRITE, "DMA", NULL},
    {"bios_fill_into_rom", GF_HAZARD_ROM_WRITE, "BIOS_CpuSet", NULL},
    {"read_unaligned", GF_HAZARD_UNALIGNED_ACCESS, NULL, NULL},
    {"write_unaligned", GF_HAZARD_UNALIGNED_ACCESS, NULL, NULL},
    {"dma_unaligned", GF_HAZARD_UNALIGNED_ACCESS, "DMA", NULL},
    {"byte_to_sprite_tiles", GF_HAZARD_BYTE_WRITE, NULL, NULL},
    {"byte_to_oam", GF_HAZARD_BYTE_WRITE, NULL, NULL},
    {"byte_to_palette", GF_HAZARD_BYTE_WRITE, NULL, NULL},
    {"hurry_rom", GF_HAZARD_BAD_REGISTER, NULL, NULL},
    {"hurry_ewram", GF_HAZARD_BAD_REGISTER, NULL, NULL},
    {"dma0_from_rom", GF_HAZARD_BAD_REGISTER, NULL, NULL},
    {"read_unwritten_ram", GF_HAZARD_UNINITIALISED_READ, NULL, NULL},
    {"dma_from_unwritten_ram", GF_HAZARD_UNINITIALISED_READ, "DMA", NULL},
    {"bios_copy_of_unwritten_ram", GF_HAZARD_UNINITIALISED_READ, "BIOS_CpuSet", NULL},
    {"read_unset_local", GF_HAZARD_UNINITIALISED_READ, NULL, NULL},
    {"read_first_local", GF_HAZARD_UNINITIALISED_READ, NULL, NULL},
    {"overflow_irq_stack", GF_HAZARD_UNINITIALISED_READ, NULL, NULL},
    {"overrun_by_loop", GF_HAZARD_ARRAY_OVERRUN, NULL, "row"},
    {"overrun_by_countdown", GF_HAZARD_ARRAY_OVERRUN, NULL, "row"},
    {"overrun_by_dma", GF_HAZARD_ARRAY_OVERRUN, "DMA", "row"},
    {"overrun_by_fast_set", GF_HAZARD_ARRAY_OVERRUN, "BIOS_CpuFastSet", "row"},
    {"overrun_by_unpacker", GF_HAZARD_ARRAY_OVERRUN, "BIOS_LZ77UnCompWram", "row"},
    {"overrun_by_memset", GF_HAZARD_ARRAY_OVERRUN, "memset", "row"},
    {"recurse_too_deep", GF_CRASH_STACK_OVERFLOW, NULL, "pool"},
    {"make_big_frame", GF_CRASH_STACK_OVERFLOW, NULL, "pool"},
    {"trap", GF_CRASH_TRAP, NULL, NULL},
    {"divide_in_bios", GF_CRASH_TRAP, NULL, NULL},
    {"divide_signed", GF_CRASH_TRAP, NULL, NULL},
    {"take_remainder", GF_CRASH_TRAP, NULL, NULL},
    {"divide_long", GF_CRASH_TRAP, NULL, NULL},
    {"divide_in_ram", GF_CRASH_TRAP, NULL, NULL},
    {"log_fatal_line", GF_CRASH_FATAL_CALL, NULL, NULL},
};

static GfMachine *machine;

static int power_off(void **state) {
    (void)state;
    if (machine)
        gf_close(machine);
    machine = NULL;
    return 0;
}

static void power_on(GfMachineDesc desc) {
    power_off(NULL);
    assert_ok(machine = gf_open(&desc, &last_error));
    gf_machine_explain_crashes(machine, false);
}

static void run(int frames) {
    assert_ok(gf_run(machine, frames, &last_error));
}

static uint32_t address_of(const char *symbol) {
    uint32_t address = 0;
    assert_ok(gf_address(machine, symbol, &address, &last_error));
    return address;
}

static void ignore_events(void *user, const GfEvent *events, size_t count) {
    (void)user;
    (void)events;
    (void)count;
}

static void choose(const char *routine) {
    assert_ok(gf_write(machine, address_of("chosen"), 4, address_of(routine), &last_error));
}

/* The crash, or else the only hazard, or NULL. */
static const GfFault *run_routine(const char *rom, const char *routine, unsigned wants) {
    power_on((GfMachineDesc){.rom = rom});
    run(3);
    if (wants)
        assert_ok(
            gf_machine_listen(machine, &(GfTraceRequest){.wants = wants}, ignore_events, NULL, &last_error));
    choose(routine);
    if (!gf_run(machine, 4, &last_error)) {
        assert_ok(gf_machine_crash(machine));
        return &gf_machine_crash(machine)->fault;
    }
    const GfHazard *hazards = gf_machine_hazards(machine);
    if (arrlen(hazards) > 1)
        fail_msg("%s makes %d hazards", routine, (int)arrlen(hazards));
    return arrlen(hazards) ? &hazards->fault : NULL;
}

static void assert_marked_line(uint32_t instruction, const char *routine) {
    GfSourceLine line = gf_symbols_line_at(gf_machine_symbols(machine), instruction);
    g_autofree char *source = NULL;
    if (!line.file || !g_file_get_contents(line.file, &source, NULL, NULL))
        fail_msg("the fault of %s is at 0x%X, which has no source", routine, instruction);
    g_auto(GStrv) lines = g_strsplit(source, "\n", -1);
    g_autofree char *mark = g_strdup_printf("/* fault: %s */", routine);
    if (!strstr(lines[line.line - 1], mark))
        fail_msg("the fault of %s is put at %s:%d", routine, line.file, line.line);
}

static void check_planted(unsigned wants) {
    for (const Planted *row = planted; row < planted + GF_COUNT(planted); row++) {
        const GfFault *fault = run_routine(FAULTY, row->routine, wants);
        if (!fault || fault->kind != row->kind || g_strcmp0(fault->agent, row->agent) != 0)
            fail_msg("%s gives %s", row->routine, fault ? gf_fault_kind_name(fault->kind) : "no fault");
        assert_marked_line(fault->instruction, row->routine);
        if (row->subject)
            assert_string_equal(gf_symbols_symbol_at(gf_machine_symbols(machine), fault->subject)->name,
                                row->subject);
    }
}

UNIT(each_fault_is_found_at_its_line) {
    check_planted(0);
}

UNIT(so_it_is_under_a_trace) {
    check_planted(GF_TRACE_FLOW | GF_TRACE_LOAD | GF_TRACE_VIDEO);
}

UNIT(no_mended_twin_has_a_fault) {
    for (const Planted *row = planted; row < planted + GF_COUNT(planted); row++)
        if (run_routine(MENDED, row->routine, 0))
            fail_msg("the mended %s has a fault", row->routine);
}

UNIT(a_cartridges_devices_take_writes) {
    assert_null(run_routine(FAULTY, "use_cartridge_devices", 0));
}

/* The core itself then reads below the source, where there is no memory. */
UNIT(a_sound_dma_that_never_runs_reads_nothing) {
    assert_null(run_routine(FAULTY, "prepare_sound_dma", 0));
}

UNIT(start_up_may_clear_past_the_last_variable_that_has_a_size) {
    power_on((GfMachineDesc){.rom = GF_ROM_DIR "/unsized_gba.gba"});
    run(2);
    assert_true(address_of("array") < address_of("buffer"));
    assert_int_equal(arrlen(gf_machine_hazards(machine)), 0);
}

UNIT(what_a_pop_reads_is_still_written) {
    assert_null(run_routine(FAULTY, "pop_with_padding", 0));
}

UNIT(dma_may_read_a_local_of_the_function_that_has_just_started_it) {
    assert_null(run_routine(FAULTY, "fill_from_local", 0));
}

UNIT(a_switch_to_a_stack_in_an_array_is_no_overflow) {
    assert_null(run_routine(FAULTY, "switch_stacks", 0));
}

UNIT(a_rust_panic_is_a_fatal_call) {
    const GfFault *fault = run_routine(FAULTY, "panic_in_rust", 0);
    assert_true(fault && fault->kind == GF_CRASH_FATAL_CALL);
    assert_null(run_routine(MENDED, "panic_in_rust", 0));
}

static GfHazardStatus judged_status(const char *routine) {
    assert_non_null(run_routine(FAULTY, routine, 0));
    assert_ok(gf_machine_judge_reads(machine, &last_error));
    return gf_machine_hazards(machine)->status;
}

UNIT(a_read_of_unwritten_ram_counts_only_if_it_shows) {
    for (const Planted *row = planted; row < planted + GF_COUNT(planted); row++)
        if (row->kind == GF_HAZARD_UNINITIALISED_READ)
            assert_int_equal(judged_status(row->routine), GF_HAZARD_FOUND);
    assert_int_not_equal(judged_status("ignore_unwritten_ram"), GF_HAZARD_FOUND);
}

UNIT(the_screen_of_a_crash_has_its_mid_frame_effects) {
    assert_non_null(run_routine(FAULTY, "trap_below_red_band", 0));
    GfImage *screen = gf_view(machine, "screen", &last_error);
    assert_ok(screen);
    assert_int_not_equal(screen->pixels[0], screen->pixels[(GBA_HEIGHT - 1) * GBA_WIDTH]);
    gf_image_free(screen);
}

UNIT(a_loaded_state_has_the_same_bytes_unwritten) {
    power_on((GfMachineDesc){.rom = FAULTY});
    run(3);
    choose("read_unwritten_ram");
    GfSnapshot *snapshot = gf_snapshot_take(machine, &last_error);
    assert_ok(gf_write(machine, address_of("level+12"), 4, 0, &last_error));
    run(2);
    assert_int_equal(arrlen(gf_machine_hazards(machine)), 0);
    assert_ok(snapshot && gf_snapshot_load(machine, snapshot, &last_error));
    gf_snapshot_free(snapshot);
    run(2);
    assert_int_equal(arrlen(gf_machine_hazards(machine)), 1);
}

static uint32_t word_at(uint32_t address) {
    uint32_t word = 0;
    assert_ok(gf_read(machine, address, 4, &word, &last_error));
    return word;
}

UNIT(ram_powers_on_as_asked_and_a_reset_clears_it) {
    static const uint32_t unused[] = {GBA_EWRAM + 0x1000, GBA_IWRAM + 0x7000, GBA_PALETTE + 8, GBA_VRAM + 8,
                                      GBA_OAM + 8};
    uint32_t words[GF_COUNT(unused)];
    power_on((GfMachineDesc){.rom = MENDED, .ram = "random:1"});
    for (size_t i = 0; i < GF_COUNT(unused); i++)
        words[i] = word_at(unused[i]);
    power_on((GfMachineDesc){.rom = MENDED, .ram = "random:2"});
    run(3);
    for (size_t i = 0; i < GF_COUNT(unused); i++) {
        assert_int_not_equal(word_at(unused[i]), words[i]);
        assert_int_not_equal(word_at(unused[i]), 0);
    }
    assert_ok(gf_reset(machine, &last_error));
    run(3);
    for (size_t i = 0; i < GF_COUNT(unused); i++)
        assert_int_equal(word_at(unused[i]), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fault_is_found_at_its_line),
        cmocka_unit_test(so_it_is_under_a_trace),
        cmocka_unit_test(no_mended_twin_has_a_fault),
        cmocka_unit_test(a_cartridges_devices_take_writes),
        cmocka_unit_test(a_sound_dma_that_never_runs_reads_nothing),
        cmocka_unit_test(start_up_may_clear_past_the_last_variable_that_has_a_size),
        cmocka_unit_test(what_a_pop_reads_is_still_written),
        cmocka_unit_test(dma_may_read_a_local_of_the_function_that_has_just_started_it),
        cmocka_unit_test(a_switch_to_a_stack_in_an_array_is_no_overflow),
        cmocka_unit_test(a_rust_panic_is_a_fatal_call),
        cmocka_unit_test(a_read_of_unwritten_ram_counts_only_if_it_shows),
        cmocka_unit_test(the_screen_of_a_crash_has_its_mid_frame_effects),
        cmocka_unit_test(a_loaded_state_has_the_same_bytes_unwritten),
        cmocka_unit_test(ram_powers_on_as_asked_and_a_reset_clears_it),
    };
    return cmocka_run_group_tests(tests, NULL, power_off);
}
