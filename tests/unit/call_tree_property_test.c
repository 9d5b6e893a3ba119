/* Random programs run on a made-up CPU that keeps its own books, and the profiler must arrive at the same. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "made_up_rom.h"
#include "profile/profiler.h"
#include "support.h"

enum { FUNCTIONS = 12, MAIN = 0, CODE = 0x1000, CODE_SIZE = 0x400, VENEER = CODE + FUNCTIONS * CODE_SIZE };
enum { FRAME_CYCLES = 5000, FRAMES = 60, DEEPEST = 9, STACK_TOP = 0xFFFF00 };

typedef enum {
    LIKE_68000, /* a call pushes its return address, and a return is an instruction of its own */
    LIKE_ARM,   /* a call pushes nothing and may go through a veneer, and a return is a jump */
    LIKE_Z80    /* a callee may pop its arguments and return by a jump */
} Style;

typedef struct {
    uint64_t self, total, calls, min, max;
} Books;

typedef struct {
    uint64_t work;
    int open[FUNCTIONS];
} Level;

typedef struct {
    uint64_t seed, time, waited, stalled;
    Style style;
    GfEvent *events;
    uint32_t sp;
    int frames, interrupts;
    Level *level;
    Books books[FUNCTIONS];
} Cpu;

static bool chance(Cpu *cpu, int one_in) {
    return gf_random_below(&cpu->seed, one_in) == 0;
}

static uint32_t entry(int function) {
    return CODE + (uint32_t)function * CODE_SIZE;
}

static void emit(Cpu *cpu, GfEventKind kind, uint32_t from, uint32_t to, uint32_t sp) {
    arrput(cpu->events, ((GfEvent){.time = cpu->time, .kind = kind, .from = from, .to = to, .sp = sp}));
}

static void pass(Cpu *cpu, uint64_t cycles) {
    uint64_t until = cpu->time + cycles;
    while ((uint64_t)(cpu->frames + 1) * FRAME_CYCLES <= until) {
        cpu->time = (uint64_t)++cpu->frames * FRAME_CYCLES;
        emit(cpu, GF_EVENT_FRAME, 0, 0, 0);
    }
    cpu->time = until;
}

static void work(Cpu *cpu, uint64_t *account) {
    uint32_t cycles = 1 + (uint32_t)gf_random_below(&cpu->seed, 60);
    if (account == &cpu->stalled)
        arrput(cpu->events, ((GfEvent){.time = cpu->time, .kind = GF_EVENT_STALL, .cycles = cycles}));
    *account += cycles;
    cpu->level->work += cycles;
    for (int i = 0; i < FUNCTIONS; i++)
        cpu->books[i].total += cpu->level->open[i] ? cycles : 0;
    pass(cpu, cycles);
}

static bool run(Cpu *cpu, int function, int depth, int first_tail);

static void interrupt(Cpu *cpu, uint32_t at) {
    int handler = 1 + gf_random_below(&cpu->seed, FUNCTIONS - 1);
    Level level = {0}, *outer = cpu->level;
    uint32_t sp = cpu->sp;
    emit(cpu, GF_EVENT_INTERRUPT, at, entry(handler), sp);
    cpu->level = &level;
    cpu->interrupts++;
    cpu->sp -= 6;
    run(cpu, handler, DEEPEST - 2, FUNCTIONS);
    cpu->interrupts--;
    cpu->level = outer;
    cpu->sp = sp;
    emit(cpu, GF_EVENT_RESUME, 0, at, sp);
}

static void wait_a_while(Cpu *cpu, uint32_t at) {
    emit(cpu, GF_EVENT_WAIT, 0, at, cpu->sp);
    for (int part = 0; part < 2; part++) {
        uint64_t cycles = (uint64_t)gf_random_below(&cpu->seed, FRAME_CYCLES / 4);
        cpu->waited += cycles;
        pass(cpu, cycles);
        if (part == 0)
            interrupt(cpu, at);
    }
    emit(cpu, GF_EVENT_WAKE, 0, at, cpu->sp);
}

/* Says whether a longjmp from below is on its way to the main function. */
static bool call(Cpu *cpu, int caller, uint32_t return_to, int depth) {
    int callee = 1 + gf_random_below(&cpu->seed, FUNCTIONS - 1);
    uint32_t sp = cpu->sp, arguments = cpu->style == LIKE_Z80 && chance(cpu, 2) ? 4 : 0;
    bool is_long = cpu->style == LIKE_ARM && chance(cpu, 3);
    uint32_t stub = chance(cpu, 2) ? VENEER : entry(caller) + CODE_SIZE - 4;
    emit(cpu, GF_EVENT_CALL, return_to, is_long ? stub : entry(callee), sp - arguments);
    if (is_long) {
        work(cpu, &cpu->books[caller].self);
        emit(cpu, GF_EVENT_JUMP, stub, entry(callee), sp);
    }
    cpu->sp -= arguments + (cpu->style == LIKE_ARM ? 0 : 4);
    bool jumps_out = run(cpu, callee, depth + 1, callee + 1);
    cpu->sp = sp;
    if (!jumps_out)
        emit(cpu, cpu->style == LIKE_ARM || arguments ? GF_EVENT_JUMP : GF_EVENT_RETURN, 0, return_to, sp);
    return jumps_out;
}

