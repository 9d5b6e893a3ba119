/* What emulator.h and trace.h promise of traces, watches and stops, on every tap. */
#include "base/hash.h"
#include "base/image.h"
#include "base/memory.h"
#include "emulator/libretro/host.h"
#include "tap_rig.h"

enum { STEPS = 60 };

UNIT(it_says_that_it_can_trace_watch_and_stop) {
    power_on();
    assert_ok(gf_emulator_can(emulator, GF_CAN_TRACE, &last_error));
    assert_ok(gf_emulator_can(emulator, GF_CAN_WATCH, &last_error));
    assert_ok(gf_emulator_can(emulator, GF_CAN_STOP, &last_error));
}

static void assert_order(int frames) {
    assert_int_equal(events[0].kind, GF_EVENT_START);
    assert_int_equal(count_of(GF_EVENT_START), 1);
    assert_int_equal(arrlast(events).kind, GF_EVENT_FRAME);
    assert_int_equal(count_of(GF_EVENT_FRAME), frames);
    uint64_t time = events[0].time, frame_start = time;
    for (const GfEvent *event = events; event <= &arrlast(events); event++) {
        assert_int_equal(event->cpu, GF_MAIN_CPU);
        if (event->kind == GF_EVENT_VIDEO)
            continue;
        assert_in_range(event->time, time, frame_start + frame_cycles() + tap->probe->frame_slack);
        time = event->time;
        if (event->kind == GF_EVENT_STALL)
            time += event->cycles;
        if (event->kind == GF_EVENT_FRAME) {
            assert_true(event->time >= frame_start + frame_cycles());
            frame_start = event->time;
        }
    }
}

UNIT(events_come_in_order_from_one_start_in_frames_of_the_consoles_length) {
    static const unsigned requests[] = {EVERYTHING, GF_TRACE_FLOW, GF_TRACE_LOAD, GF_TRACE_VIDEO};
    power_on();
    for (size_t i = 0; i < GF_COUNT(requests); i++) {
        trace(requests[i]);
        assert_order(play(i, NULL));
        assert_int_equal(count_of(GF_EVENT_CALL) > 0, (requests[i] & GF_TRACE_FLOW) != 0);
    }
    trace(0);
    play(1, NULL);
    for (ptrdiff_t i = 0; i < arrlen(events); i++)
        assert_true(gf_event_is_notice(events[i].kind));
}

UNIT(so_they_do_on_a_pal_console) {
    if (!tap->probe->frame_cycles[GF_PAL])
        skip();
    region = GF_PAL;
    power_on();
    trace(EVERYTHING);
    assert_order(play(1, NULL));
}

static void assert_balance(void) {
    struct {
        const GfEvent *interrupt;
        bool is_waiting;
    } levels[8] = {0};
    size_t depth = 0;
    bool may_have_started_in_interrupt = true;
    for (const GfEvent *event = events; event <= &arrlast(events); event++) {
        if (event->kind == GF_EVENT_WAIT || event->kind == GF_EVENT_WAKE) {
            assert_int_equal(levels[depth].is_waiting, event->kind == GF_EVENT_WAKE);
            levels[depth].is_waiting = event->kind == GF_EVENT_WAIT;
        } else if (event->kind == GF_EVENT_INTERRUPT) {
            depth++;
            assert_true(depth < GF_COUNT(levels));
            levels[depth].interrupt = event;
        } else if (event->kind == GF_EVENT_RESUME && depth == 0) {
            assert_true(may_have_started_in_interrupt);
            may_have_started_in_interrupt = false;
        } else if (event->kind == GF_EVENT_RESUME) {
            assert_false(levels[depth].is_waiting);
            assert_int_equal(event->to, levels[depth].interrupt->from);
            assert_int_equal(event->sp, levels[depth].interrupt->sp);
            depth--;
        }
    }
    assert_in_range(depth, 0, 1);
}

UNIT(each_interrupt_resumes_where_it_broke_in_and_each_wait_wakes) {
    power_on();
    for (uint64_t seed = 1; seed <= 4; seed++) {
        trace(seed % 2 ? EVERYTHING : GF_TRACE_LOAD);
        int frames = play(seed, NULL);
        assert_balance();
        assert_true(count_of(GF_EVENT_INTERRUPT) >= frames / 2);
        assert_true(count_of(GF_EVENT_WAKE) >= frames / 2);
    }
}

UNIT(a_watch_ends_the_run_with_the_frame_that_reaches_it) {
    power_on();
    const char *running = tap->probe->works[0], *unused = tap->probe->works[2];
    for (int is_traced = 0; is_traced <= 1; is_traced++) {
        trace(is_traced ? EVERYTHING : 0);
        watch(running);
        assert_int_equal(run(5), 1);
        assert_int_equal(run(5), 1);
        watch(unused);
        assert_int_equal(run(5), 5);
        assert_int_equal(count_of(GF_EVENT_ARRIVAL), 2);
        for (ptrdiff_t i = 0; i < arrlen(events); i++)
            if (events[i].kind == GF_EVENT_ARRIVAL)
                assert_int_equal(events[i].to, address_of(running));
    }
}

