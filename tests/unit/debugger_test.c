/* The debugger's motions on real games, against a plain run that stops at every instruction. */
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/random.h"
#include "debugger/motion.h"
#include "support.h"

enum { STEPS = 10000, STACK_BYTES = 64, STEPS_BETWEEN_HASHES = 97, FRAMES_AFTER = 5 };

typedef struct {
    const char *rom;
    int frame; /* by which it is running */
} Game;

typedef struct {
    GfMoment moment;
    GfRegisters registers;
    uint8_t stack[STACK_BYTES];
    uint64_t ram_hash; /* of some steps; else 0 */
} Truth;

static const Game *game;
static GfMachine *machine;
static const GfCpu *cpu;
static GfDebugger debugger;
static Truth *truths;
static uint64_t true_end;

typedef bool (*Reader)(uint32_t address, uint8_t *bytes, uint32_t count);

static bool read_machine(uint32_t address, uint8_t *bytes, uint32_t count) {
    return gf_bytes(machine, address, bytes, count, &last_error);
}

static bool read_debugger(uint32_t address, uint8_t *bytes, uint32_t count) {
    return gf_debugger_read(&debugger, address, bytes, count, &last_error);
}

static uint64_t hash_ram(Reader read) {
    uint64_t hash = 0;
    for (const GfMemoryArea *area = gf_machine_console(machine)->areas; area->name; area++) {
        if (!area->is_ram)
            continue;
        GF_AUTO uint8_t *bytes = gf_alloc(area->size, 1);
        if (!read(area->start, bytes, area->size))
            return 0;
        hash = gf_hash_more(hash, bytes, area->size);
    }
    return hash;
}

/* What was pushed last lies on both sides of the stack pointer. */
static void look(Truth *seen, size_t index, Reader read) {
    read((seen->registers.values[cpu->sp] & cpu->address_mask) - STACK_BYTES + 4, seen->stack, STACK_BYTES);
    if (index % STEPS_BETWEEN_HASHES == 0)
        seen->ram_hash = hash_ram(read);
}

static bool note_truth(GfMachine *stopped, uint32_t cycle, void *user) {
    (void)cycle, (void)user;
    Truth truth = {.moment = gf_machine_now(stopped)};
    gf_machine_registers(stopped, &truth.registers, &last_error);
    look(&truth, arrlenu(truths), read_machine);
    arrput(truths, truth);
    return arrlen(truths) < STEPS;
}

static void open_game(void) {
    GF_AUTO char *path = gf_format("%s/%s", GF_ROM_DIR, game->rom);
    assert_ok(machine = gf_machine_open_with_input(&(GfMachineDesc){.rom = path}, "right@1-999", NULL,
                                                   &last_error));
    cpu = gf_main_cpu(gf_machine_console(machine));
    assert_ok(gf_run(machine, game->frame, &last_error));
}

static uint64_t hash_end(void) {
    assert_ok(gf_machine_seek(machine, arrlast(truths).moment.frame + FRAMES_AFTER, &last_error));
    const GfImage *screen = gf_machine_screen(machine, &last_error);
    assert_ok(screen);
    GfRegisters registers;
    assert_ok(gf_machine_registers(machine, &registers, &last_error));
    uint64_t hash = gf_hash_more(hash_ram(read_machine), &registers, sizeof registers);
    return gf_hash_more(hash, screen->pixels,
                        (size_t)screen->width * screen->height * sizeof *screen->pixels);
}

static bool never(void *user) {
    (void)user;
    return false;
}

/* It starts late in a frame, so that the steps cross into the next even on the fastest CPU. */
static int set_up(void **state) {
    (void)state;
    open_game();
    uint32_t late =
        (uint32_t)gf_machine_console(machine)->timing[gf_machine_region(machine)].frame_cycles - 4000;
    for (GfMoment from = {.frame = game->frame + 1, .cycle = late}; arrlen(truths) < STEPS; from.cycle = 0) {
        /* It fails where the CPU is halted for the rest of the frame. */
        gf_machine_stop_at(machine, from, note_truth, NULL, &last_error);
        assert_true(from.frame++ < game->frame + STEPS);
    }
    gf_close(machine);
    open_game();
    true_end = hash_end();
    gf_close(machine);
    open_game();
    assert_ok(gf_debugger_open(&debugger, machine, &last_error));
    debugger.walker.interruption.is_interrupted = never;
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    gf_debugger_close(&debugger);
    gf_close(machine);
    arrfree(truths);
    return 0;
}

