/* The shortcut for a block's whole inlined calls gives the figures that its steps do. A profiler that wants
   detail takes every step, so two listen to one run. */
#include "base/memory.h"
#include "machine/profiling.h"
#include "support.h"

static GfProfiler *attach(GfMachine *machine, bool wants_detail) {
    GfProfilerDesc desc = {.request.wants = GF_TRACE_FLOW | GF_TRACE_LOAD,
                           .keeps_history = true,
                           .wants_detail = wants_detail,
                           .follows_inlined = true};
    GfProfiler *profiler = gf_profiler_attach(machine, desc, &(GfProfileDesc){0}, &last_error);
    assert_non_null(profiler);
    return profiler;
}

static void assert_same_function(const GfFunction *a, const GfFunction *b) {
    assert_string_equal(a->name, b->name);
    assert_int_equal(a->self, b->self);
    assert_int_equal(a->total, b->total);
    assert_int_equal(a->calls, b->calls);
    assert_int_equal(a->calls_total, b->calls_total);
    assert_int_equal(a->min, b->min);
    assert_int_equal(a->slowest_call.cycles, b->slowest_call.cycles);
    assert_int_equal(a->slowest_call.frame, b->slowest_call.frame);
    assert_int_equal(a->slowest_inlined.unexcused, b->slowest_inlined.unexcused);
    assert_int_equal(a->busiest_frame.cycles, b->busiest_frame.cycles);
}

static void assert_same_figures(const GfFigures *a, const GfFigures *b) {
    assert_int_equal(arrlen(a->functions), arrlen(b->functions));
    for (ptrdiff_t i = 0; i < arrlen(a->functions); i++)
        assert_same_function(&a->functions[i], &b->functions[i]);
    assert_int_equal(arrlen(a->nodes), arrlen(b->nodes));
    for (ptrdiff_t i = 0; i < arrlen(a->nodes); i++) {
        assert_int_equal(a->nodes[i].parent, b->nodes[i].parent);
        assert_int_equal(a->nodes[i].self, b->nodes[i].self);
        assert_int_equal(a->nodes[i].calls, b->nodes[i].calls);
    }
    for (ptrdiff_t i = 0; i < arrlen(a->frames); i++) {
        assert_int_equal(a->frames[i].busy, b->frames[i].busy);
        assert_memory_equal(a->frames[i].top, b->frames[i].top, sizeof a->frames[i].top);
    }
}

static void compare_on(const char *rom) {
    GfMachine *machine = gf_open(&(GfMachineDesc){.rom = rom}, &last_error);
    assert_non_null(machine);
    assert_true(gf_run(machine, 20, &last_error));
    GfProfiler *quick = attach(machine, false), *stepped = attach(machine, true);
    /* With the most, frames end and interrupts come in the middle of the calls. */
    for (int mixes = 1; mixes < 5000; mixes *= 7) {
        assert_true(gf_set(machine, "mixes", GF_U16, mixes, &last_error));
        assert_true(gf_run(machine, 20, &last_error));
    }
    assert_same_figures(gf_profiler_figures(quick), gf_profiler_figures(stepped));
    gf_profiler_detach(machine, quick);
    gf_profiler_detach(machine, stepped);
    gf_close(machine);
}

static void the_shortcut_changes_no_figure_on_the_gba(void **state) {
    (void)state;
    compare_on(GF_ROM_DIR "/inlined_gba.gba");
}

static void the_shortcut_changes_no_figure_on_the_mega_drive(void **state) {
    (void)state;
    compare_on(GF_ROM_DIR "/inlined_md.bin");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shortcut_changes_no_figure_on_the_gba),
        cmocka_unit_test(the_shortcut_changes_no_figure_on_the_mega_drive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
