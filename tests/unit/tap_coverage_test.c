/* The counts that a trace gives, against stepping through each emulator. */
#include "base/memory.h"
#include "profile/coverage/execution.h"
#include "tap_rig.h"

enum {
    EVERY_BRANCH = GF_TRACE_FLOW | GF_TRACE_EVERY_BRANCH,
    ALL_STEPS = 1000000,
    MOST_WAITING_INSTRUCTIONS = 20
};

typedef struct {
    uint32_t key;
    uint64_t value;
} Count;

static bool is_in_function(uint32_t address) {
    return gf_symbols_function_at(symbols, address) != NULL;
}

static Count *stepped;

static void step_through_frame(uint64_t *seed) {
    (void)seed;
    for (ptrdiff_t i = 0; i < arrlen(stops); i++) {
        uint32_t address = stops[i].registers.values[cpu->pc];
        uint64_t count = hmget(stepped, address);
        hmput(stepped, address, count + 1);
    }
    stop_at(0, ALL_STEPS);
}

static bool begins_an_instruction_near(uint32_t address) {
    uint32_t longest = cpu == &gf_cpu_m68000 ? 10 : 4;
    for (uint32_t back = 0; back < longest; back++)
        if (hmgeti(stepped, address - back) >= 0)
            return true;
    return false;
}

/* The same seeded frames run twice: under the trace, and one instruction at a time. */
static void compare_with_steps(unsigned other_wants) {
    power_on();
    trace(EVERY_BRANCH | other_wants);
    play(1, NULL);
    GfExecution *execution = gf_execution_new(true);
    gf_execution_feed(execution, events, arrlenu(events));
    GfCountedRange *counts = gf_execution_take(execution, symbols);
    gf_execution_free(execution);

    size_t exact = 0, total = 0;
    for (ptrdiff_t i = 0; i < hmlen(stepped); i++) {
        if (!is_in_function(stepped[i].key))
            continue;
        uint64_t count = gf_highest_count(counts, stepped[i].key, 1);
        if (count == 0)
            fail_msg("0x%X ran, and does not count", stepped[i].key);
        exact += count == stepped[i].value;
        total++;
    }
    /* The others are of the loops that wait. */
    assert_true(exact > 30);
    assert_in_range(total - exact, 0, MOST_WAITING_INSTRUCTIONS);
    for (ptrdiff_t i = 0; i < arrlen(counts); i++)
        for (uint32_t address = counts[i].start; address < counts[i].end; address++)
            if (is_in_function(address) && !begins_an_instruction_near(address))
                fail_msg("0x%X counts, and did not run", address);
    arrfree(counts);
}

UNIT(just_the_instructions_that_ran_are_counted) {
    hmfree(stepped);
    power_on();
    play(1, step_through_frame);
    step_through_frame(NULL);
    compare_with_steps(0);
    compare_with_steps(EVERYTHING);
    hmfree(stepped);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {TAP_TEST(just_the_instructions_that_ran_are_counted)};
    return run_on_each_tap(tests, GF_COUNT(tests), argc, argv);
}