/* Tail calls go only to functions from `first_tail` on, so that they end. */
static bool run(Cpu *cpu, int function, int depth, int first_tail) {
    Books *books = &cpu->books[function];
    uint64_t work_before = cpu->level->work;
    uint32_t sp = cpu->sp, at = entry(function);
    bool jumps_out = false;
    cpu->level->open[function]++;
    cpu->sp -= 8 + 4 * (uint32_t)function;
    for (int steps = gf_random_below(&cpu->seed, 5); steps > 0 && !jumps_out; steps--) {
        work(cpu, &books->self);
        at += 8;
        if (depth < DEEPEST && chance(cpu, 2))
            jumps_out = call(cpu, function, at, depth);
        else if (chance(cpu, 3))
            emit(cpu, GF_EVENT_JUMP, at, entry(function) + 8 * (uint32_t)gf_random_below(&cpu->seed, 4),
                 cpu->sp);
        else if (chance(cpu, 4))
            work(cpu, &cpu->stalled);
        else if (cpu->interrupts < 2 && chance(cpu, 5))
            interrupt(cpu, at);
        else if (!cpu->interrupts && chance(cpu, 6))
            wait_a_while(cpu, at);
        else if (!cpu->interrupts && chance(cpu, 20))
            jumps_out = true;
    }
    cpu->sp = sp;
    if (!jumps_out) {
        work(cpu, &books->self);
        if (first_tail < FUNCTIONS && chance(cpu, 3)) {
            int next = first_tail + gf_random_below(&cpu->seed, FUNCTIONS - first_tail);
            emit(cpu, GF_EVENT_JUMP, at, entry(next), sp);
            jumps_out = run(cpu, next, depth, next + 1);
        }
    }
    cpu->level->open[function]--;
    uint64_t cycles = cpu->level->work - work_before;
    books->min = books->calls++ ? GF_MIN(books->min, cycles) : cycles;
    books->max = GF_MAX(books->max, cycles);
    return jumps_out;
}

static void run_program(Cpu *cpu) {
    Level level = {.open[MAIN] = 1};
    cpu->level = &level;
    cpu->sp = STACK_TOP;
    emit(cpu, GF_EVENT_START, 0, entry(MAIN) + 4, cpu->sp);
    while (cpu->frames < FRAMES) {
        work(cpu, &cpu->books[MAIN].self);
        if (call(cpu, MAIN, entry(MAIN) + 16, 0))
            emit(cpu, GF_EVENT_JUMP, 0, entry(MAIN) + 32, cpu->sp);
    }
    uint64_t rest = (uint64_t)(cpu->frames + 1) * FRAME_CYCLES - cpu->time;
    emit(cpu, GF_EVENT_WAIT, 0, entry(MAIN) + 40, cpu->sp);
    cpu->waited += rest;
    pass(cpu, rest);
}

static GfSymbols *program_symbols(void) {
    char text[1024];
    int length = 0;
    for (int i = 0; i < FUNCTIONS; i++)
        length += sprintf(text + length, "%08x %08x T f%d\n", entry(i), CODE_SIZE, i);
    sprintf(text + length, "%08x 00000010 t __far_veneer\n", VENEER);
    return symbols_from_text("megadrive", text);
}

/* Every cycle of a frame lies in one innermost slice, and each slice in one at the depth above. */
static void check_slices(void *user, const GfFrameLoad *load, const GfFrameDetail *detail) {
    (void)user;
    uint64_t outermost = 0, in_blocks = 0;
    for (ptrdiff_t i = 0; i < arrlen(detail->slices); i++) {
        GfSlice slice = detail->slices[i];
        int holders = 0;
        for (const GfSlice *other = detail->slices; other < detail->slices + arrlen(detail->slices); other++)
            holders += other->depth + 1 == slice.depth && other->start <= slice.start &&
                       other->start + other->cycles >= slice.start + slice.cycles;
        assert_int_equal(holders, slice.depth > 0);
        outermost += slice.depth == 0 ? slice.cycles : 0;
    }
    for (ptrdiff_t i = 0; i < arrlen(detail->blocks); i++)
        in_blocks += detail->blocks[i].cycles;
    assert_int_equal(outermost, load->cycles);
    assert_int_equal(in_blocks, load->busy);
}

