/* Stops between the 68000's instructions, held against Motorola's manual and the core's own save states. */
#include <string.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "console/megadrive/bus.h"
#include "megadrive_rig.h"

typedef struct {
    uint32_t cycle;
    GfRegisters registers;
} Step;

typedef void (*StepCheck)(Step step);

static GfEmulator *emulator;
static StepCheck check_step;

/* A failed assertion would jump out of the running core, so a hook only notes its first failure. */
static int failed_line;
#define EXPECT(condition) expect(condition, __LINE__)

static void expect(bool holds, int line) {
    if (!holds && !failed_line)
        failed_line = line;
}

static void on_stop(void *user, uint32_t cycle) {
    Step step = {.cycle = cycle};
    EXPECT(emulator->ops->registers(emulator, &step.registers, &last_error));
    check_step(step);
    EXPECT(emulator->ops->stop_at(emulator, cycle + 1, on_stop, user, &last_error));
}

static void step_through_next_frame(StepCheck check) {
    emulator = gf_machine_emulator(md);
    check_step = check;
    failed_line = 0;
    assert_ok(emulator->ops->stop_at(emulator, 0, on_stop, NULL, &last_error));
}

static uint32_t read_long(uint32_t address) {
    uint8_t bytes[4] = {0};
    EXPECT(emulator->ops->read(emulator, address, bytes, sizeof bytes, &last_error));
    return gf_be32(bytes);
}

static uint32_t routine;
static int matches;

/* The routine is `move.w #999,d0`, and then a loop of `nop` and `dbra d0`. */
enum { MOVE_LENGTH = 4, MOVE_CYCLES = 8, TURN_CYCLES = 14, LAST_TURN = 999 };
static int turn_starts[LAST_TURN + 1];

static void check_counted_loop(Step step) {
    static uint32_t start;
    uint32_t pc = step.registers.values[M68000_PC];
    if (pc == routine)
        start = step.cycle;
    if (pc != routine + MOVE_LENGTH)
        return;
    EXPECT((uint16_t)step.registers.values[M68000_D0] == LAST_TURN - matches);
    turn_starts[GF_MIN(matches, LAST_TURN)] = (int)(step.cycle - start);
    matches++;
}

UNIT(each_step_of_a_loop_has_the_manuals_cycle_and_its_counter) {
    md_open((GfMachineDesc){.rom = "timing_md.bin"});
    routine = md_address("counted_loop");
    md_write("work", 4, routine);
    matches = 0;
    step_through_next_frame(check_counted_loop);
    md_run(1);
    assert_int_equal(failed_line, 0);
    assert_int_equal(matches, LAST_TURN + 1);
    for (int turn = 0; turn <= LAST_TURN; turn++)
        md_assert_cycles(turn_starts[turn], MOVE_CYCLES + turn * TURN_CYCLES);
}

static uint16_t status_bits_seen;

/* A state has the general registers, the PC and the status register, in the host's byte order. */
static void check_against_state(Step step) {
    enum { STATE_SR = MD_STATE_CPU + 4 * (M68000_GENERAL_REGISTERS + 1), CHECKED_STEPS = 300 };
    if (matches == CHECKED_STEPS)
        return;
    matches++;
    size_t size;
    GF_AUTO uint8_t *saved = emulator->ops->save_state(emulator, &size, &last_error);
    EXPECT(memcmp(step.registers.values, saved + MD_STATE_CPU, sizeof(uint32_t[M68000_GENERAL_REGISTERS])) ==
           0);
    uint16_t status;
    memcpy(&status, saved + STATE_SR, sizeof status);
    EXPECT(step.registers.values[M68000_SR] == status);
    status_bits_seen |= status;
}

