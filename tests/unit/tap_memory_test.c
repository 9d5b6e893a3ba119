/* The memory checks that the taps share, against plain models. */
#include "base/memory.h"
#include "base/random.h"
#include "emulator/tap/overrun.h"
#include "emulator/tap/stack.h"
#include "machine/ram_layout.h"
#include "support.h"

enum { BASE = 0x1000, SIZE = 256, READER = 0x100, OTHER_READER = 0x200, ROUNDS = 2000 };

static uint64_t seed;

static uint32_t below(uint32_t count) {
    return (uint32_t)gf_random_below(&seed, (int)count);
}

UNIT(a_fill_is_a_function_of_its_seed_and_its_memory) {
    static const char *const texts[] = {NULL, "zero", "random", "random:7", "random:7", "random:8"};
    uint8_t bytes[GF_COUNT(texts)][16], other[16];
    GfRamFill fill;
    memset(bytes, 0x55, sizeof bytes);
    for (size_t i = 0; i < GF_COUNT(texts); i++) {
        assert_ok(gf_ram_fill_parse(texts[i], &fill, &last_error));
        gf_ram_fill(fill, "ram", bytes[i], sizeof bytes[i]);
    }
    assert_memory_equal(bytes[0], "UUUUUUUUUUUUUUUU", 16);
    assert_memory_equal(bytes[1], (uint8_t[16]){0}, 16);
    assert_memory_equal(bytes[3], bytes[4], 16);
    assert_memory_not_equal(bytes[2], bytes[3], 16);
    assert_memory_not_equal(bytes[4], bytes[5], 16);
    gf_ram_fill(fill, "vram", other, sizeof other);
    assert_memory_not_equal(other, bytes[5], 16);

    static const char *const wrong[] = {"", "ones", "random:", "random:-1", "random:1x", "zero:1", "random7"};
    for (size_t i = 0; i < GF_COUNT(wrong); i++)
        assert_refused(gf_ram_fill_parse(wrong[i], &fill, &last_error), "random:SEED");
}

/* What the shadow must equal: a flag and a true value for each byte. */
typedef struct {
    bool is_written[SIZE];
    uint8_t values[SIZE];
} Model;

static void check_read(GfShadow *shadow, const Model *model, uint32_t offset, uint32_t count, uint32_t pc) {
    uint32_t written = 0;
    while (written < count && model->is_written[(offset + written) % SIZE])
        written++;
    assert_int_equal(gf_shadow_count_written(shadow, offset, count), written);
    if (count == 2 && offset < SIZE - 1)
        assert_int_equal(gf_shadow_is_suspect(shadow, offset, 2), written < count);
    if (written < count)
        assert_int_equal(gf_shadow_read_suspect(shadow, offset, count, pc), BASE + (offset + written) % SIZE);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t byte = (offset + i) % SIZE;
        bool is_poisoned = !model->is_written[byte] && pc == READER && byte < SIZE / 2;
        assert_int_equal(shadow->memory[byte ^ 1] != model->values[byte], is_poisoned);
    }
}

UNIT(only_the_chosen_reads_of_unwritten_bytes_get_other_values) {
    for (int variant = GF_POISON_INVERTED; variant <= GF_POISON_SCATTERED; variant++) {
        uint8_t memory[SIZE] = {0};
        Model model = {0};
        GfShadow shadow;
        gf_shadow_init(&shadow, BASE, SIZE, memory, 1);
        gf_shadow_poison(&shadow, (GfPoison){variant, &(uint32_t){READER}, 1, {BASE, BASE + SIZE / 2}});
        for (int round = 0; round < 10 * ROUNDS; round++) {
            uint32_t offset = below(SIZE), count = 1 + below(below(2) ? 3 : 40), action = below(4);
            if (action == 0)
                gf_shadow_mark_written(&shadow, offset, count);
            if (action == 1)
                gf_shadow_mark_unwritten(&shadow, offset, count);
            for (uint32_t i = 0; action < 2 && i < count; i++) {
                uint32_t byte = (offset + i) % SIZE;
                model.is_written[byte] = action == 0;
                if (action == 0)
                    memory[byte ^ 1] = model.values[byte] = (uint8_t)below(256);
            }
            if (action >= 2)
                check_read(&shadow, &model, offset, count, action == 2 ? READER : OTHER_READER);
        }
        gf_shadow_poison(&shadow, (GfPoison){0});
        for (uint32_t byte = 0; byte < SIZE; byte++)
            assert_int_equal(memory[byte ^ 1], model.values[byte]);
        gf_shadow_free(&shadow);
    }
}