static void step_somewhere(uint64_t *seed) {
    stop_at((uint32_t)gf_random_below(seed, (int)frame_cycles() / 4), 5);
}

/* A stop in a halt that lasts out the frame is dropped, but each wait that polls gives its five. */
static void play_with_stops(void (*before_frame)(uint64_t *seed)) {
    int frames = play(7, before_frame);
    if (before_frame)
        assert_true(stops_in_play >= 5 * frames / 2);
}

/* The state after a seeded play, and the cycle of an instruction soon after, which would show any drift. */
static uint64_t ending(unsigned wants, void (*before_frame)(uint64_t *seed)) {
    power_on();
    trace(wants);
    play_with_stops(before_frame);
    uint64_t hash = hash_state();
    trace(0);
    point("wait", tap->probe->waits[0]);
    run(3);
    stop_at(frame_cycles() / 2, 1);
    run(1);
    assert_int_equal(arrlen(stops), 1);
    return gf_hash_more(hash, stops, sizeof *stops);
}

UNIT(neither_a_trace_nor_a_stop_changes_the_run) {
    uint64_t bare = ending(0, NULL);
    assert_int_equal(ending(EVERYTHING, NULL), bare);
    assert_int_equal(ending(0, step_somewhere), bare);
    assert_int_equal(ending(EVERYTHING, step_somewhere), bare);
}

/* Of where each pixel differs from the one before it, since a bare core's colours are not the console's. */
static uint64_t hash_of_edges(uint64_t hash) {
    const GfImage *screen = emulator->ops->screen(emulator, &last_error);
    assert_ok(screen);
    for (size_t i = 1; i < gf_image_area(screen); i++)
        if (screen->pixels[i] != screen->pixels[i - 1])
            hash = gf_hash_more(hash, &i, sizeof i);
    return hash;
}

static void ignore_sound(void *user, const int16_t *stereo, size_t frames) {
    (void)user, (void)stereo, (void)frames;
}

/* Gives a hash of the pictures, with right held. It listens, since sound that nobody hears may be skipped. */
static uint64_t play_demo(void) {
    uint64_t hash = 0;
    emulator->ops->hear(emulator, ignore_sound, NULL);
    GfInput input;
    assert_ok(gf_input_parse(rom->console, "right", &input, &last_error));
    for (int frame = 0; frame < 90; frame++) {
        assert_ok(emulator->ops->run(emulator, &input, 1, true, &last_error));
        hash = hash_of_edges(hash);
        arrfree(events);
    }
    return hash;
}

UNIT(with_every_check_on_the_state_and_pictures_are_the_bare_cores) {
    if (!tap->demo)
        skip();
    open_rom(tap->demo, tap->emulator, (GfEmulatorDesc){.core = core_of_tap()});
    const GfAdapter *adapter = gf_adapter_choose(rom->console, tap->emulator, opened.core, &last_error);
    GF_AUTO char *core = opened.core ? gf_strdup(opened.core) : adapter->find();
    trace(EVERYTHING);
    uint64_t pictures = play_demo();
    size_t size, bare_size;
    GF_AUTO uint8_t *saved = gf_retro_save_state(emulator, &size, &last_error);

    open_rom(tap->demo, "libretro", (GfEmulatorDesc){.core = core, .options = tap->bare_options});
    assert_int_equal(play_demo(), pictures);
    GF_AUTO uint8_t *bare = gf_retro_save_state(emulator, &bare_size, &last_error);
    assert_int_equal(size, bare_size);
    assert_memory_equal(saved, bare, size);
}

typedef struct {
    uint64_t ram, vram;
} Memories;

/* A firmware keeps the video chip's status in RAM, so this looks only at the middle, which no probe uses. */
static uint64_t hash_unused_ram(void) {
    const GfMemoryArea *area = rom->console->areas;
    while (!area->is_ram)
        area++;
    uint8_t bytes[256];
    assert_ok(emulator->ops->read(emulator, area->start + area->size / 2, bytes, sizeof bytes, &last_error));
    return gf_hash(bytes, sizeof bytes);
}

static Memories memories_at_start(GfRamFill ram, GfRamFill video_ram) {
    boot(tap->probe->rom, (GfEmulatorDesc){.ram = ram, .video_ram = video_ram});
    return (Memories){hash_unused_ram(), hash_vram()};
}

UNIT(ram_and_video_memory_each_power_on_by_their_own_seed) {
    GfRamFill one = {GF_RAM_RANDOM, 1}, two = {GF_RAM_RANDOM, 2};
    Memories first = memories_at_start(one, one);
    Memories other_ram = memories_at_start(two, one), other_video = memories_at_start(one, two);
    assert_true(other_ram.ram != first.ram && other_ram.vram == first.vram);
    assert_true(other_video.ram == first.ram && other_video.vram != first.vram);
}

static uint64_t hash_of_trace(void (*before_frame)(uint64_t *seed)) {
    power_on();
    trace(EVERYTHING);
    play_with_stops(before_frame);
    uint64_t hash = 0;
    for (const GfEvent *event = events; event <= &arrlast(events); event++) {
        uint64_t facts[] = {event->time - events[0].time, event->kind, event->to, event->sp};
        hash = gf_hash_more(hash, facts, sizeof facts);
    }
    return hash;
}

