/* Counting addresses from a trace, against a plain count of each. */
#include "profile/coverage/execution.h"

#include "base/memory.h"
#include "base/random.h"
#include "made_up_rom.h"
#include "profile/coverage/coverage.h"
#include "support.h"

/* Two stretches of code, far apart, and each across several of the counter's pages. */
enum { STRETCH = 5000, ROM = 0x08000000, RAM = 0x03000000, LONGEST_RUN = 1500 };

static uint32_t address_at(int position) {
    return position < STRETCH ? RAM + (uint32_t)position : ROM + (uint32_t)(position - STRETCH);
}

static int random_start(uint64_t *seed) {
    return gf_random_below(seed, 2) * STRETCH + gf_random_below(seed, STRETCH - LONGEST_RUN);
}

static GfEvent *random_trace(uint64_t seed, uint64_t *plain) {
    static const GfEventKind kinds[] = {GF_EVENT_JUMP,      GF_EVENT_RETURN, GF_EVENT_RESUME, GF_EVENT_CALL,
                                        GF_EVENT_INTERRUPT, GF_EVENT_FRAME,  GF_EVENT_START};
    GfEvent *events = NULL;
    int at = random_start(&seed);
    arrput(events, ((GfEvent){.kind = GF_EVENT_START, .to = address_at(at)}));
    for (int i = 0; i < 300; i++) {
        GfEventKind kind = kinds[gf_random_below(&seed, GF_COUNT(kinds))];
        int from = at + gf_random_below(&seed, LONGEST_RUN - 1), next = random_start(&seed);
        bool has_run_from = kind == GF_EVENT_JUMP || kind == GF_EVENT_RETURN || kind == GF_EVENT_RESUME;
        for (int position = at; kind != GF_EVENT_START && position < from + has_run_from; position++)
            plain[position]++;
        /* The other CPU's branches and a profile's waits change nothing. */
        arrput(events, ((GfEvent){.kind = GF_EVENT_JUMP, .cpu = 1, .from = 5, .to = 9}));
        arrput(events, ((GfEvent){.kind = GF_EVENT_WAIT, .to = address_at(at)}));
        if (kind == GF_EVENT_FRAME) {
            arrput(events, ((GfEvent){.kind = kind, .to = address_at(from)}));
            kind = GF_EVENT_START;
        }
        arrput(events, ((GfEvent){.kind = kind, .from = address_at(from), .to = address_at(next)}));
        at = next;
    }
    return events;
}

UNIT(each_address_counts_as_often_as_it_ran) {
    GfSymbols *symbols = symbols_from_text("gba", "08000000 T main\n");
    assert_ok(symbols);
    GfExecution *execution = gf_execution_new(true);
    for (uint64_t seed = 1; seed <= 20; seed++) {
        GF_AUTO uint64_t *plain = gf_alloc(2 * (size_t)STRETCH, sizeof *plain);
        GfEvent *events = random_trace(seed, plain);
        gf_execution_feed(execution, events, arrlenu(events));
        GfCountedRange *counts = gf_execution_take(execution, symbols);
        for (int position = 0; position < 2 * STRETCH; position++)
            assert_int_equal(gf_highest_count(counts, address_at(position), 1), plain[position]);
        assert_int_equal(gf_highest_count(counts, RAM + STRETCH, ROM - RAM - STRETCH), 0);
        arrfree(counts);
        arrfree(events);
    }
    gf_execution_free(execution);
    gf_symbols_free(symbols);
}

enum { FILES = 3, LINES = 8 };

static GfCoverage random_coverage(uint64_t *seed, uint64_t sums[FILES][LINES]) {
    static const char *const paths[FILES] = {"a.c", "b.c", "c.c"};
    GfCoverage coverage = {0};
    for (int i = gf_random_below(seed, 5); i > 0; i--) {
        int file = gf_random_below(seed, FILES), line = gf_random_below(seed, LINES);
        uint64_t count = gf_random(seed) >> 20;
        GfCoveredFile covered = {.path = gf_strdup(paths[file])};
        arrput(covered.lines, ((GfCoveredLine){line, count}));
        arrput(covered.functions, ((GfCoveredFunction){gf_strdup("f"), line, count}));
        arrput(coverage.files, covered);
        sums[file][line] += count;
    }
    gf_coverage_tidy(&coverage);
    return coverage;
}

UNIT(joined_coverage_holds_the_sums_through_json) {
    uint64_t seed = 7, sums[FILES][LINES] = {0};
    GfCoverage joined = {0};
    for (int i = 0; i < 200; i++) {
        GfCoverage part = random_coverage(&seed, sums), read;
        json_auto_t *json = gf_coverage_to_json(&part);
        gf_coverage_clear(&part);
        assert_ok(gf_coverage_from_json(json, &read, &last_error));
        gf_coverage_join(&joined, &read);
    }
    assert_int_equal(arrlen(joined.files), FILES);
    for (int file = 0; file < FILES; file++) {
        assert_int_equal(arrlen(joined.files[file].lines), LINES);
        assert_int_equal(arrlen(joined.files[file].functions), LINES);
        for (int line = 0; line < LINES; line++) {
            assert_int_equal(joined.files[file].lines[line].count, sums[file][line]);
            assert_int_equal(joined.files[file].functions[line].count, sums[file][line]);
        }
    }
    gf_coverage_clear(&joined);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_address_counts_as_often_as_it_ran),
                                       cmocka_unit_test(joined_coverage_holds_the_sums_through_json)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
