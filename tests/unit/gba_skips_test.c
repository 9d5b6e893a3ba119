/* What the mGBA tap skips or does in the core's place changes nothing. GOLDFRAME_CORES names a folder with
   another build. */
#include <string.h>

#include "base/hash.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/random.h"
#include "emulator/mgba/bus.h"
#include "emulator/mgba/layout.h"
#include "emulator/mgba/skip_dma.h"
#include "emulator/mgba/skip_events.h"
#include "emulator/mgba/skip_fifos.h"
#include "emulator/mgba/skip_sound.h"
#include "emulator/mgba/skip_turns.h"
#include "tap_rig.h"

enum { RUNS = 150 };

/* The parts of a saved state that only samples depend on: the tone channels, their flags, and a batch. */
static const GfRange sample_parts[] = {{0x130, 0x18C}, {0x1DC, 0x1E0}, {0x370, 0x3D0}};

typedef struct {
    uint64_t states[RUNS], pictures[RUNS], samples;
    int frames;
} Record;

static void open_restless(bool is_bare) {
    static const char *const options[] = {"mgba_skip_bios", "ON", "mgba_idle_optimization", "Don't Remove",
                                          NULL};
    GF_AUTO char *core = gf_core_find("mgba");
    open_rom(GF_ROM_DIR "/restless_gba.gba", is_bare ? "libretro" : "mgba",
             (GfEmulatorDesc){.core = core, .options = options});
}

static uint64_t hash_saved_state(bool with_samples) {
    size_t size;
    GF_AUTO uint8_t *state = gf_retro_save_state(emulator, &size, &last_error);
    assert_ok(state);
    for (size_t i = 0; !with_samples && i < GF_COUNT(sample_parts); i++)
        memset(state + sample_parts[i].start, 0, sample_parts[i].end - sample_parts[i].start);
    return gf_hash_more(0, state, size);
}

/* The bare core's colours are widened in another way, which leaves the top five bits of each level alone. */
static uint64_t hash_picture(void) {
    const GfImage *screen = emulator->ops->screen(emulator, &last_error);
    assert_ok(screen);
    uint64_t hash = 0;
    for (size_t i = 0; i < gf_image_area(screen); i++)
        hash = hash * 31 + (screen->pixels[i] & 0xF8F8F8);
    return hash;
}

static void hash_samples(void *user, const int16_t *stereo, size_t frames) {
    Record *record = user;
    record->samples = gf_hash_more(record->samples, stereo, frames * 2 * sizeof *stereo);
}

/* Runs of 1 to 4 frames, so that some are not drawn. */
static void record_play(Record *record, bool hears) {
    *record = (Record){0};
    if (hears)
        emulator->ops->hear(emulator, hash_samples, record);
    uint64_t seed = 1;
    for (int i = 0; i < RUNS; i++) {
        for (int left = 1 + gf_random_below(&seed, 4); left > 0; arrfree(events)) {
            int ran = run(left);
            left -= ran;
            record->frames += ran;
        }
        record->states[i] = hash_saved_state(hears);
        record->pictures[i] = hash_picture();
    }
}

static void assert_same_as_bare(unsigned wants, bool hears) {
    static Record bare, tapped;
    open_restless(true);
    record_play(&bare, hears);
    open_restless(false);
    trace(wants);
    record_play(&tapped, hears);
    for (int i = 0; i < RUNS; i++)
        if (tapped.states[i] != bare.states[i] || tapped.pictures[i] != bare.pictures[i])
            fail_msg("the %s differs after run %d", tapped.states[i] != bare.states[i] ? "state" : "picture",
                     i);
    assert_int_equal(tapped.samples, bare.samples);

    assert_true(gf_mgba_bus_is_direct());
    assert_true(gf_mgba_skipped_cycles() > (uint64_t)tapped.frames * GBA_FRAME_CYCLES / 8);
    assert_true(gf_mgba_skipped_dma_events() > 10000);
    assert_int_equal(gf_mgba_events_run_ahead() > 10000, !hears);
    assert_int_equal(gf_mgba_can_skip_sound(), !hears);
    assert_int_equal(gf_mgba_can_skip_fifos(), !hears);
}

UNIT(with_every_skip_on_each_state_and_picture_is_the_bare_cores) {
    assert_same_as_bare(0, false);
}

UNIT(they_stay_on_under_a_trace) {
    assert_same_as_bare(EVERYTHING | GF_TRACE_CONSOLE_LOAD | GF_TRACE_SOUND, false);
}

UNIT(a_run_that_is_heard_has_the_bare_cores_samples) {
    assert_same_as_bare(0, true);
}

static void step_on(void *user, uint32_t cycle) {
    has_hook_failed |= !emulator->ops->stop_at(emulator, cycle + 1, step_on, user, &last_error);
}

/* No turn is skipped while each instruction has a stop. */
static uint64_t hash_trace(unsigned wants, bool steps) {
    open_restless(false);
    trace(wants);
    uint64_t hash = 0;
    for (int frame = 0; frame < 60; frame++) {
        if (steps)
            step_on(NULL, UINT32_MAX);
        run(1);
        for (const GfEvent *event = events; event < events + arrlen(events); event++) {
            uint64_t parts[] = {event->time, event->kind,
                                event->from, event->to,
                                event->sp,   gf_event_has_excess(event->kind) ? event->excess : 0};
            hash = gf_hash_more(hash, parts, sizeof parts);
        }
        arrfree(events);
    }
    assert_int_equal(gf_mgba_skipped_cycles() == 0, steps);
    return hash;
}

UNIT(a_trace_is_the_same_with_no_turn_skipped) {
    const unsigned requests[] = {EVERYTHING | GF_TRACE_CONSOLE_LOAD | GF_TRACE_SOUND, GF_TRACE_LOAD,
                                 GF_TRACE_FLOW | GF_TRACE_EVERY_BRANCH};
    for (size_t i = 0; i < GF_COUNT(requests); i++)
        assert_int_equal(hash_trace(requests[i], false), hash_trace(requests[i], true));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TAP_TEST(with_every_skip_on_each_state_and_picture_is_the_bare_cores),
        TAP_TEST(they_stay_on_under_a_trace),
        TAP_TEST(a_run_that_is_heard_has_the_bare_cores_samples),
        TAP_TEST(a_trace_is_the_same_with_no_turn_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
