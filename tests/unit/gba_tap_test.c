/* mGBA's tap: that it changes nothing, and its events. GOLDFRAME_CORES names a folder with another build. */
#include <string.h>

#include "base/image.h"
#include "base/memory.h"
#include "base/random.h"
#include "console/gba/gba.h"
#include "cpu/arm/arm.h"
#include "machine/machine.h"
#include "support.h"

enum { ALL_EVENTS = GF_TRACE_FLOW | GF_TRACE_LOAD | GF_TRACE_VIDEO, BLANK_CYCLES = 68 * GBA_LINE_CYCLES };

static const char *const works[] = {"spinner", "recursion",    "long_jumper", "divide",
                                    "upload",  "manual_loops", "hasty_dma",   "draw_and_flip"};
static const char *const waits[] = {"wait_in_bios", "wait_by_halts", "wait_by_vcount", "wait_by_if",
                                    "wait_by_flag", "wait_by_call",  "poll_timer"};

typedef struct {
    uint64_t start; /* from the start of its frame */
    GfVideoEvent event;
} Timed;

static GfMachine *machine;
static struct {
    uint64_t time, frame_start;
    int counts[GF_EVENT_FAULT + 1], out_of_order, odd_frames;
    Timed *video;
    int stops;
    uint32_t last_stop, longest_step;
} seen;

static void take_events(void *user, const GfEvent *events, size_t count) {
    (void)user;
    for (const GfEvent *event = events; event < events + count; event++) {
        seen.counts[event->kind]++;
        if (event->kind == GF_EVENT_VIDEO) {
            Timed timed = {event->time - seen.frame_start, *event->video};
            timed.event.end -= seen.frame_start;
            arrput(seen.video, timed);
            continue;
        }
        seen.out_of_order += event->time < seen.time;
        seen.time = event->time + (event->kind == GF_EVENT_STALL ? event->cycles : 0);
        seen.odd_frames +=
            event->kind == GF_EVENT_FRAME && event->time - seen.frame_start != GBA_FRAME_CYCLES;
        if (event->kind == GF_EVENT_FRAME || event->kind == GF_EVENT_START)
            seen.frame_start = event->time;
    }
}

static int power_off(void **state) {
    (void)state;
    if (machine)
        gf_close(machine);
    machine = NULL;
    arrfree(seen.video);
    memset(&seen, 0, sizeof seen);
    return 0;
}

static void run(int frames) {
    assert_ok(gf_run(machine, frames, &last_error));
}

static void power_on(void) {
    power_off(NULL);
    assert_ok(machine = gf_open(&(GfMachineDesc){.rom = GF_ROM_DIR "/timing_gba.gba"}, &last_error));
    run(2);
}

static void listen_to(unsigned wants) {
    assert_ok(gf_machine_listen(machine, &(GfTraceRequest){.wants = wants}, take_events, NULL, &last_error));
}

static uint32_t address_of(const char *symbol) {
    uint32_t address = 0;
    assert_ok(gf_address(machine, symbol, &address, &last_error));
    return address;
}

static void point(const char *variable, const char *routine) {
    assert_ok(gf_write(machine, address_of(variable), 4, address_of(routine), &last_error));
}

/* With a seed for `user` it stops again a few instructions on, and without one at the very next. */
static void on_stop(void *user, uint32_t cycle) {
    if (cycle > seen.last_stop)
        seen.longest_step = GF_MAX(seen.longest_step, cycle - seen.last_stop);
    seen.last_stop = cycle;
    seen.stops++;
    uint32_t stride = user ? 1 + (uint32_t)gf_random_below(user, 200) : 1;
    GfEmulator *emulator = gf_machine_emulator(machine);
    emulator->ops->stop_at(emulator, cycle + stride, on_stop, user, &last_error);
}

static void stop_from(uint32_t cycle, uint64_t *seed) {
    GfEmulator *emulator = gf_machine_emulator(machine);
    assert_ok(emulator->ops->stop_at(emulator, cycle, on_stop, seed, &last_error));
}

typedef struct {
    uint8_t *state;
    size_t size;
    GfImage *screen;
} Ending;

/* Plays seeded pairs of work and wait, `batch` frames at a time. With a seed, each batch's first frame is
   full of stops. */