UNIT(a_number_that_is_put_off_by_one_is_so_in_either_order_of_bytes) {
    for (uint32_t swap = 0; swap <= 1; swap++) {
        uint16_t words[4] = {0};
        GfShadow shadow;
        gf_shadow_init(&shadow, BASE, sizeof words, (uint8_t *)words, swap);
        gf_shadow_poison(&shadow, (GfPoison){GF_POISON_OFF_BY_ONE, &(uint32_t){READER}, .pc_count = 1});
        gf_shadow_read_suspect(&shadow, 0, 6, READER);
        assert_memory_equal(words, ((uint16_t[]){1, 1, 1, 0}), sizeof words);
        gf_shadow_free(&shadow);
    }
}

UNIT(a_copy_carries_over_what_is_unwritten) {
    GfShadow shadow;
    gf_shadow_init(&shadow, 0, SIZE, NULL, 0);
    gf_shadow_store(&shadow, 0, 4);
    gf_shadow_mark_written(&shadow, 100, 20);
    gf_shadow_copy(&shadow, 100, &shadow, 0, 8);
    assert_int_equal(gf_shadow_count_written(&shadow, 100, 20), 4);
    assert_int_equal(gf_shadow_count_written(&shadow, 108, 20), 12);
    gf_shadow_free(&shadow);
}

/* Two tasks' stacks lie side by side in one array, and the main stack above all data. */
enum { RAM_SIZE = 0x1000, TASK_SIZE = 0x200, TASKS = BASE + 0x100, DATA_END = TASKS + 2 * TASK_SIZE + 4 };
enum { PADDING = 2 };
enum { MAKES_FRAME = 0x300, SWITCHES = 0x400 };

static uint32_t hit;

static bool makes_frame(void *user, uint32_t old_pc, uint32_t pc) {
    (void)user;
    (void)old_pc;
    return pc == MAKES_FRAME;
}

static void overflows(void *user, uint32_t pc, uint32_t address) {
    (void)user;
    (void)pc;
    hit = address;
}

static GfStack start_stack(GfShadow *shadow) {
    static GfRange variables[] = {{BASE, TASKS}, {TASKS, DATA_END - 4}, {DATA_END - 4, DATA_END}};
    static GfRange sections[] = {{BASE, DATA_END + PADDING}};
    static const GfRamLayout layout = {.variables = {variables, 3}, .sections = {sections, 1}};
    gf_shadow_init(shadow, BASE, RAM_SIZE, NULL, 0);
    hit = 0;
    return (GfStack){.desc = {&layout, shadow, makes_frame, overflows, NULL}};
}

UNIT(stacks_that_keep_to_their_room_never_overflow_and_lose_no_live_byte) {
    static const uint32_t tops[] = {TASKS + TASK_SIZE, TASKS + 2 * TASK_SIZE, BASE + RAM_SIZE};
    uint32_t sps[] = {tops[0], tops[1], tops[2]}, current = 0, highest = tops[0];
    GfShadow shadow;
    GfStack stack = start_stack(&shadow);
    gf_stack_store(&stack, sps[current], SWITCHES);
    for (int round = 0; round < 10 * ROUNDS; round++) {
        uint32_t *sp = &sps[current], step = 4 + 4 * below(40), action = below(9);
        if (action == 0) {
            current = (current + 1 + below(2)) % GF_COUNT(sps);
            highest = sps[current];
            gf_stack_store(&stack, sps[current], SWITCHES);
        } else if (action % 2 && tops[current] - *sp + step < TASK_SIZE - 80) {
            *sp -= step;
            gf_stack_store(&stack, *sp, MAKES_FRAME);
            gf_shadow_mark_written(&shadow, *sp - BASE, step);
        } else if (*sp + step <= tops[current]) {
            *sp += step;
            gf_stack_load(&stack, *sp, *sp, SWITCHES);
            if (*sp <= highest)
                assert_true(gf_shadow_is_suspect(&shadow, *sp - step - BASE, 4));
            highest = GF_MAX(highest, *sp);
        }
        for (size_t i = 0; i < GF_COUNT(sps); i++)
            assert_int_equal(gf_shadow_count_written(&shadow, sps[i] - BASE, tops[i] - sps[i]),
                             tops[i] - sps[i]);
    }
    assert_int_equal(hit, 0);
    gf_shadow_free(&shadow);
}

