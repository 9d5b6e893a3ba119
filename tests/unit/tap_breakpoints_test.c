/* What emulator.h promises of `breakpoints` and `set_registers`, on every tap. */
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "tap_rig.h"

enum { STEPS = 150 };

typedef struct {
    GfHit hit;
    GfRegisters registers;
    uint8_t bytes[GF_LONGEST_HIT]; /* at an access's address, in the hook */
} Seen;

static Seen *seen;
static void (*after_hit)(const GfHit *hit);

static void keep_hit(void *user, const GfHit *hit) {
    (void)user;
    Seen now = {.hit = *hit};
    has_hook_failed |= !emulator->ops->registers(emulator, &now.registers, &last_error);
    if (hit->kind != GF_HIT_CODE)
        has_hook_failed |= !emulator->ops->read(emulator, hit->address, now.bytes, hit->size, &last_error);
    arrput(seen, now);
    if (after_hit)
        after_hit(hit);
}

static bool ask(GfBreakpoints request) {
    return emulator->ops->breakpoints(emulator, &request, keep_hit, NULL, &last_error);
}

static void set_breakpoints(GfBreakpoints request) {
    assert_ok(gf_emulator_can(emulator, GF_CAN_BREAK, &last_error));
    arrfree(seen);
    after_hit = NULL;
    assert_ok(ask(request));
}

static GfRange range_of(const char *place, uint32_t size) {
    return (GfRange){address_of(place), address_of(place) + size};
}

static void watch_stores(const char *place, uint32_t size) {
    GfRange range = range_of(place, size);
    set_breakpoints((GfBreakpoints){.stores = &range, .store_count = 1});
}

static void break_at(const char *function) {
    set_breakpoints((GfBreakpoints){.code = &(uint32_t){address_of(function)}, .code_count = 1});
}

/* Leaves the ROM making each of its accesses once a frame. */
static void start_accesses(void) {
    boot(tap->probe->watched_rom, (GfEmulatorDesc){0});
    run(15);
}

static void poke(const char *place, uint8_t value) {
    assert_ok(emulator->ops->write(emulator, address_of(place), &value, 1, &last_error));
}

static uint8_t peek(const char *place) {
    uint8_t value = 0;
    assert_ok(emulator->ops->read(emulator, address_of(place), &value, 1, &last_error));
    return value;
}

static uint32_t pc_of(const GfRegisters *registers) {
    return registers->values[cpu->pc] & cpu->address_mask;
}

static void assert_made_by(const GfHit *hit, const char *function) {
    const GfSymbol *author = gf_symbols_function_at(symbols, hit->instruction);
    assert_non_null(author);
    assert_string_equal(author->name, function);
    assert_int_equal(hit->cpu, GF_MAIN_CPU);
}

static void start_pair(size_t pair) {
    power_on();
    point("work", tap->probe->works[pair]);
    point("wait", tap->probe->waits[pair]);
    run(3);
}

/* Steps reach code by falling through, by branches and in interrupts, and find out when on their own. */
static void assert_hits_are_steps(size_t pair, uint32_t first_cycle, unsigned wants) {
    start_pair(pair);
    stop_at(first_cycle, STEPS);
    run(1);
    Stop *steps = g_steal_pointer(&stops);
    uint32_t *code = NULL;
    for (ptrdiff_t i = 0; i < arrlen(steps); i++)
        arrput(code, pc_of(&steps[i].registers));

    start_pair(pair);
    trace(wants);
    set_breakpoints((GfBreakpoints){.code = code, .code_count = arrlenu(code)});
    run(1);
    ptrdiff_t at = 0;
    while (at < arrlen(seen) && seen[at].hit.cycle < first_cycle)
        at++;
    assert_true(arrlen(steps) > 0 && arrlen(seen) - at >= arrlen(steps));
    for (ptrdiff_t i = 0; i < arrlen(steps); i++, at++) {
        assert_int_equal(seen[at].hit.kind, GF_HIT_CODE);
        assert_int_equal(seen[at].hit.instruction, code[i]);
        assert_int_equal(seen[at].hit.cycle, steps[i].cycle);
        assert_memory_equal(&seen[at].registers, &steps[i].registers, sizeof(GfRegisters));
    }
    arrfree(code);
    arrfree(steps);
}

