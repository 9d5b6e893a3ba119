/* mGBA's breakpoints, calls and log, where the GBA differs from the other consoles. Single steps are the
   reference. */
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "console/gba/bios.h"
#include "console/log.h"
#include "cpu/arm/arm.h"
#include "emulator/libretro/host.h"
#include "profile/coverage/execution.h"
#include "tap_rig.h"

enum { FRAMES = 24 };

/* An instruction, with its frame above the bits of its cycle. */
typedef struct {
    uint64_t moment;
    uint32_t pc, size;
} Visit;

static Visit *steps, *hits;
static uint64_t frame;

static int tear_down(void **state) {
    arrfree(steps);
    arrfree(hits);
    return tap_tear_down(state);
}

static void open_restless(void) {
    open_rom(GF_ROM_DIR "/restless_gba.gba", "mgba", (GfEmulatorDesc){0});
}

static GfRegisters read_registers(void) {
    GfRegisters registers = {0};
    has_hook_failed |= !emulator->ops->registers(emulator, &registers, &last_error);
    return registers;
}

static Visit visit_at(uint32_t cycle) {
    GfRegisters registers = read_registers();
    return (Visit){frame << 32 | cycle, registers.values[ARM_PC],
                   gf_arm_instruction_size(registers.values[ARM_CPSR] & ARM_CPSR_THUMB)};
}

static void on_step(void *user, uint32_t cycle) {
    arrput(steps, visit_at(cycle));
    has_hook_failed |= !emulator->ops->stop_at(emulator, cycle + 1, on_step, user, &last_error);
}

static void on_hit(void *user, const GfHit *hit) {
    (void)user;
    arrput(hits, visit_at(hit->cycle));
}

static void step_through_frames(void) {
    open_restless();
    for (frame = 0; frame < FRAMES; frame++) {
        assert_ok(emulator->ops->stop_at(emulator, 0, on_step, NULL, &last_error));
        run(1);
    }
}

/* Each address that was run, once. */
static GHashTable *addresses_of_steps(void) {
    GHashTable *addresses = g_hash_table_new(NULL, NULL);
    for (ptrdiff_t i = 0; i < arrlen(steps); i++)
        g_hash_table_add(addresses, GUINT_TO_POINTER(steps[i].pc));
    return addresses;
}

/* They are set at power-on, before start-up has copied any code to RAM. */
static void assert_hit_as_stepped(const uint32_t *code, size_t count) {
    open_restless();
    arrfree(hits);
    assert_ok(emulator->ops->breakpoints(emulator, &(GfBreakpoints){.code = code, .code_count = count},
                                         on_hit, NULL, &last_error));
    for (frame = 0; frame < FRAMES; frame++)
        run(1);
    ptrdiff_t found = 0;
    for (ptrdiff_t i = 0; i < arrlen(steps); i++) {
        bool is_set = false;
        for (size_t j = 0; j < count; j++)
            is_set |= code[j] == steps[i].pc;
        if (!is_set)
            continue;
        assert_true(found < arrlen(hits));
        assert_memory_equal(&hits[found++], &steps[i], sizeof *steps);
    }
    assert_int_equal(found, arrlen(hits));
}

UNIT(breakpoints_anywhere_in_rom_ram_and_the_bios_are_hit_when_steps_get_there) {
    step_through_frames();
    g_autoptr(GHashTable) addresses = addresses_of_steps();
    unsigned count;
    g_autofree void **all = g_hash_table_get_keys_as_array(addresses, &count);
    uint64_t seed = 1;
    for (int round = 0; round < 12; round++) {
        uint32_t code[16];
        for (size_t i = 0; i < GF_COUNT(code); i++)
            code[i] = GPOINTER_TO_UINT(all[gf_random_below(&seed, (int)count)]);
        assert_hit_as_stepped(code, GF_COUNT(code));
    }
}

static bool is_in_wait(uint32_t address) {
    static const char *const waits[] = {"wait_", "blank_came_since", "change_picture_midway"};
    const GfSymbol *function = gf_symbols_function_at(symbols, address);
    for (size_t i = 0; function && i < GF_COUNT(waits); i++)
        if (g_str_has_prefix(function->name, waits[i]))
            return true;
    return false;
}