UNIT(a_stack_overflows_as_soon_as_it_passes_the_data_or_the_heap) {
    for (int round = 0; round < ROUNDS / 10; round++) {
        GfShadow shadow;
        GfStack stack = start_stack(&shadow);
        uint32_t floor = DATA_END + (round % 2 ? 0x400 : PADDING);
        gf_stack_store(&stack, BASE + RAM_SIZE, SWITCHES);
        if (round % 2)
            gf_stack_set_heap(&stack, (GfRange){DATA_END, floor});
        for (uint32_t sp = BASE + RAM_SIZE; sp >= floor;) {
            assert_int_equal(hit, 0);
            uint32_t step = 4 + 4 * below(round % 3 ? 16 : 200);
            sp -= step;
            gf_stack_store(&stack, sp, step > 64 ? MAKES_FRAME : SWITCHES);
        }
        assert_int_equal(hit, (round % 2 ? floor : DATA_END) - 1);
        gf_shadow_free(&shadow);
    }
}

enum { VARIABLES = 12, START_UP = 0x10, MAIN = 0x500, ROUTINE = 0x600, CALL_CYCLES = 30, STORE_CYCLES = 10 };

/* One section of arrays with no gaps between them, and a CPU that stores into it. */
static struct {
    GfRange variables[VARIABLES], section;
    GfRamLayout layout;
    GfOverruns overruns;
    uint32_t time;
    GfOverrun *found;
} game;

static bool is_array(void *user, uint32_t address) {
    (void)user;
    (void)address;
    return true;
}

static void note_overrun(const GfOverrun *overrun) {
    arrput(game.found, *overrun);
}

static bool follows_call(uint32_t caller) {
    return caller >= MAIN;
}

static void end_frame(void) {
    gf_overruns_finish_frame(&game.overruns, game.time);
}

/* One call of a routine that fills words. Its stores come in halves, as a 68000's do, if `pc` is odd. */
static void fill(uint32_t pc, uint32_t caller, GfRange range, uint32_t stride) {
    game.time += CALL_CYCLES;
    uint32_t part = pc % 2 ? 2 : 4;
    for (uint32_t address = range.start; address < range.end; address += stride) {
        game.time += STORE_CYCLES;
        for (uint32_t offset = 0; offset < 4; offset += part)
            gf_overruns_store(&game.overruns, (GfStore){pc, address + offset, part, game.time, caller});
        if (below(50) == 0)
            end_frame();
    }
}

static int found_by_end_of_frame(void) {
    game.time += 100000;
    end_frame();
    return (int)arrlen(game.found);
}

static int end_game(void **state) {
    (void)state;
    gf_overruns_free(&game.overruns);
    arrfree(game.found);
    return 0;
}

/* Start-up clears the section twice, as one that clears all of RAM and then copies data does. */
static void start_game(size_t count) {
    end_game(NULL);
    uint32_t address = BASE;
    for (size_t i = 0; i < count; i++) {
        game.variables[i] = (GfRange){address, address + 8 * (3 + below(20))};
        address = game.variables[i].end;
    }
    game.section = (GfRange){BASE, address};
    game.layout =
        (GfRamLayout){{game.variables, count}, {&game.section, 1}, {MAIN, ROUTINE}, .is_array = is_array};
    gf_overruns_init(&game.overruns, (GfOverrunsDesc){&game.layout, note_overrun, follows_call});
    fill(START_UP, 0, (GfRange){BASE, BASE + RAM_SIZE}, 4);
    fill(START_UP + 2, 0, game.section, 4);
    fill(MAIN, 0, (GfRange){BASE + RAM_SIZE, BASE + RAM_SIZE + 4}, 4);
}

