/* mGBA's breakpoints, calls and log, where the GBA differs from the other consoles. Single steps are the
   reference. */
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "console/gba/bios.h"
#include "console/log.h"
#include "cpu/arm/arm.h"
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

/* Adds the game's addresses from `start` up to `end`. */
static void add_run(GHashTable *halfwords, uint32_t start, uint32_t end) {
    if (start >= GBA_EWRAM && end - start > 0x1000)
        fail_msg("the CPU cannot have run straight from 0x%X to 0x%X", start, end);
    for (uint32_t address = start; start >= GBA_EWRAM && address < end; address += 2)
        g_hash_table_add(halfwords, GUINT_TO_POINTER(address));
}

UNIT(with_every_branch_the_straight_runs_hold_just_the_instructions_that_steps_find) {
    step_through_frames();
    g_autoptr(GHashTable) stepped = g_hash_table_new(NULL, NULL);
    for (ptrdiff_t i = 0; i < arrlen(steps); i++)
        add_run(stepped, steps[i].pc, steps[i].pc + steps[i].size);

    open_restless();
    trace(GF_TRACE_FLOW | GF_TRACE_EVERY_BRANCH);
    for (int i = 0; i < FRAMES; i++)
        run(1);
    g_autoptr(GHashTable) traced = g_hash_table_new(NULL, NULL);
    uint32_t start = 0;
    for (const GfEvent *event = events; event < events + arrlen(events); event++) {
        if (event->kind == GF_EVENT_JUMP || event->kind == GF_EVENT_RETURN)
            add_run(traced, start, event->from + 1);
        else if (event->kind == GF_EVENT_CALL || event->kind == GF_EVENT_INTERRUPT)
            add_run(traced, start, event->from);
        else if (event->kind == GF_EVENT_FRAME)
            add_run(traced, start, event->to);
        if (gf_event_is_flow(event->kind) || event->kind == GF_EVENT_START || event->kind == GF_EVENT_FRAME)
            start = event->to;
    }
    for (ptrdiff_t i = 0; i < arrlen(steps); i++)
        if (steps[i].pc >= GBA_EWRAM && !g_hash_table_contains(traced, GUINT_TO_POINTER(steps[i].pc)))
            fail_msg("the trace misses 0x%X", steps[i].pc);
    g_autoptr(GList) all = g_hash_table_get_keys(traced);
    for (const GList *address = all; address; address = address->next)
        if (!g_hash_table_contains(stepped, address->data))
            fail_msg("0x%X did not run", GPOINTER_TO_UINT(address->data));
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
        TEST(with_every_branch_the_straight_runs_hold_just_the_instructions_that_steps_find),
        TEST(a_breakpoint_at_a_bios_call_is_hit_at_its_swi),
        TEST(timers_stand_still_in_a_call_longer_than_a_frame_and_the_game_goes_on_to_the_cycle),
        TEST(dma_in_a_call_is_done_and_counted),
        TEST(a_call_that_halts_or_waits_for_the_beam_is_endless),
        TEST(log_lines_come_whole_and_with_their_levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
