/* The profiler on short, written-out runs. */
#include <string.h>

#include "base/memory.h"
#include "made_up_rom.h"
#include "profile/backtrace.h"
#include "support.h"

enum { MAIN = 0x1000, UPDATE = 0x1100, WAIT = 0x1200, HANDLER = 0x1300, SWITCH = 0x1400, TASK = 0x1500 };
enum {
    UPDATE_COLD = 0x1600,
    UPDATE_PART = 0x1700,
    UNNAMED = 0x8000,
    SP = 0xFFFF00,
    OTHER_SP = 0xFF8000,
    FRAME = 1000
};

static const char listing[] =
    "1000 100 T main\n1100 100 T update\n1200 100 T wait\n1300 100 T handler\n"
    "1400 100 T switch\n1500 100 T task\n1600 100 t update.cold\n1700 100 t update.part.0\n";

#define AT(when, what, ...) \
    { .time = (when), .kind = GF_EVENT_##what, __VA_ARGS__ }
#define BRANCH(when, what, source, target, stack) \
    AT(when, what, .from = (source), .to = (target), .sp = (stack))
#define END(when) \
    { .time = (when), .kind = GF_EVENT_FRAME }
#define PROFILE(request, ...) \
    profile_of(request, (const GfEvent[]){__VA_ARGS__}, GF_COUNT(((const GfEvent[]){__VA_ARGS__})))

static const GfTraceRequest everything = {.wants = GF_TRACE_FLOW | GF_TRACE_LOAD};
static GfSymbols *symbols;
static GfProfiler *profiler;

static const GfFigures *profile_of(GfTraceRequest request, const GfEvent *events, size_t count) {
    gf_profiler_free(profiler);
    profiler = gf_profiler_new(&(GfProfilerDesc){symbols, 61, FRAME, request, .keeps_history = true});
    gf_profiler_feed(profiler, events, count);
    return gf_profiler_figures(profiler);
}

static const GfFunction *row(const char *name) {
    const GfFunction *rows = gf_profiler_figures(profiler)->functions;
    for (ptrdiff_t i = 0; i < arrlen(rows); i++)
        if (strcmp(rows[i].name, name) == 0)
            return &rows[i];
    fail_msg("no row for %s", name);
    return NULL;
}

#define assert_row(name, its_calls, its_self, its_total, its_max)  \
    do {                                                           \
        assert_int_equal(row(name)->calls, its_calls);             \
        assert_int_equal(row(name)->self, its_self);               \
        assert_int_equal(row(name)->total, its_total);             \
        assert_int_equal(row(name)->slowest_call.cycles, its_max); \
    } while (0)

UNIT(a_call_that_began_before_the_profile_is_not_counted_and_its_caller_comes_to_light) {
    const GfFigures *figures =
        PROFILE(everything, AT(5000, START, .to = UPDATE + 8, .sp = SP - 12),
                AT(5100, RETURN, .to = MAIN + 8, .sp = SP), BRANCH(5110, CALL, MAIN + 8, UPDATE, SP),
                AT(5140, RETURN, .to = MAIN + 8, .sp = SP), END(6000));
    assert_row("update", 1, 130, 130, 30);
    assert_row("main", 0, 870, 1000, 0);
    assert_int_equal(arrlen(figures->nodes), GF_ROOT_NODES + 2);
    assert_string_equal(
        figures->functions[figures->nodes[figures->nodes[GF_ROOT_NODES].parent].function].name, "main");
}

UNIT(a_console_adds_the_excess_of_busy_time_and_not_that_of_waits) {
    const uint32_t first = UINT32_MAX - 5; /* the total wraps */
    const GfFigures *figures = PROFILE(
        everything, AT(0, START, .to = MAIN + 8, .sp = SP, .excess = first),
        AT(900, WAIT, .to = MAIN + 8, .excess = first + 150), AT(1000, FRAME, .excess = first + 190),
        AT(1100, WAKE, .to = MAIN + 8, .excess = first + 200),
        AT(1600, WAIT, .to = MAIN + 8, .excess = first + 180), AT(2000, FRAME, .excess = first + 300));
    assert_int_equal(figures->frames[0].console_busy, 900 + 150);
    assert_int_equal(figures->frames[1].console_busy, 500 - 20);
    assert_int_equal(figures->lag_frames, 0);
    assert_int_equal(figures->console_lag_frames, 1);
}

UNIT(refresh_slows_neither_waits_nor_stalls) {
    const GfFigures *figures =
        PROFILE(everything, AT(0, START, .to = MAIN + 8, .sp = SP, .cycles = 64),
                AT(100, STALL, .from = MAIN + 8, .cycles = 200), AT(840, WAIT, .to = MAIN + 8), END(1000));
    assert_int_equal(figures->frames[0].busy, 840);
    assert_int_equal(figures->frames[0].console_busy, 840 + 640 / 64);
}

UNIT(a_frame_lags_unless_it_ends_waiting_or_in_a_short_interrupt_of_a_wait) {
    const GfFigures *figures =
        PROFILE(everything, AT(0, START, .to = MAIN + 8, .sp = SP), END(1000), AT(1200, WAIT, .to = MAIN + 8),
                END(2000), BRANCH(2950, INTERRUPT, MAIN + 8, HANDLER, SP), END(3000), END(4000),
                AT(4010, RESUME, .to = MAIN + 8, .sp = SP), AT(4020, WAKE, .to = MAIN + 8),
                BRANCH(4990, INTERRUPT, MAIN + 8, HANDLER, SP), END(5000));
    const GfFrameLoad expected[] = {{.lag = true, .busy = 1000},
                                    {.lag = false, .busy = 200},
                                    {.lag = false, .busy = 50},
                                    {.lag = true, .busy = 1000},
                                    {.lag = true, .busy = 990}};
    for (size_t i = 0; i < GF_COUNT(expected); i++) {
        assert_int_equal(figures->frames[i].frame, 61 + i);
        assert_int_equal(figures->frames[i].lag, expected[i].lag);
        assert_int_equal(figures->frames[i].busy, expected[i].busy);
    }
    assert_int_equal(figures->lag_frames, 3);
    assert_int_equal(figures->first_lag.frame, 61);
}

UNIT(a_named_idle_function_waits_and_unlisted_functions_belong_to_their_callers) {
    GfTraceRequest request = {everything.wants, (uint32_t[]){UPDATE}, 1, (uint32_t[]){WAIT}, 1};
    const GfFigures *figures =
        PROFILE(request, AT(0, START, .to = WAIT + 8, .sp = SP - 4), AT(10, RETURN, .to = MAIN + 8, .sp = SP),
                BRANCH(30, CALL, MAIN + 16, UPDATE, SP), BRANCH(40, CALL, UPDATE + 8, TASK, SP - 8),
                AT(90, RETURN, .to = UPDATE + 8, .sp = SP - 8), AT(100, RETURN, .to = MAIN + 16, .sp = SP),
                BRANCH(105, CALL, MAIN + 8, WAIT, SP), END(1000));
    assert_row("update", 1, 70, 70, 70);
    assert_int_equal(row("(other code)")->self, 25);
    assert_int_equal(figures->frames[0].busy, 95);
    assert_int_equal(figures->lag_frames, 0);
}

UNIT(the_parts_that_a_compiler_splits_off_are_one_call) {
    PROFILE(everything, AT(0, START, .to = MAIN + 4, .sp = SP), BRANCH(10, CALL, MAIN + 8, UPDATE, SP),
            AT(20, JUMP, .to = UPDATE_COLD, .sp = SP - 8), AT(30, JUMP, .to = UPDATE + 20, .sp = SP - 8),
            BRANCH(40, CALL, UPDATE + 24, UPDATE_PART, SP - 8),
            AT(50, RETURN, .to = UPDATE + 24, .sp = SP - 8), AT(60, RETURN, .to = MAIN + 8, .sp = SP),
            END(1000));
    assert_row("update", 1, 50, 50, 50);
}

UNIT(code_without_a_symbol_is_named_by_address_unless_it_only_jumps_on) {
    PROFILE(everything, AT(0, START, .to = MAIN + 4, .sp = SP), BRANCH(10, CALL, MAIN + 8, UNNAMED, SP),
            AT(20, JUMP, .to = UNNAMED + 2, .sp = SP - 4), AT(110, RETURN, .to = MAIN + 8, .sp = SP),
            BRANCH(120, CALL, MAIN + 8, UNNAMED + 64, SP), AT(130, JUMP, .to = UPDATE, .sp = SP - 4),
            AT(150, RETURN, .to = MAIN + 8, .sp = SP), END(1000));
    assert_row("0x8000", 1, 100, 100, 100);
    assert_row("update", 1, 20, 20, 20);
    assert_false(gf_function_ran(row("0x8040")));
}

UNIT(another_cpus_events_are_left_out) {
    PROFILE(everything, AT(0, START, .to = MAIN + 4, .sp = SP), BRANCH(10, CALL, MAIN + 8, UPDATE, SP),
            AT(20, WAIT, .cpu = 1), AT(30, RETURN, .cpu = 1, .to = MAIN + 8, .sp = SP),
            AT(110, RETURN, .to = MAIN + 8, .sp = SP), END(1000));
    assert_row("update", 1, 100, 100, 100);
}

UNIT(far_jumps_that_look_like_calls_do_not_pile_up) {
    PROFILE(everything, AT(0, START, .to = MAIN + 4, .sp = SP), BRANCH(10, CALL, MAIN + 8, UNNAMED, SP),
            BRANCH(20, CALL, UNNAMED + 8, UNNAMED + 4096, SP - 8),
            BRANCH(130, CALL, UNNAMED + 4100, UNNAMED + 4, SP - 8),
            BRANCH(240, CALL, UNNAMED + 12, UPDATE, SP - 8), AT(250, JUMP, .to = UNNAMED + 12, .sp = SP - 8),
            AT(260, JUMP, .to = MAIN + 8, .sp = SP), END(1000));
    assert_row("0x8000", 1, 240, 250, 250);
    assert_false(gf_function_ran(row("0x9000")));
}

UNIT(a_call_does_not_grow_while_another_task_runs) {
    PROFILE(everything, AT(0, START, .to = MAIN + 4, .sp = SP), BRANCH(10, CALL, MAIN + 8, UPDATE, SP),
            BRANCH(20, CALL, UPDATE + 8, SWITCH, SP - 8), AT(25, RETURN, .to = TASK + 8, .sp = OTHER_SP),
            BRANCH(525, CALL, TASK + 8, SWITCH, OTHER_SP), AT(530, RETURN, .to = UPDATE + 8, .sp = SP - 8),
            AT(540, RETURN, .to = MAIN + 8, .sp = SP), BRANCH(550, INTERRUPT, MAIN + 12, HANDLER, SP),
            AT(560, RESUME, .to = TASK + 8, .sp = OTHER_SP),
            BRANCH(660, INTERRUPT, TASK + 20, HANDLER, OTHER_SP), AT(670, RESUME, .to = MAIN + 12, .sp = SP),
            END(1000));
    assert_row("update", 1, 20, 25, 25);
    assert_row("switch", 2, 10, 10, 5);
    assert_row("task", 0, 600, 605, 0);
    assert_row("main", 0, 350, 375, 0);
    assert_int_equal(gf_profiler_figures(profiler)->stack_bytes, 8);
}

UNIT(sections_nest_and_leave_out_interrupts) {
    PROFILE(everything, AT(0, START, .to = MAIN + 4, .sp = SP), AT(5, SECTION_END, .text = "outer"),
            AT(10, SECTION_BEGIN, .text = "outer"), AT(20, SECTION_BEGIN, .text = "inner"),
            BRANCH(30, INTERRUPT, MAIN + 8, HANDLER, SP), AT(130, RESUME, .to = MAIN + 8, .sp = SP),
            AT(150, SECTION_END, .text = NULL), END(1000), AT(1010, SECTION_END, .text = "outer"), END(2000));
    assert_row("inner", 1, 0, 30, 30);
    assert_row("outer", 1, 0, 900, 900);
    assert_int_equal(row("outer")->busiest_frame.cycles, 890);
}

UNIT(late_video_events_go_to_the_frames_that_they_happened_in) {
    GfVideoEvent command = {GF_VIDEO_COMMAND, 2100, .name = "HMMM"},
                 transfer = {GF_VIDEO_TRANSFER, 1300, .page = -1};
    const GfFigures *figures =
        PROFILE(everything, AT(0, START, .to = MAIN + 4, .sp = SP), END(1000), END(2000),
                AT(800, VIDEO, .video = &command), AT(1100, VIDEO, .video = &transfer), END(3000));
    assert_int_equal(figures->frames[0].engine, 200);
    assert_int_equal(figures->frames[1].engine, 1000);
    assert_int_equal(figures->frames[2].engine, 100);
    assert_int_equal(figures->frames[1].transfer_end, 300);
    assert_int_equal(figures->commands[0].frame, 61);
    assert_int_equal(figures->commands[0].cycles, 1300);
}

UNIT(a_backtrace_is_kept_as_each_fault_happens) {
    const GfFault faults[] = {{GF_CRASH_BAD_JUMP, .instruction = HANDLER + 4},
                              {GF_CRASH_FATAL_CALL, .instruction = UPDATE},
                              {GF_HAZARD_ROM_WRITE, .instruction = TASK + 2},
                              {GF_HAZARD_ROM_WRITE, .instruction = TASK + 4}};
    const GfEvent events[] = {AT(0, START, .to = MAIN + 4, .sp = SP),
                              BRANCH(10, CALL, MAIN + 8, UPDATE, SP),
                              BRANCH(20, CALL, UPDATE + 8, UPDATE, SP - 8),
                              BRANCH(30, INTERRUPT, UPDATE + 4, HANDLER, SP - 16),
                              AT(40, FAULT, .from = HANDLER + 4, .fault = &faults[0]),
                              BRANCH(50, CALL, HANDLER + 8, TASK, SP - 24),
                              AT(60, FAULT, .from = TASK + 2, .fault = &faults[2])};
    GfBacktrace *backtrace = gf_backtrace_new(symbols, faults, GF_COUNT(faults));
    gf_backtrace_feed(backtrace, events, GF_COUNT(events));
    assert_string_equal(gf_backtrace_of(backtrace, 0), "handler < (interrupt) < update (2 deep) < main");
    assert_string_equal(gf_backtrace_of(backtrace, 1), "update < main");
    assert_string_equal(gf_backtrace_of(backtrace, 2),
                        "task < handler < (interrupt) < update (2 deep) < main");
    assert_null(gf_backtrace_of(backtrace, 3));
    GF_AUTO char *interrupted = gf_backtrace_now(backtrace, UPDATE + 4);
    assert_string_equal(interrupted, "update (2 deep) < main");
    gf_backtrace_free(backtrace);
}

UNIT(an_assemblers_constants_do_not_hide_the_firmwares_names) {
    gf_symbols_free(symbols);
    symbols = symbols_from_text("msx", "WIDTH equ 028h\nPRINT equ 0A2h\nmain equ 04010h\n");
    PROFILE(everything, AT(0, START, .to = 0x4010, .sp = 0xF000), BRANCH(10, CALL, 0x4013, 0x5F, 0xF000),
            AT(30, RETURN, .to = 0x4013, .sp = 0xF000), BRANCH(40, CALL, 0x4016, 0xA2, 0xF000),
            AT(70, RETURN, .to = 0x4016, .sp = 0xF000), END(1000));
    assert_row("CHGMOD", 1, 20, 20, 20);
    assert_row("PRINT", 1, 30, 30, 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_that_began_before_the_profile_is_not_counted_and_its_caller_comes_to_light),
        cmocka_unit_test(a_console_adds_the_excess_of_busy_time_and_not_that_of_waits),
        cmocka_unit_test(refresh_slows_neither_waits_nor_stalls),
        cmocka_unit_test(a_frame_lags_unless_it_ends_waiting_or_in_a_short_interrupt_of_a_wait),
        cmocka_unit_test(a_named_idle_function_waits_and_unlisted_functions_belong_to_their_callers),
        cmocka_unit_test(the_parts_that_a_compiler_splits_off_are_one_call),
        cmocka_unit_test(code_without_a_symbol_is_named_by_address_unless_it_only_jumps_on),
        cmocka_unit_test(another_cpus_events_are_left_out),
        cmocka_unit_test(far_jumps_that_look_like_calls_do_not_pile_up),
        cmocka_unit_test(a_call_does_not_grow_while_another_task_runs),
        cmocka_unit_test(sections_nest_and_leave_out_interrupts),
        cmocka_unit_test(late_video_events_go_to_the_frames_that_they_happened_in),
        cmocka_unit_test(a_backtrace_is_kept_as_each_fault_happens),
        /* Last, since it replaces the symbols. */
        cmocka_unit_test(an_assemblers_constants_do_not_hide_the_firmwares_names),
    };
    symbols = symbols_from_text("megadrive", listing);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gf_profiler_free(profiler);
    gf_symbols_free(symbols);
    return failures;
}