static Ending play_with_stops(unsigned wants, int batch, uint64_t *stop_seed) {
    enum { PAIRS = 40, FRAMES_EACH = 6 };
    power_on();
    if (wants)
        listen_to(wants);
    uint64_t seed = 1;
    uint32_t interrupts = address_of("interrupts");
    assert_ok(gf_write(machine, GBA_PALETTE + 2 * 241, 2, 0x7FFF, &last_error));
    for (int pair = 0; pair <= PAIRS; pair++) {
        point("work", pair == PAIRS ? "draw_and_flip" : works[gf_random_below(&seed, GF_COUNT(works))]);
        point("wait", waits[gf_random_below(&seed, GF_COUNT(waits))]);
        assert_ok(gf_write(machine, interrupts, 2, 1 + 2 * gf_random_below(&seed, 2), &last_error));
        for (int frame = 0; frame < FRAMES_EACH; frame += batch) {
            if (stop_seed)
                stop_from(0, stop_seed);
            run(batch);
        }
    }
    Ending ending;
    GfEmulator *emulator = gf_machine_emulator(machine);
    assert_ok(ending.state = emulator->ops->save_state(emulator, &ending.size, &last_error));
    assert_ok(ending.screen = gf_view(machine, "screen", &last_error));
    return ending;
}

static Ending play(unsigned wants, int batch) {
    return play_with_stops(wants, batch, NULL);
}

static void assert_same_ending(Ending one, Ending other) {
    assert_int_equal(one.size, other.size);
    assert_memory_equal(one.state, other.state, one.size);
    assert_true(gf_image_equal(one.screen, other.screen));
    free(one.state);
    free(other.state);
    gf_image_free(one.screen);
    gf_image_free(other.screen);
}

UNIT(a_tapped_run_ends_in_the_same_state_and_picture) {
    Ending plain = play(0, 1);
    assert_same_ending(plain, play(ALL_EVENTS, 1));
    assert_int_equal(seen.out_of_order, 0);
    assert_in_range(seen.counts[GF_EVENT_WAIT] - seen.counts[GF_EVENT_WAKE], 0, 1);
    assert_in_range(seen.counts[GF_EVENT_INTERRUPT] - seen.counts[GF_EVENT_RESUME], 0, 1);
    assert_true(seen.counts[GF_EVENT_STALL] > 0);
}

UNIT(a_run_full_of_stops_ends_in_the_same_state_and_picture) {
    uint64_t seed = 1;
    Ending plain = play(0, 1);
    assert_same_ending(plain, play_with_stops(0, 1, &seed));
    assert_true(seen.stops > 100000);
}

UNIT(undrawn_frames_leave_the_same_state_and_picture) {
    Ending drawn = play(0, 1);
    assert_same_ending(drawn, play(0, 6));
}

UNIT(load_alone_brings_the_same_waits_and_no_branch) {
    Ending traced = play(ALL_EVENTS, 6);
    int wait_count = seen.counts[GF_EVENT_WAIT];
    assert_same_ending(traced, play(GF_TRACE_LOAD, 6));
    assert_int_equal(seen.counts[GF_EVENT_WAIT], wait_count);
    assert_int_equal(seen.counts[GF_EVENT_JUMP] + seen.counts[GF_EVENT_CALL] + seen.counts[GF_EVENT_VIDEO],
                     0);
}

static void trace_work(const char *work, int frames) {
    power_on();
    point("work", work);
    point("wait", "wait_by_vcount");
    run(2);
    listen_to(ALL_EVENTS);
    run(frames);
}

UNIT(loops_come_as_a_few_jumps_in_frames_of_exact_length) {
    trace_work("spinner", 10);
    assert_int_equal(seen.counts[GF_EVENT_FRAME], 10);
    assert_int_equal(seen.odd_frames, 0);
    assert_in_range(seen.counts[GF_EVENT_JUMP], 10, 10 * 100);
}

UNIT(dma_into_vram_is_a_transfer) {
    trace_work("upload", 3);
    assert_int_equal(arrlen(seen.video), 3);
    const Timed *transfer = &seen.video[2];
    assert_int_equal(transfer->event.kind, GF_VIDEO_TRANSFER);
    assert_string_equal(transfer->event.name, "DMA to VRAM");
    assert_int_equal(transfer->event.bytes, 1024);
    assert_in_range(transfer->event.end - transfer->start, 255 * 8, 256 * 8);
}

