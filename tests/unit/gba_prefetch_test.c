/* The prefetch buffer's sums, against a buffer that is moved on one cycle at a time. */
#include "base/random.h"
#include "console/gba/prefetch.h"
#include "support.h"

typedef struct {
    GbaFetchCosts costs;
    bool is_stopped;
    int halfwords; /* that it holds */
    int progress;  /* cycles into the next */
    int32_t time;
} SteppedBuffer;

static void pass_cycles(SteppedBuffer *buffer, int cycles) {
    for (; cycles > 0; cycles--) {
        buffer->time++;
        if (buffer->is_stopped || buffer->halfwords == GBA_PREFETCH_HALFWORDS)
            continue;
        buffer->progress = (buffer->progress + 1) % buffer->costs.halfword;
        buffer->halfwords += buffer->progress == 0;
    }
}

static void fetch(SteppedBuffer *buffer) {
    int needed = buffer->costs.fetch / buffer->costs.halfword;
    if (buffer->is_stopped) {
        pass_cycles(buffer, buffer->costs.fetch + buffer->costs.restart);
        *buffer = (SteppedBuffer){buffer->costs, .time = buffer->time};
        return;
    }
    /* The room that it leaves is free within the same cycle. */
    buffer->halfwords -= needed;
    do
        pass_cycles(buffer, 1);
    while (buffer->halfwords < 0);
}

static void read_cartridge(SteppedBuffer *buffer) {
    buffer->time += !buffer->is_stopped && buffer->progress == buffer->costs.halfword - 1;
    buffer->is_stopped = true;
}

static GbaFetchCosts random_costs(uint64_t *seed) {
    static const int32_t later[] = {2, 3, 5, 9}, first[] = {3, 4, 5, 9};
    int32_t halfword = later[gf_random_below(seed, 4)];
    int32_t fetch_cycles = halfword << gf_random_below(seed, 2);
    return (GbaFetchCosts){fetch_cycles, halfword, first[gf_random_below(seed, 4)] - halfword};
}

UNIT(random_code_takes_as_long_as_with_a_buffer_that_is_stepped) {
    uint64_t seed = 1;
    for (int program = 0; program < 2000; program++) {
        GbaFetchCosts costs = random_costs(&seed);
        SteppedBuffer stepped = {.costs = costs};
        GbaPrefetch buffer = {0};
        int32_t time = 0;
        for (int run = 0; run < 20; run++) {
            int32_t fetches = 1 + (int32_t)gf_random_below(&seed, 8), shifts = 0;
            fetch(&stepped);
            for (int32_t i = 1; i < fetches; i++) {
                int32_t internal = gf_random_below(&seed, 4) == 0;
                shifts += internal;
                pass_cycles(&stepped, internal);
                fetch(&stepped);
            }
            time += gf_gba_fetch(&buffer, costs, fetches, shifts);
            if (gf_random_below(&seed, 4) == 0) {
                read_cartridge(&stepped);
                time += gf_gba_stop_prefetch(&buffer, costs);
            } else {
                int32_t wait = 1 + (int32_t)gf_random_below(&seed, 30);
                pass_cycles(&stepped, wait);
                gf_gba_leave_cartridge_idle(&buffer, costs, wait);
                time += wait;
            }
            assert_int_equal(time, stepped.time);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_code_takes_as_long_as_with_a_buffer_that_is_stepped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
