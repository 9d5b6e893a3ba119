/* Calls of functions that use the Mega Drive's chips, for which time stands still. */
#include "base/bytes.h"
#include "base/hash.h"
#include "base/image.h"
#include "base/memory.h"
#include "cpu/m68000/m68000.h"
#include "megadrive_rig.h"

static GfEmulator *emulator;

static void power_on(void) {
    md_open((GfMachineDesc){.rom = "devices_md.bin", .allow_crash = "address_error"});
    emulator = gf_machine_emulator(md);
}

static GfCallResult call(const char *function) {
    GfCall request = {.most_cycles = 5000000};
    assert_ok(emulator->ops->prepare_call(emulator, &request, &last_error));
    uint32_t *sp = &request.registers.values[M68000_SP];
    *sp -= M68000_CALL_FRAME;
    assert_ok(gf_write(md, *sp, M68000_CALL_FRAME, request.return_address, &last_error));
    request.registers.values[M68000_PC] = md_address(function);
    GfCallResult result;
    assert_ok(emulator->ops->call(emulator, &request, &result, &last_error));
    return result;
}

static uint16_t vram_word(int index) {
    const GfVideo *video = emulator->ops->video(emulator, &last_error);
    assert_non_null(video);
    return gf_be16(video->vram + 2 * index);
}

static uint64_t hash_screen(void) {
    const GfImage *screen = emulator->ops->screen(emulator, &last_error);
    assert_non_null(screen);
    return gf_image_hash(screen);
}

static void assert_game_goes_on(void) {
    uint32_t before = md_read("vblank_count", 2);
    md_run(3);
    assert_int_equal(md_read("vblank_count", 2), before + 3);
}

UNIT(a_transfer_longer_than_a_blank_is_whole_and_its_stall_is_counted) {
    enum { WORDS = 12000, BYTES_IN_LINE = 204, CYCLES_IN_LINE = 488, FEWEST_CYCLES_TO_STORE = 18 };
    power_on();
    uint64_t screen = hash_screen();
    GfCallResult result = call("copy_by_dma");
    assert_int_equal(result.end, GF_CALL_RETURNED);
    assert_int_equal(vram_word(1), 1);
    assert_int_equal(vram_word(WORDS - 1), WORDS - 1);
    assert_true(result.cycles > WORDS * FEWEST_CYCLES_TO_STORE + 2 * WORDS / BYTES_IN_LINE * CYCLES_IN_LINE);
    assert_int_equal(hash_screen(), screen);
    assert_game_goes_on();
}

UNIT(a_wait_for_a_fill_ends) {
    power_on();
    assert_int_equal(call("fill_by_dma").end, GF_CALL_RETURNED);
    assert_int_equal(vram_word(0x3FFF), 0x5555);
    assert_game_goes_on();
}

UNIT(the_data_port_takes_any_number_of_words) {
    power_on();
    assert_int_equal(call("write_by_port").end, GF_CALL_RETURNED);
    assert_int_equal(vram_word(999), 999);
    assert_game_goes_on();
}

static GfSoundWrite *writes;

static void note_writes(void *user, const GfEvent *events, size_t count) {
    (void)user;
    for (size_t i = 0; i < count; i++)
        if (events[i].kind == GF_EVENT_SOUND)
            arrput(writes, events[i].sound);
}

UNIT(both_cpus_writes_to_both_sound_chips_are_sent) {
    static const GfSoundWrite expected[] = {{GF_CHIP_YM2612, 1, 0x024, 1},
                                            {GF_CHIP_YM2612, 1, 0x026, 2},
                                            {GF_CHIP_SN76489, 1, 0, 0xB3},
                                            {GF_CHIP_SN76489, 1, 0, 0x91},
                                            {GF_CHIP_YM2612, 1, 0x140, 0x40}};
    power_on();
    assert_ok(
        gf_machine_listen(md, &(GfTraceRequest){.wants = GF_TRACE_SOUND}, note_writes, NULL, &last_error));
    assert_int_equal(call("write_sound").end, GF_CALL_RETURNED);
    md_run(1);
    assert_int_equal(arrlen(writes), GF_COUNT(expected));
    assert_memory_equal(writes, expected, sizeof expected);
    arrfree(writes);
}

UNIT(an_interrupt_that_is_due_waits_even_if_the_function_lets_it_in) {
    power_on();
    assert_int_equal(call("let_interrupts_in").end, GF_CALL_RETURNED);
    assert_int_equal(md_read("hblank_count", 2), 0);
}

UNIT(an_address_error_ends_the_call_and_not_the_game) {
    power_on();
    assert_int_equal(call("read_odd_address").end, GF_CALL_CRASHED);
    assert_game_goes_on();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transfer_longer_than_a_blank_is_whole_and_its_stall_is_counted),
        cmocka_unit_test(a_wait_for_a_fill_ends),
        cmocka_unit_test(the_data_port_takes_any_number_of_words),
        cmocka_unit_test(both_cpus_writes_to_both_sound_chips_are_sent),
        cmocka_unit_test(an_interrupt_that_is_due_waits_even_if_the_function_lets_it_in),
        cmocka_unit_test(an_address_error_ends_the_call_and_not_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, md_close);
}