UNIT(a_shared_routine_overruns_only_when_one_call_passes_the_end) {
    for (int round = 0; round < ROUNDS / 4; round++) {
        start_game(VARIABLES);
        uint32_t pc = ROUTINE + below(2), stride = 4 << below(2), first = below(VARIABLES - 3);
        bool has_one_caller = below(2);
        for (uint32_t i = first; i < first + 3; i++)
            fill(pc, has_one_caller ? 0 : i, game.variables[i], stride);
        assert_int_equal(found_by_end_of_frame(), 0);

        GfRange array = game.variables[below(VARIABLES)];
        fill(pc, 0, (GfRange){array.start, array.end + 1 + below(30)}, stride);
        assert_int_equal(found_by_end_of_frame(), 1);
        assert_memory_equal(&game.found[0].array, &array, sizeof array);
        assert_int_equal(game.found[0].address, array.end);
        assert_int_equal(game.found[0].pc, pc);
    }
}

UNIT(start_up_may_run_again_but_other_code_that_covers_a_small_section_overruns) {
    start_game(2);
    fill(START_UP + 2, 0, game.section, 4);
    assert_int_equal(found_by_end_of_frame(), 0);
    fill(ROUTINE, 0, game.section, 4);
    assert_int_equal(found_by_end_of_frame(), 1);
}

UNIT(one_store_in_each_call_overruns_unless_another_caller_makes_the_last) {
    for (uint32_t last_caller = 0; last_caller <= 1; last_caller++) {
        start_game(VARIABLES);
        GfRange array = game.variables[5];
        for (uint32_t address = array.start; address <= array.end; address += 4) {
            game.time += 1000 + below(100000);
            fill(ROUTINE, address == array.end ? last_caller : 0, (GfRange){address, address + 4}, 4);
        }
        assert_int_equal(found_by_end_of_frame(), !last_caller);
    }
}

UNIT(calls_from_many_places_overrun_nothing_but_a_counter_is_no_caller) {
    for (uint32_t are_calls = 0; are_calls <= 1; are_calls++) {
        start_game(VARIABLES);
        GfRange array = game.variables[5];
        uint32_t caller = are_calls ? MAIN : 0;
        for (uint32_t address = array.start; address <= array.end; address += 4)
            fill(ROUTINE, caller++, (GfRange){address, address + 4}, 4);
        assert_int_equal(found_by_end_of_frame(), !are_calls);
    }
}

/* One call of a routine that fills words from the top. */
static void fill_down(uint32_t pc, GfRange range) {
    game.time += CALL_CYCLES;
    for (uint32_t end = range.end; end > range.start; end -= 4) {
        game.time += STORE_CYCLES;
        gf_overruns_store(&game.overruns, (GfStore){pc, end - 4, 4, game.time, MAIN});
    }
}

UNIT(a_loop_that_counts_down_overruns_if_it_begins_one_element_past_the_end) {
    for (int round = 0; round < ROUNDS / 10; round++) {
        start_game(VARIABLES);
        fill_down(ROUTINE, game.section);
        for (int call = 0; call < 50; call++)
            fill_down(ROUTINE, game.variables[below(VARIABLES)]);
        GfRange array = game.variables[below(VARIABLES - 2)];
        fill_down(ROUTINE, (GfRange){array.end, array.end + 4});
        fill_down(ROUTINE, array);
        assert_int_equal(found_by_end_of_frame(), 0);

        fill_down(ROUTINE, (GfRange){array.start + 4, array.end + 4});
        assert_int_equal(found_by_end_of_frame(), 1);
        assert_int_equal(game.found->address, array.end);
        assert_int_equal(game.found->array.start, array.start);
    }
}