UNIT(the_registers_are_those_that_the_core_saves) {
    /* moveq #-1,d0; addq.b #1,d0; moveq #127,d0; addq.b #1,d0; add.w d0,d0; add.l d0,d0; rts */
    static const uint16_t code[] = {0x70FF, 0x5200, 0x707F, 0x5200, 0xD040, 0xD080, 0x4E75};
    enum { FREE_RAM = 0xFF8000 };
    md_open((GfMachineDesc){.rom = "timing_md.bin"});
    for (size_t i = 0; i < GF_COUNT(code); i++)
        assert_ok(gf_write(md, FREE_RAM + 2 * i, 2, code[i], &last_error));
    md_write("work", 4, FREE_RAM);
    matches = 0;
    step_through_next_frame(check_against_state);
    md_run(1);
    assert_int_equal(failed_line, 0);
    uint16_t flags =
        M68000_SR_CARRY | M68000_SR_OVERFLOW | M68000_SR_ZERO | M68000_SR_NEGATIVE | M68000_SR_EXTEND;
    assert_int_equal(status_bits_seen & flags, flags);
}

/* The probe draws its player with video_write(command, words, 4). */
static void check_arguments(Step step) {
    if (step.registers.values[gf_cpu_m68000.pc] != routine)
        return;
    uint32_t first = step.registers.values[gf_cpu_m68000.sp] + M68000_CALL_FRAME;
    EXPECT((read_long(first) & MD_TO_CRAM) == MD_TO_VRAM(0));
    EXPECT(read_long(first + 2 * sizeof(uint32_t)) == 4);
    matches++;
}

UNIT(arguments_lie_where_the_calling_convention_says) {
    md_open((GfMachineDesc){.rom = "crash_md.bin"});
    routine = md_address("video_write");
    matches = 0;
    step_through_next_frame(check_arguments);
    md_run(1);
    assert_int_equal(failed_line, 0);
    assert_int_equal(matches, 1);
}

static unsigned backdrops_seen; /* a bit for each */

static void note_backdrop(Step step) {
    enum { SCRIPT_IS_DONE = 1500 };
    if (step.cycle > SCRIPT_IS_DONE)
        return;
    const GfVideo *video = emulator->ops->video(emulator, &last_error);
    EXPECT(video != NULL);
    if (video)
        backdrops_seen |= 1 << vdp_backdrop(video);
}

UNIT(each_stop_sees_video_memory_as_it_then_is) {
    md_open((GfMachineDesc){.rom = "puppet_md.bin"});
    md_register(VDP_BACKDROP, 1);
    step_through_next_frame(note_backdrop);
    md_run(1);
    assert_int_equal(failed_line, 0);
    assert_int_equal(backdrops_seen, 1 << 0 | 1 << 1);
}

static void count_step(Step step) {
    (void)step;
    matches++;
}

static uint64_t hash_of_dma_trace(bool steps) {
    static const uint8_t bytes[8000];
    md_open((GfMachineDesc){.rom = "puppet_md.bin"});
    md_dma(MD_TO_VRAM(0), bytes, sizeof bytes);
    if (steps)
        step_through_next_frame(count_step);
    size_t count;
    const MdEvent *events = md_trace(GF_TRACE_FLOW | GF_TRACE_LOAD | GF_TRACE_VIDEO, 2, &count);
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        const GfEvent *event = &events[i].event;
        hash = hash * 31 + event->kind + event->time + event->to + events[i].video.end;
    }
    return hash;
}

UNIT(stepping_over_a_transfer_leaves_its_trace_as_it_was) {
    matches = 0;
    assert_int_equal(hash_of_dma_trace(true), hash_of_dma_trace(false));
    assert_int_equal(failed_line, 0);
    assert_true(matches > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_of_a_loop_has_the_manuals_cycle_and_its_counter),
        cmocka_unit_test(the_registers_are_those_that_the_core_saves),
        cmocka_unit_test(arguments_lie_where_the_calling_convention_says),
        cmocka_unit_test(each_stop_sees_video_memory_as_it_then_is),
        cmocka_unit_test(stepping_over_a_transfer_leaves_its_trace_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, md_close);
}