UNIT(a_stop_does_not_change_the_trace) {
    assert_int_equal(hash_of_trace(step_somewhere), hash_of_trace(NULL));
}

/* The flow of the frame after power_on, from the branch into its work, with times from the frame's start. */
static GfEvent *flow_from_work(void) {
    power_on();
    trace(GF_TRACE_FLOW);
    run(1);
    GfEvent *flow = NULL;
    for (ptrdiff_t i = 0; i < arrlen(events); i++) {
        GfEvent event = events[i];
        event.time -= events[0].time;
        if (gf_event_is_flow(event.kind) && (flow || event.to == address_of(tap->probe->works[0])))
            arrput(flow, event);
    }
    assert_non_null(flow);
    return flow;
}

static const Stop *stop_at_cycle(uint64_t cycle) {
    for (ptrdiff_t i = 0; i < arrlen(stops); i++)
        if (stops[i].cycle == cycle)
            return &stops[i];
    fail_msg("no instruction began at cycle %d", (int)cycle);
    return NULL;
}

static bool comes_to(const GfEvent *flow, uint32_t address) {
    for (ptrdiff_t i = 0; i < arrlen(flow); i++)
        if (flow[i].to == address)
            return true;
    return false;
}

UNIT(steps_find_the_cpu_where_and_when_the_trace_had_it) {
    GfEvent *flow = flow_from_work();
    for (int is_traced = 0; is_traced <= 1; is_traced++) {
        power_on();
        trace(is_traced ? EVERYTHING : 0);
        /* The branch into the work is still under way one cycle before it. */
        stop_at((uint32_t)flow[0].time - 1, STEPS);
        run(1);
        assert_int_equal(arrlen(stops), STEPS);
        assert_int_equal(stops[0].cycle, flow[0].time);
        assert_true(comes_to(flow, stops[0].return_address));
        for (int i = 1; i < STEPS; i++)
            assert_true(stops[i].cycle > stops[i - 1].cycle);
        for (ptrdiff_t i = 0; i < arrlen(flow) && flow[i].time <= arrlast(stops).cycle; i++) {
            const uint32_t *registers = stop_at_cycle(flow[i].time)->registers.values;
            assert_int_equal(registers[cpu->pc] & cpu->address_mask, flow[i].to);
            if (flow[i].kind != GF_EVENT_CALL)
                assert_int_equal(registers[cpu->sp] & cpu->address_mask, flow[i].sp);
        }
    }
    arrfree(flow);
}

UNIT(a_stop_is_for_the_next_frame_only_and_can_be_replaced_or_cleared) {
    power_on();
    uint32_t middle = frame_cycles() / 2;
    stop_at(1, 1);
    stop_at(middle, 1);
    run(3);
    assert_int_equal(arrlen(stops), 1);
    assert_in_range(stops[0].cycle, middle, middle + 100);

    stop_at(frame_cycles() + middle, 1);
    run(3);
    assert_int_equal(arrlen(stops), 0);

    stop_at(middle, 1);
    assert_ok(emulator->ops->stop_at(emulator, 0, NULL, NULL, &last_error));
    run(1);
    assert_int_equal(arrlen(stops), 0);
}

UNIT(between_frames_the_registers_are_those_of_a_waiting_game) {
    power_on();
    point("wait", tap->probe->waits[3]);
    run(3);
    GfRegisters registers;
    assert_ok(emulator->ops->registers(emulator, &registers, &last_error));
    const GfMemoryArea *stack = gf_area_at(rom->console, registers.values[cpu->sp] & cpu->address_mask);
    assert_true(stack && stack->is_ram);
    /* The blank's interrupt may have taken the CPU into the firmware. */
    uint32_t pc = registers.values[cpu->pc] & cpu->address_mask;
    assert_true(gf_symbols_function_at(symbols, pc) || pc < tap->probe->firmware_end);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        TAP_TEST(it_says_that_it_can_trace_watch_and_stop),
        TAP_TEST(events_come_in_order_from_one_start_in_frames_of_the_consoles_length),
        TAP_TEST(so_they_do_on_a_pal_console),
        TAP_TEST(each_interrupt_resumes_where_it_broke_in_and_each_wait_wakes),
        TAP_TEST(a_watch_ends_the_run_with_the_frame_that_reaches_it),
        TAP_TEST(neither_a_trace_nor_a_stop_changes_the_run),
        TAP_TEST(with_every_check_on_the_state_and_pictures_are_the_bare_cores),
        TAP_TEST(ram_and_video_memory_each_power_on_by_their_own_seed),
        TAP_TEST(a_stop_does_not_change_the_trace),
        TAP_TEST(steps_find_the_cpu_where_and_when_the_trace_had_it),
        TAP_TEST(a_stop_is_for_the_next_frame_only_and_can_be_replaced_or_cleared),
        TAP_TEST(between_frames_the_registers_are_those_of_a_waiting_game),
    };
    return run_on_each_tap(tests, GF_COUNT(tests), argc, argv);
}