UNIT(nested_loops_overrun_by_a_row) {
    enum { ROW = 8 };
    for (uint32_t extra = 0; extra <= ROW; extra += ROW) {
        start_game(VARIABLES);
        for (uint32_t row = game.variables[5].start; row < game.variables[5].end + extra; row += ROW)
            fill(ROUTINE, 0, (GfRange){row, row + ROW}, 4);
        assert_int_equal(found_by_end_of_frame(), extra > 0);
    }
}

UNIT(a_slow_loop_may_be_called_for_two_neighbours_from_one_place) {
    enum { SLOW_TURN = 500 };
    for (uint32_t is_new_call = 0; is_new_call <= 1; is_new_call++) {
        start_game(VARIABLES);
        for (uint32_t address = game.variables[5].start; address < game.variables[6].end; address += 4) {
            game.time += SLOW_TURN + (is_new_call && address == game.variables[6].start ? CALL_CYCLES : 0);
            gf_overruns_store(&game.overruns, (GfStore){ROUTINE, address, 4, game.time, 0});
        }
        assert_int_equal(found_by_end_of_frame(), !is_new_call);
    }
}

UNIT(a_block_overruns_if_it_starts_in_an_array_and_ends_past_it) {
    start_game(VARIABLES);
    GfOverrun overrun;
    for (int round = 0; round < ROUNDS; round++) {
        GfRange array = game.variables[1 + below(VARIABLES - 1)];
        GfStore block = {.pc = ROUTINE, .address = array.end - 1 - below(16), .size = 1 + below(32)};
        assert_int_equal(gf_overruns_check_block(&game.overruns, block, &overrun),
                         block.address + block.size > array.end);
    }
    GfStore all_memory = {.pc = ROUTINE, .address = BASE, .size = 0x8000};
    assert_false(gf_overruns_check_block(&game.overruns, all_memory, &overrun));
}

UNIT(of_two_variables_of_four_bytes_only_the_array_can_be_overrun) {
    GfRom *rom = gf_rom_load(GF_ROM_DIR "/watched_gba.gba", NULL, &last_error);
    assert_ok(rom);
    GfSymbols *symbols = gf_symbols_load(rom, NULL, &last_error);
    assert_ok(symbols);
    GfRamLayout layout = gf_ram_layout_make(symbols);
    uint32_t array, scalar;
    assert_ok(gf_symbols_resolve(symbols, "bytes", &array, &last_error));
    assert_ok(gf_symbols_resolve(symbols, "word", &scalar, &last_error));
    assert_true(layout.is_array(layout.user, array));
    assert_false(layout.is_array(layout.user, scalar));
    gf_ram_layout_free(&layout);
    gf_symbols_free(symbols);
    gf_rom_free(rom);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fill_is_a_function_of_its_seed_and_its_memory),
        cmocka_unit_test(only_the_chosen_reads_of_unwritten_bytes_get_other_values),
        cmocka_unit_test(a_number_that_is_put_off_by_one_is_so_in_either_order_of_bytes),
        cmocka_unit_test(a_copy_carries_over_what_is_unwritten),
        cmocka_unit_test(stacks_that_keep_to_their_room_never_overflow_and_lose_no_live_byte),
        cmocka_unit_test(a_stack_overflows_as_soon_as_it_passes_the_data_or_the_heap),
        cmocka_unit_test(a_shared_routine_overruns_only_when_one_call_passes_the_end),
        cmocka_unit_test(start_up_may_run_again_but_other_code_that_covers_a_small_section_overruns),
        cmocka_unit_test(one_store_in_each_call_overruns_unless_another_caller_makes_the_last),
        cmocka_unit_test(calls_from_many_places_overrun_nothing_but_a_counter_is_no_caller),
        cmocka_unit_test(a_loop_that_counts_down_overruns_if_it_begins_one_element_past_the_end),
        cmocka_unit_test(nested_loops_overrun_by_a_row),
        cmocka_unit_test(a_slow_loop_may_be_called_for_two_neighbours_from_one_place),
        cmocka_unit_test(a_block_overruns_if_it_starts_in_an_array_and_ends_past_it),
        cmocka_unit_test(of_two_variables_of_four_bytes_only_the_array_can_be_overrun),
    };
    return cmocka_run_group_tests(tests, NULL, end_game);
}