UNIT(code_breakpoints_find_the_cpu_where_and_when_steps_do) {
    assert_hits_are_steps(0, 0, 0);
    assert_hits_are_steps(3, 0, EVERYTHING);
    /* Inside a wait that a tap may skip. */
    assert_hits_are_steps(0, frame_cycles() / 2, 0);
}

UNIT(a_breakpoint_is_hit_in_each_frame_until_it_is_replaced) {
    start_accesses();
    break_at("store_word");
    for (int frame = 1; frame <= 3; frame++) {
        run(1);
        assert_int_equal(arrlen(seen), frame);
    }
    set_breakpoints((GfBreakpoints){0});
    run(2);
    assert_int_equal(arrlen(seen), 0);
}

UNIT(a_word_is_one_store_with_its_old_bytes_even_if_it_changes_nothing) {
    start_accesses();
    watch_stores("word", (uint32_t)pointer_size());
    poke("word+1", 0xEE);
    run(1);
    run(1);
    assert_int_equal(arrlen(seen), 2);
    const GfHit *hit = &seen[0].hit;
    assert_int_equal(hit->kind, GF_HIT_STORE);
    assert_int_equal(hit->address, address_of("word"));
    assert_int_equal(hit->size, pointer_size());
    assert_null(hit->agent);
    assert_made_by(hit, "store_word");
    assert_memory_equal(seen[0].bytes, cpu->big_endian ? "\x12\x34\x56\x78" : "\x78\x56\x34\x12", hit->size);
    assert_int_equal(hit->old[0], seen[0].bytes[0]);
    assert_int_equal(hit->old[1], 0xEE);
    assert_memory_equal(seen[1].hit.old, seen[0].bytes, hit->size);
}

UNIT(a_store_is_hit_by_any_one_of_its_bytes_and_by_no_neighbour) {
    start_accesses();
    watch_stores("word+1", 1);
    run(1);
    assert_int_equal(arrlen(seen), 1);
    watch_stores("bytes+2", 1);
    run(1);
    assert_int_equal(arrlen(seen), 1);
    assert_int_equal(seen[0].hit.address, address_of("bytes+2"));
    assert_int_equal(seen[0].hit.size, 1);
    assert_int_equal(seen[0].bytes[0], 2);
    watch_stores("bytes", 4);
    run(1);
    assert_int_equal(arrlen(seen), 3);
}

UNIT(a_store_names_the_instruction_after_which_steps_see_it) {
    start_accesses();
    watch_stores("bytes+2", 1);
    stop_at(0, 4000);
    run(1);
    assert_int_equal(arrlen(seen), 1);
    ptrdiff_t at = 0;
    while (at < arrlen(stops) && pc_of(&stops[at].registers) != seen[0].hit.instruction)
        at++;
    assert_true(at + 1 < arrlen(stops));
    assert_in_range(seen[0].hit.cycle, stops[at].cycle, stops[at + 1].cycle);
    /* The store is done by the next instruction, and not before its own. */
    uint32_t code[] = {pc_of(&stops[at].registers), pc_of(&stops[at + 1].registers)};
    GfRange range = range_of("bytes+2", 1);
    set_breakpoints((GfBreakpoints){code, GF_COUNT(code), &range, 1, NULL, 0});
    run(1);
    assert_int_equal(arrlen(seen), 3);
    assert_int_equal(seen[1].hit.kind, GF_HIT_STORE);
}

UNIT(a_store_through_a_mirror_has_the_address_that_was_asked_for) {
    start_accesses();
    watch_stores("mirrored", 1);
    run(1);
    assert_int_equal(arrlen(seen), 1);
    assert_int_equal(seen[0].hit.address, address_of("mirrored"));
    assert_made_by(&seen[0].hit, "store_in_mirror");
}