static void check_figures(const Cpu *cpu, const GfFigures *figures) {
    uint64_t all = 0, busy = 0, in_nodes = 0;
    for (ptrdiff_t i = 0; i < arrlen(figures->functions); i++) {
        const GfFunction *row = &figures->functions[i];
        all += row->self;
        if (row->name[0] != 'f')
            continue;
        const Books *books = &cpu->books[strtol(row->name + 1, NULL, 10)];
        Books found = {row->self, row->total, row->calls, row->min, row->slowest_call.cycles};
        assert_memory_equal(&found, books, sizeof found);
    }
    for (ptrdiff_t i = 0; i < arrlen(figures->frames); i++)
        busy += figures->frames[i].busy;
    for (ptrdiff_t i = 0; i < arrlen(figures->nodes); i++)
        in_nodes += figures->nodes[i].self;
    assert_int_equal(arrlen(figures->frames), cpu->frames);
    assert_int_equal(all, cpu->time);
    assert_int_equal(in_nodes, cpu->time);
    assert_int_equal(busy, cpu->time - cpu->waited);
    assert_int_equal(figures->functions[GF_ROW_STALLS].self, cpu->stalled);
    assert_int_equal(figures->functions[GF_ROW_OTHER].self, 0);
}

static void check_style(Style style) {
    GfSymbols *symbols = program_symbols();
    for (uint64_t seed = 1; seed <= 40; seed++) {
        Cpu cpu = {.seed = seed, .style = style};
        run_program(&cpu);
        bool detailed = seed % 4 == 0;
        GfProfiler *profiler = gf_profiler_new(&(GfProfilerDesc){symbols,
                                                                 1,
                                                                 FRAME_CYCLES,
                                                                 {.wants = GF_TRACE_FLOW},
                                                                 true,
                                                                 detailed,
                                                                 .counts_blocks = detailed,
                                                                 .on_frame = detailed ? check_slices : NULL});
        for (size_t done = 0, batch; done < arrlenu(cpu.events); done += batch) {
            batch = 1 + (size_t)gf_random_below(&cpu.seed, 50);
            batch = GF_MIN(batch, arrlenu(cpu.events) - done);
            gf_profiler_feed(profiler, cpu.events + done, batch);
        }
        check_figures(&cpu, gf_profiler_figures(profiler));
        gf_profiler_free(profiler);
        arrfree(cpu.events);
    }
    gf_symbols_free(symbols);
}

UNIT(programs_that_return_by_an_instruction) {
    check_style(LIKE_68000);
}

UNIT(programs_that_return_by_jumps_and_call_through_veneers) {
    check_style(LIKE_ARM);
}

UNIT(programs_whose_callees_pop_their_arguments) {
    check_style(LIKE_Z80);
}

/* As from a crashed game: nothing need make sense, but every cycle is still counted once. */
UNIT(senseless_events_lose_no_cycle) {
    GfSymbols *symbols = program_symbols();
    for (uint64_t round = 1; round <= 30; round++) {
        uint64_t seed = round, time = 0, counted = 0;
        uint32_t listed[] = {entry(1), entry(2)};
        GfTraceRequest request = {GF_TRACE_FLOW, listed, round % 3 == 0, listed + 1, round % 2};
        GfProfiler *profiler = gf_profiler_new(&(GfProfilerDesc){symbols, 1, FRAME_CYCLES, request,
                                                                 .wants_detail = round % 5 == 0,
                                                                 .counts_blocks = round % 3 == 0});
        for (int i = 0; i <= 20000; i++) {
            GfEvent event = {.time = time, .kind = gf_random_below(&seed, GF_EVENT_LOG)};
            if (i == 0)
                event.kind = GF_EVENT_START;
            else if (i == 20000)
                event.kind = GF_EVENT_FRAME;
            event.from =
                entry(gf_random_below(&seed, FUNCTIONS + 2)) + 8 * (uint32_t)gf_random_below(&seed, 2);
            event.to = entry(gf_random_below(&seed, FUNCTIONS + 2)) + 8 * (uint32_t)gf_random_below(&seed, 2);
            event.sp = STACK_TOP - 16 * (uint32_t)gf_random_below(&seed, round % 2 ? 4 : 400);
            event.kind = event.kind == GF_EVENT_VIDEO ? GF_EVENT_CALL : event.kind;
            if (event.kind == GF_EVENT_STALL)
                event.cycles = (uint32_t)gf_random_below(&seed, 100);
            else if (event.kind == GF_EVENT_SECTION_BEGIN)
                event.text = i % 2 ? "odd" : "even";
            gf_profiler_feed(profiler, &event, 1);
            time += i < 20000 ? (uint64_t)gf_random_below(&seed, 50) : 0;
        }
        const GfFigures *figures = gf_profiler_figures(profiler);
        for (ptrdiff_t i = 0; i < arrlen(figures->functions); i++) {
            counted += figures->functions[i].self;
            assert_true(figures->functions[i].total <= time);
            assert_true(figures->functions[i].slowest_call.cycles <= time);
        }
        assert_int_equal(counted, time);
        gf_profiler_free(profiler);
    }
    gf_symbols_free(symbols);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_that_return_by_an_instruction),
        cmocka_unit_test(programs_that_return_by_jumps_and_call_through_veneers),
        cmocka_unit_test(programs_whose_callees_pop_their_arguments),
        cmocka_unit_test(senseless_events_lose_no_cycle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