UNIT(no_instruction_begins_during_dma_or_a_halt) {
    power_on();
    point("work", "upload");
    run(2);
    stop_from(0, NULL);
    run(1);
    assert_in_range(seen.longest_step, 256 * 8, 256 * 8 + 20);
    /* The probe halts for the rest of the frame. */
    assert_in_range(seen.last_stop, seen.longest_step, GBA_FRAME_CYCLES / 10);

    /* With no interrupt to wait for, the core comes out of its scheduler after each event, still halted. */
    assert_ok(gf_write(machine, GBA_IO + GBA_IE, 2, 0, &last_error));
    assert_ok(gf_write(machine, address_of("interrupts"), 2, 0, &last_error));
    run(2);
    seen.stops = 0;
    stop_from(0, NULL);
    run(1);
    assert_int_equal(seen.stops, 0);
}

static struct {
    uint32_t entry;
    GfRegisters registers;
} call;

static void step_to_call(void *user, uint32_t cycle) {
    GfEmulator *emulator = gf_machine_emulator(machine);
    assert_ok(emulator->ops->registers(emulator, &call.registers, &last_error));
    if (call.registers.values[gf_cpu_arm.pc] != call.entry)
        emulator->ops->stop_at(emulator, cycle + 1, step_to_call, user, &last_error);
}

UNIT(arguments_lie_where_the_calling_convention_says) {
    power_on();
    point("work", "upload");
    run(2);
    call.entry = address_of("dma_copy");
    GfEmulator *emulator = gf_machine_emulator(machine);
    assert_ok(emulator->ops->stop_at(emulator, 0, step_to_call, NULL, &last_error));
    run(1);
    const GfCallingConvention *convention = gf_cpu_arm.conventions;
    const uint32_t arguments[] = {GBA_VRAM, address_of("buffer"), 256};
    for (size_t i = 0; i < GF_COUNT(arguments); i++)
        assert_int_equal(call.registers.values[i], arguments[i]);
    assert_in_range(call.registers.values[convention->link_register], GBA_ROM, GBA_ROM + 0x1000);
}

UNIT(drawing_and_flips_name_their_pages) {
    trace_work("draw_and_flip", 4);
    assert_int_equal(arrlen(seen.video), 8);
    for (int i = 0; i < 8; i += 2) {
        const Timed *draw = &seen.video[i], *flip = draw + 1;
        assert_true(draw->event.kind == GF_VIDEO_DRAW && flip->event.kind == GF_VIDEO_FLIP);
        assert_int_equal(draw->event.page, flip->event.page);
        assert_int_equal(flip->event.page, seen.video[1].event.page ^ (i / 2 & 1));
        assert_true(draw->start < draw->event.end && draw->event.end < flip->start &&
                    flip->start < BLANK_CYCLES);
    }
}

UNIT(a_trace_starts_anew_after_a_state_is_loaded) {
    trace_work("spinner", 1);
    GfSnapshot *snapshot = gf_snapshot_take(machine, &last_error);
    run(3);
    assert_ok(snapshot && gf_snapshot_load(machine, snapshot, &last_error));
    gf_snapshot_free(snapshot);
    run(2);
    assert_true(seen.counts[GF_EVENT_START] > 1);
    assert_int_equal(seen.counts[GF_EVENT_FAULT] + seen.out_of_order + seen.odd_frames, 0);
}

UNIT(a_header_is_known_before_and_after_gbafix) {
    uint8_t header[0xC0] = {0x2E, 0, 0, 0xEA};
    assert_true(gf_console_gba.recognise(header, sizeof header));
    assert_false(gf_console_gba.recognise(header, sizeof header - 1));
    header[0xA0] = 'T';
    assert_false(gf_console_gba.recognise(header, sizeof header));
    header[0xB2] = 0x96;
    assert_true(gf_console_gba.recognise(header, sizeof header));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tapped_run_ends_in_the_same_state_and_picture),
        cmocka_unit_test(a_run_full_of_stops_ends_in_the_same_state_and_picture),
        cmocka_unit_test(undrawn_frames_leave_the_same_state_and_picture),
        cmocka_unit_test(load_alone_brings_the_same_waits_and_no_branch),
        cmocka_unit_test(loops_come_as_a_few_jumps_in_frames_of_exact_length),
        cmocka_unit_test(dma_into_vram_is_a_transfer),
        cmocka_unit_test(no_instruction_begins_during_dma_or_a_halt),
        cmocka_unit_test(arguments_lie_where_the_calling_convention_says),
        cmocka_unit_test(drawing_and_flips_name_their_pages),
        cmocka_unit_test(a_trace_starts_anew_after_a_state_is_loaded),
        cmocka_unit_test(a_header_is_known_before_and_after_gbafix),
    };
    return cmocka_run_group_tests(tests, NULL, power_off);
}