UNIT(loads_and_stores_are_watched_apart) {
    start_accesses();
    GfRange ranges[] = {range_of("loaded", 1), range_of("copy", 1)};
    set_breakpoints((GfBreakpoints){.loads = ranges, .load_count = GF_COUNT(ranges)});
    run(1);
    assert_int_equal(arrlen(seen), 1);
    assert_int_equal(seen[0].hit.kind, GF_HIT_LOAD);
    assert_int_equal(seen[0].hit.address, address_of("loaded"));
    assert_made_by(&seen[0].hit, "load_byte");
    watch_stores("loaded", 1);
    run(1);
    assert_int_equal(arrlen(seen), 0);
}

static void assert_stored_by_agent(const char *place, const char *function) {
    enum { SIZE = 16 };
    watch_stores(place, SIZE);
    poke(place, 0xEE);
    run(1);
    uint32_t stored = 0;
    for (ptrdiff_t i = 0; i < arrlen(seen); i++) {
        assert_non_null(seen[i].hit.agent);
        assert_made_by(&seen[i].hit, function);
        stored += seen[i].hit.size;
    }
    assert_int_equal(stored, SIZE);
    assert_int_equal(seen[0].hit.old[0], 0xEE);
    assert_int_equal(seen[0].bytes[0], 1);
}

UNIT(stores_by_dma_and_the_bios_name_the_instruction_that_started_them) {
    start_accesses();
    if (cpu != &gf_cpu_arm)
        skip();
    assert_stored_by_agent("by_dma", "copy_by_dma");
    assert_stored_by_agent("by_bios", "copy_by_bios");
}

UNIT(a_range_that_is_not_ram_is_refused_and_changes_nothing) {
    start_accesses();
    break_at("store_word");
    GfRange code = range_of("main", 2);
    assert_refused(ask((GfBreakpoints){.stores = &code, .store_count = 1}), "only RAM");
    run(1);
    assert_int_equal(arrlen(seen), 1);
}

static void move_to_load_byte(const GfHit *hit) {
    (void)hit;
    after_hit = NULL;
    has_hook_failed |= !ask((GfBreakpoints){.code = &(uint32_t){address_of("load_byte")}, .code_count = 1});
}

UNIT(a_hook_can_replace_the_breakpoints_for_the_rest_of_the_frame) {
    start_accesses();
    watch_stores("bytes", 4);
    after_hit = move_to_load_byte;
    run(1);
    assert_int_equal(arrlen(seen), 2);
    assert_int_equal(seen[1].hit.instruction, address_of("load_byte"));
}

static void expect_call_of_store_word(const GfHit *hit) {
    (void)hit;
    has_hook_failed |= !arrlen(events) || arrlast(events).to != address_of("store_word");
}

UNIT(the_events_before_a_hit_have_reached_the_sink) {
    start_accesses();
    trace(GF_TRACE_FLOW);
    GfRange range = range_of("word", 1);
    set_breakpoints((GfBreakpoints){.stores = &range, .store_count = 1});
    after_hit = expect_call_of_store_word;
    run(1);
    break_at("store_word");
    after_hit = expect_call_of_store_word;
    run(1);
    assert_int_equal(arrlen(seen), 1);
}

static void note_step(void *user, uint32_t cycle) {
    (void)user;
    arrput(stops, (Stop){.cycle = cycle});
}

static void step_once(const GfHit *hit) {
    has_hook_failed |= !emulator->ops->stop_at(emulator, hit->cycle + 1, note_step, NULL, &last_error);
}

UNIT(a_hook_can_step_on) {
    start_accesses();
    break_at("store_word");
    after_hit = step_once;
    run(1);
    assert_int_equal(arrlen(stops), 1);
    assert_in_range(stops[0].cycle, seen[0].hit.cycle + 1, seen[0].hit.cycle + 40);
}

static void write_loaded(const GfHit *hit) {
    (void)hit;
    has_hook_failed |= !emulator->ops->write(emulator, address_of("loaded"), &(uint8_t){66}, 1, &last_error);
}

/* Both functions take nothing and return, so one can stand in for the other. */
static void turn_to_store_bytes(const GfHit *hit) {
    if (hit->kind != GF_HIT_CODE)
        return;
    GfRegisters registers = arrlast(seen).registers;
    registers.values[cpu->pc] = address_of("store_bytes");
    has_hook_failed |= !emulator->ops->set_registers(emulator, &registers, &last_error);
}