/* The game has branches that look alike, and loops of one block. */
UNIT(with_every_branch_each_instruction_counts_as_often_as_steps_find_it) {
    step_through_frames();
    struct {
        uint32_t key;
        uint64_t value;
    } *stepped = NULL;
    for (ptrdiff_t i = 0; i < arrlen(steps); i++) {
        for (uint32_t address = steps[i].pc; address < steps[i].pc + steps[i].size; address += 2) {
            uint64_t count = hmget(stepped, address);
            hmput(stepped, address, count + 1);
        }
    }

    open_restless();
    trace(GF_TRACE_FLOW | GF_TRACE_EVERY_BRANCH);
    for (int i = 0; i < FRAMES; i++)
        run(1);
    GfExecution *execution = gf_execution_new(true);
    gf_execution_feed(execution, events, arrlenu(events));
    GfCountedRange *counts = gf_execution_take(execution, symbols);
    for (ptrdiff_t i = 0; i < arrlen(steps); i++) {
        uint32_t pc = steps[i].pc;
        uint64_t count = gf_highest_count(counts, pc, 1), expected = hmget(stepped, pc);
        if (pc >= GBA_EWRAM && (is_in_wait(pc) ? count == 0 || count > expected : count != expected))
            fail_msg("0x%X counts %d times, and ran %d", pc, (int)count, (int)expected);
    }
    for (ptrdiff_t i = 0; i < arrlen(counts); i++)
        for (uint32_t address = GF_MAX((counts[i].start + 1) & ~1U, GBA_EWRAM); address < counts[i].end;
             address += 2)
            if (hmgeti(stepped, address) < 0)
                fail_msg("0x%X did not run", address);
    arrfree(counts);
    gf_execution_free(execution);
    hmfree(stepped);
}

UNIT(a_breakpoint_at_a_bios_call_is_hit_at_its_swi) {
    open_restless();
    uint32_t call = gf_gba_bios_call(GBA_SWI_VBLANK_INTR_WAIT);
    assert_ok(emulator->ops->breakpoints(emulator, &(GfBreakpoints){.code = &call, .code_count = 1}, on_hit,
                                         NULL, &last_error));
    for (frame = 0; frame < 2 * FRAMES; frame++)
        run(1);
    assert_true(arrlen(hits) > 0);
    for (ptrdiff_t i = 0; i < arrlen(hits); i++) {
        uint8_t opcode[2];
        assert_ok(emulator->ops->read(emulator, hits[i].pc, opcode, sizeof opcode, &last_error));
        assert_int_equal(gf_le16(opcode), 0xDF00 | GBA_SWI_VBLANK_INTR_WAIT);
    }
}

static GfCallResult call_thumb(const char *function) {
    GfCall call = {.most_cycles = 10 * GBA_FRAME_CYCLES};
    assert_ok(emulator->ops->prepare_call(emulator, &call, &last_error));
    call.registers.values[ARM_PC] = address_of(function);
    call.registers.values[ARM_LR] = call.return_address;
    call.registers.values[ARM_CPSR] |= ARM_CPSR_THUMB;
    /* Below all that the game ever uses of its stack. */
    call.registers.values[ARM_SP] -= 0x400;
    GfCallResult result;
    assert_ok(emulator->ops->call(emulator, &call, &result, &last_error));
    return result;
}

static uint32_t read_word(uint32_t address) {
    uint8_t bytes[4];
    assert_ok(emulator->ops->read(emulator, address, bytes, sizeof bytes, &last_error));
    return gf_le32(bytes);
}

static uint32_t play_to_digest(bool calls) {
    open_restless();
    trace(EVERYTHING);
    for (int i = 0; i < 40; i++) {
        run(1);
        if (!calls)
            continue;
        GfCallResult result = call_thumb("time_a_spin");
        assert_int_equal(result.end, GF_CALL_RETURNED);
        assert_int_equal(result.registers.values[0], 0);
        assert_in_range(result.cycles, 400000, 400300);
    }
    return read_word(address_of("digest"));
}