static void assert_at(size_t index) {
    const Truth *truth = &truths[index];
    assert_memory_equal(&debugger.at, &truth->moment, sizeof truth->moment);
    Truth seen = {0};
    assert_ok(gf_debugger_registers(&debugger, &seen.registers, &last_error));
    look(&seen, index, read_debugger);
    assert_memory_equal(&seen.registers, &truth->registers, sizeof seen.registers);
    assert_memory_equal(seen.stack, truth->stack, STACK_BYTES);
    assert_int_equal(seen.ram_hash, truth->ram_hash);
}

static void step(bool is_backwards) {
    assert_ok(gf_debugger_step(&debugger, is_backwards, &last_error).reason == GF_PAUSE_STEPPED);
}

UNIT(stepping_back_and_forth_shows_the_plain_run_and_leaves_it_as_it_was) {
    debugger.at = truths[0].moment;
    for (size_t i = 1; i < STEPS; i++) {
        step(false);
        assert_at(i);
    }
    for (size_t i = STEPS - 1; i > 0; i--) {
        step(true);
        assert_at(i - 1);
    }
    assert_int_equal(hash_end(), true_end);
}

static uint32_t address_at(size_t index) {
    return gf_code_address(cpu, &truths[index].registers);
}

UNIT(a_breakpoint_stops_at_the_nearest_run_of_its_instruction_in_either_direction) {
    uint64_t seed = 1;
    for (int round = 0; round < 4; round++) {
        size_t from = gf_random_below(&seed, STEPS), goal = gf_random_below(&seed, STEPS), nearest = from;
        bool is_backwards = goal < from;
        do
            nearest += is_backwards ? -1 : 1;
        while (address_at(nearest) != address_at(goal));
        GfPoint point = {.is_code = true, .range = {address_at(goal), address_at(goal) + 1}};
        assert_ok(gf_debugger_add_point(&debugger, point, &last_error));
        debugger.at = truths[from].moment;
        assert_ok(gf_debugger_continue(&debugger, is_backwards, &last_error).reason == GF_PAUSE_POINT);
        assert_at(nearest);
        gf_debugger_remove_point(&debugger, point);
    }
}

UNIT(a_write_holds_from_its_instruction_on_until_an_earlier_one_replaces_that_future) {
    /* Far below the stack, where none of these games looks. */
    uint32_t address = (truths[0].registers.values[cpu->sp] & cpu->address_mask) - 1000;
    uint8_t old, byte;
    debugger.at = truths[100].moment;
    assert_ok(read_debugger(address, &old, 1));
    assert_ok(gf_debugger_write(&debugger, address, &(uint8_t){old ^ 0xFF}, 1, &last_error));
    step(true);
    assert_ok(read_debugger(address, &byte, 1));
    assert_int_equal(byte, old);
    step(false);
    assert_ok(read_debugger(address, &byte, 1));
    assert_int_equal(byte, old ^ 0xFF);

    debugger.at = truths[50].moment;
    assert_ok(gf_debugger_write(&debugger, address, &old, 1, &last_error));
    assert_int_equal(hash_end(), true_end);
}

int main(void) {
    static const Game games[] = {{"scroll.bin", 30}, {"crash_gba.gba", 30}, {"layers.rom", 300}};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stepping_back_and_forth_shows_the_plain_run_and_leaves_it_as_it_was),
        cmocka_unit_test(a_breakpoint_stops_at_the_nearest_run_of_its_instruction_in_either_direction),
        cmocka_unit_test(a_write_holds_from_its_instruction_on_until_an_earlier_one_replaces_that_future),
    };
    int failures = 0;
    for (game = games; game < games + GF_COUNT(games); game++)
        failures += cmocka_run_group_tests_name(game->rom, tests, set_up, tear_down);
    return failures;
}