UNIT(a_hook_can_change_memory_and_the_program_counter) {
    start_accesses();
    assert_ok(gf_emulator_can(emulator, GF_CAN_SET_REGISTERS, &last_error));
    break_at("load_byte");
    after_hit = write_loaded;
    run(1);
    assert_int_equal(peek("copy"), 66);

    poke("copy", 0);
    GfRange range = range_of("bytes+2", 1);
    set_breakpoints((GfBreakpoints){&(uint32_t){address_of("load_byte")}, 1, &range, 1, NULL, 0});
    after_hit = turn_to_store_bytes;
    run(1);
    assert_int_equal(peek("copy"), 0);
    assert_int_equal(arrlen(seen), 3);
    set_breakpoints((GfBreakpoints){0});
    run(1);
    assert_int_equal(peek("copy"), 66);
}

/* Each work, and the stack and variables that the waits and interrupts use. */
static void break_everywhere(void) {
    uint32_t code[2 * GF_COUNT(tap->probe->works)];
    for (size_t i = 0; i < GF_COUNT(tap->probe->works); i++) {
        code[2 * i] = address_of(tap->probe->works[i]);
        code[2 * i + 1] = address_of(tap->probe->waits[i]);
    }
    GfRegisters registers;
    assert_ok(emulator->ops->registers(emulator, &registers, &last_error));
    uint32_t sp = registers.values[cpu->sp] & cpu->address_mask;
    GfRange ranges[] = {range_of("work", 2), range_of("wait", 2), {sp - 8, sp}};
    set_breakpoints((GfBreakpoints){code, GF_COUNT(code), ranges, GF_COUNT(ranges), ranges, 2});
}

static uint64_t hash_of_play(bool has_breakpoints, unsigned wants) {
    power_on();
    if (has_breakpoints)
        break_everywhere();
    trace(wants);
    int frames = play(7, NULL);
    assert_true(!has_breakpoints || arrlen(seen) >= frames);
    uint64_t hash = hash_state();
    for (ptrdiff_t i = 0; i < arrlen(events) && wants; i++) {
        uint64_t facts[] = {events[i].time - events[0].time, events[i].kind, events[i].to, events[i].sp};
        hash = gf_hash_more(hash, facts, sizeof facts);
    }
    return hash;
}

UNIT(breakpoints_change_neither_the_run_nor_its_trace) {
    assert_int_equal(hash_of_play(true, 0), hash_of_play(false, 0));
    assert_int_equal(hash_of_play(true, EVERYTHING), hash_of_play(false, EVERYTHING));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TAP_TEST(code_breakpoints_find_the_cpu_where_and_when_steps_do),
        TAP_TEST(a_breakpoint_is_hit_in_each_frame_until_it_is_replaced),
        TAP_TEST(a_word_is_one_store_with_its_old_bytes_even_if_it_changes_nothing),
        TAP_TEST(a_store_is_hit_by_any_one_of_its_bytes_and_by_no_neighbour),
        TAP_TEST(a_store_names_the_instruction_after_which_steps_see_it),
        TAP_TEST(a_store_through_a_mirror_has_the_address_that_was_asked_for),
        TAP_TEST(loads_and_stores_are_watched_apart),
        TAP_TEST(stores_by_dma_and_the_bios_name_the_instruction_that_started_them),
        TAP_TEST(a_range_that_is_not_ram_is_refused_and_changes_nothing),
        TAP_TEST(a_hook_can_replace_the_breakpoints_for_the_rest_of_the_frame),
        TAP_TEST(the_events_before_a_hit_have_reached_the_sink),
        TAP_TEST(a_hook_can_step_on),
        TAP_TEST(a_hook_can_change_memory_and_the_program_counter),
        TAP_TEST(breakpoints_change_neither_the_run_nor_its_trace),
    };
    int failures = run_on_each_tap(tests, GF_COUNT(tests), argc, argv);
    arrfree(seen);
    return failures;
}