UNIT(timers_stand_still_in_a_call_longer_than_a_frame_and_the_game_goes_on_to_the_cycle) {
    assert_int_equal(play_to_digest(true), play_to_digest(false));
}

UNIT(dma_in_a_call_is_done_and_counted) {
    open_restless();
    for (int i = 0; i < FRAMES; i++) {
        run(1);
        GfCallResult result = call_thumb("copy_and_sum");
        uint32_t sum = 0;
        for (uint32_t word = 0; word < 64; word++)
            sum += read_word(address_of("slow_ram") + 4 * word);
        assert_int_equal(result.end, GF_CALL_RETURNED);
        assert_int_equal(result.registers.values[0], sum);
        assert_in_range(result.cycles, 64 * 7 + 64 * 5, 4000);
    }
}

UNIT(a_call_that_halts_or_waits_for_the_beam_is_endless) {
    open_restless();
    run(1);
    GfCallResult halt = call_thumb("wait_in_bios"), wait = call_thumb("wait_by_vcount");
    assert_true(halt.end == GF_CALL_ENDLESS && halt.cycles < 1000);
    assert_true(wait.end == GF_CALL_ENDLESS && wait.cycles >= 10 * GBA_FRAME_CYCLES);
}

UNIT(a_long_read_follows_mirrors_and_fails_past_the_end_of_memory) {
    enum { SIZE = 1000 };
    open_restless();
    run(FRAMES);
    uint8_t bytes[SIZE];
    const uint32_t starts[] = {GBA_IWRAM + GBA_IWRAM_SIZE - 333, GBA_VRAM + GBA_VRAM_SIZE - 333, GBA_ROM + 1};
    for (const uint32_t *start = starts; start < starts + GF_COUNT(starts); start++) {
        assert_ok(emulator->ops->read(emulator, *start, bytes, SIZE, &last_error));
        for (uint32_t i = 0; i < SIZE; i++)
            assert_int_equal(bytes[i], *gf_retro_mapped((GfRetro *)emulator, *start + i, NULL));
    }
    assert_false(emulator->ops->read(emulator, GBA_IO + GBA_IO_SIZE - 3, bytes, 8, &last_error));
}

static void keep_line(void *user, const GfEvent *batch, size_t count) {
    for (const GfEvent *event = batch; event < batch + count; event++)
        if (event->kind == GF_EVENT_LOG)
            g_string_append_printf(user, "%u %s;", event->to, event->text);
}

UNIT(log_lines_come_whole_and_with_their_levels) {
    open_restless();
    g_autoptr(GString) lines = g_string_new(NULL);
    emulator->ops->close(emulator);
    opened.sink = keep_line;
    opened.user = lines;
    assert_ok(emulator =
                  gf_adapter_choose(rom->console, "mgba", NULL, &last_error)->open(&opened, &last_error));
    run(3);
    call_thumb("print_long_warning");
    g_autofree char *long_line = g_strnfill(255, 'w');
    g_autofree char *expected = g_strdup_printf("%d restless;%d %s;", GF_LOG_INFO, GF_LOG_WARNING, long_line);
    assert_string_equal(lines->str, expected);
}

int main(void) {
#define TEST(name) cmocka_unit_test_teardown(name, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(breakpoints_anywhere_in_rom_ram_and_the_bios_are_hit_when_steps_get_there),
        TEST(with_every_branch_each_instruction_counts_as_often_as_steps_find_it),
        TEST(a_breakpoint_at_a_bios_call_is_hit_at_its_swi),
        TEST(timers_stand_still_in_a_call_longer_than_a_frame_and_the_game_goes_on_to_the_cycle),
        TEST(dma_in_a_call_is_done_and_counted),
        TEST(a_call_that_halts_or_waits_for_the_beam_is_endless),
        TEST(a_long_read_follows_mirrors_and_fails_past_the_end_of_memory),
        TEST(log_lines_come_whole_and_with_their_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
