/* What debuggers, coverage and sound checks need of the MSX's emulators. */
#include "base/hash.h"
#include "base/memory.h"
#include "cpu/z80/access.h"
#include "cpu/z80/registers.h"
#include "cpu/z80/z80.h"
#include "machine/breakpoints.h"
#include "machine/state.h"
#include "msx_rig.h"

static const char *const waits[] = {"wait_by_halt", "wait_by_jiffy", "wait_by_call", "count_until_flag"};

static void boot(const char *work, const char *wait) {
    msx_boot("flow_msx.rom", (GfMachineDesc){0}, "ticks");
    msx_write("work", 2, msx_address(work));
    msx_write("wait", 2, msx_address(wait));
    msx_run(3);
}

static GfRegisters registers_now(void) {
    GfRegisters registers;
    assert_ok(msx->emulator->ops->registers(msx->emulator, &registers, &last_error));
    return registers;
}

static uint8_t peek(void *user, uint16_t address) {
    (void)user;
    uint8_t byte = 0;
    msx->emulator->ops->read(msx->emulator, address, &byte, 1, &last_error);
    return byte;
}

static const GfZ80Memory memory = {peek, NULL};

static void note_step(void *was_run, uint32_t cycle) {
    GfRegisters registers;
    msx->emulator->ops->registers(msx->emulator, &registers, &last_error);
    ((bool *)was_run)[registers.values[GF_Z80_PC]] = true;
    msx->emulator->ops->stop_at(msx->emulator, cycle + 1, note_step, was_run, &last_error);
}

static void mark_straight_run(bool *was_run, uint32_t start, uint32_t end) {
    assert_true(start <= end && end - start < 256);
    for (uint32_t at = start; at < end; at = gf_z80_fetch(&memory, (uint16_t)at).next)
        was_run[at] = true;
}

static void mark_traced_code(bool *was_run) {
    uint32_t start = 0;
    for (const GfEvent *event = msx_events; event < msx_events + arrlen(msx_events); event++) {
        if (event->kind == GF_EVENT_CALL || event->kind == GF_EVENT_INTERRUPT)
            mark_straight_run(was_run, start, event->from);
        else if (gf_event_is_flow(event->kind))
            mark_straight_run(was_run, start, event->from + 1);
        if (gf_event_is_flow(event->kind) || event->kind == GF_EVENT_START)
            start = event->to;
    }
}

UNIT(every_branch_gives_the_instructions_that_steps_find) {
    for (size_t i = 0; i < GF_COUNT(waits); i++) {
        boot("counted_loop", waits[i]);
        GF_AUTO bool *stepped = gf_alloc(GF_Z80_ADDRESSES, 1), *traced = gf_alloc(GF_Z80_ADDRESSES, 1);
        msx_listen((GfTraceRequest){.wants = GF_TRACE_FLOW | GF_TRACE_LOAD | GF_TRACE_EVERY_BRANCH});
        assert_ok(msx->emulator->ops->stop_at(msx->emulator, 0, note_step, stepped, &last_error));
        msx_run(3);
        mark_traced_code(traced);
        for (int address = 0; address < GF_Z80_ADDRESSES; address++)
            if (stepped[address] && !traced[address])
                fail_msg("%s: the trace lacks 0x%X", waits[i], address);
        assert_false(traced[msx_address("leaf")]);
        assert_true(msx_count(GF_EVENT_WAIT, 0) >= 2 || i == GF_COUNT(waits) - 1);
    }
}

static bool ignore_hit(GfMachine *machine, const GfHit *hit, void *user, GfError *error) {
    (void)machine, (void)hit, (void)user, (void)error;
    return true;
}

static bool note_cycle(GfMachine *machine, uint32_t cycle, void *noted) {
    (void)machine;
    *(uint32_t *)noted = cycle;
    return false;
}

/* The cycle of the first instruction of each frame, some time after a reset. */
static void note_frame_starts(uint32_t *cycles, int count, bool looks) {
    boot("counted_loop", "wait_by_call");
    assert_ok(gf_reset(msx, &last_error));
    msx_run(gf_frame(msx));
    GfRange ram = {0xC000, 0x10000};
    GfBreakpoints request = {.stores = &ram, .store_count = 1};
    assert_ok(gf_machine_set_breakpoints(msx, &request, ignore_hit, NULL, &last_error));
    for (int i = 0; i < count; i++) {
        if (looks)
            msx_state_hash();
        GfMoment start = {.frame = gf_frame(msx) + 1};
        assert_ok(gf_machine_stop_at(msx, start, note_cycle, &cycles[i], &last_error));
    }
}

UNIT(a_look_at_the_machine_does_not_move_the_start_of_a_frame) {
    enum { FRAMES = 8, LONGEST_INSTRUCTION_AND_INTERRUPT = 25 + 14 };
    uint32_t plain[FRAMES], looked_at[FRAMES];
    note_frame_starts(plain, FRAMES, false);
    note_frame_starts(looked_at, FRAMES, true);
    assert_memory_equal(plain, looked_at, sizeof plain);
    for (int i = 0; i < FRAMES; i++)
        assert_in_range(plain[i], 1, LONGEST_INSTRUCTION_AND_INTERRUPT);
}

static GfCallResult call(const char *function, uint32_t most_cycles) {
    GfEmulator *emulator = msx->emulator;
    GfCall request = {.most_cycles = most_cycles};
    assert_ok(emulator->ops->prepare_call(emulator, &request, &last_error));
    request.registers.values[GF_Z80_PC] = msx_address(function);
    request.registers.values[GF_Z80_SP] = 0xE000;
    uint8_t return_address[] = {request.return_address & 0xFF, request.return_address >> 8};
    assert_ok(emulator->ops->write(emulator, 0xE000, return_address, 2, &last_error));
    GfCallResult result;
    assert_ok(emulator->ops->call(emulator, &request, &result, &last_error));
    return result;
}

static void make_calls(void) {
    enum { COUNTED_LOOP = 8 + 100 * 5 + 99 * 14 + 9 + 11, LEAF_WITH_INTERRUPTS = 5 + 5 + 5 + 11 };
    GfCallResult result = call("counted_loop", 100000);
    assert_int_equal(result.end, GF_CALL_RETURNED);
    assert_int_equal(result.cycles, COUNTED_LOOP);
    assert_int_equal(result.registers.values[GF_Z80_BC] >> 8, 0);
    assert_int_equal(call("leaf_with_interrupts", 100000).cycles, LEAF_WITH_INTERRUPTS);
    assert_int_equal(call("slow", 100000).end, GF_CALL_RETURNED);
    assert_int_equal(call("slow", 1000).end, GF_CALL_ENDLESS);
    assert_int_equal(call("wait_by_halt", 100000).end, GF_CALL_ENDLESS);
    assert_int_equal(call("halt_with_interrupts", 100000).end, GF_CALL_ENDLESS);
}

/* Of the registers, the variables and the trace. */
static uint64_t hash_of_play(const char *wait, bool makes_calls) {
    boot("counted_loop", wait);
    msx_listen((GfTraceRequest){.wants = GF_TRACE_FLOW | GF_TRACE_LOAD});
    uint64_t hash = 0, origin = 0;
    for (int frame = 0; frame < 4; frame++) {
        arrfree(msx_events);
        msx_run(1);
        origin = frame ? origin : msx_events[0].time;
        for (ptrdiff_t i = 0; i < arrlen(msx_events) && frame; i++) {
            uint64_t facts[] = {msx_events[i].time - origin, msx_events[i].kind, msx_events[i].to};
            hash = gf_hash_more(hash, facts, sizeof facts);
        }
        if (makes_calls)
            make_calls();
        GfRegisters registers = registers_now();
        hash = gf_hash_more(hash, &registers, sizeof registers) + msx_read("ticks", 2);
    }
    return hash;
}

UNIT(calls_take_none_of_the_consoles_time) {
    for (size_t i = 0; i < GF_COUNT(waits); i++)
        if (hash_of_play(waits[i], true) != hash_of_play(waits[i], false))
            fail_msg("calls change a game that waits in %s", waits[i]);
}

static void boot_chips(void) {
    const char *options[] = {"mapper", "KonamiSCC", "extension", "msx-music", NULL};
    msx_boot("chips_msx.rom", (GfMachineDesc){.options = options}, "ticks");
}

static void assert_written(const GfEvent *event, GfSoundChip chip, int reg, uint32_t value) {
    assert_int_equal(event->kind, GF_EVENT_SOUND);
    assert_int_equal(event->sound.chip, chip);
    assert_int_equal(event->sound.reg, reg);
    assert_int_equal(event->sound.value, value);
}

static uint32_t state_of(GfSoundChip chip, int reg) {
    for (const GfEvent *event = NULL; (event = msx_find(event, GF_EVENT_SOUND_STATE, 0));)
        if (event->sound.size && event->sound.chip == chip && event->sound.reg == reg)
            return event->sound.value;
    return 0;
}

UNIT(each_chip_gives_its_state_and_then_its_writes_in_their_frames) {
    enum { FRAMES = 5, FRAME_CYCLES = 59736 };
    boot_chips();
    for (unsigned others = 0; others <= GF_TRACE_LOAD; others += GF_TRACE_LOAD) {
        uint32_t ticks = msx_read("ticks", 1);
        msx_listen((GfTraceRequest){.wants = GF_TRACE_SOUND | others});
        msx_run(2);
        /* openMSX runs on into the next frame for a picture, and rewinds. */
        assert_non_null(gf_machine_screen(msx, &last_error));
        msx_run(FRAMES - 2);
        assert_int_equal(state_of(GF_CHIP_AY8910, 8), 15);
        assert_int_equal(state_of(GF_CHIP_YM2413, 0x10), ticks);
        assert_int_equal(state_of(GF_CHIP_SCC, 0x82), ticks);
        assert_int_equal(msx_count(GF_EVENT_SOUND, 0), 4 * FRAMES);
        assert_int_equal(msx_count(GF_EVENT_FRAME, 0), FRAMES);
        for (const GfEvent *start = msx_events, *end; (end = msx_find(start, GF_EVENT_FRAME, 0));
             start = end) {
            assert_int_equal(end->time - start->time, FRAME_CYCLES);
            const GfEvent *first = msx_find(start, GF_EVENT_SOUND, 0);
            assert_true(first < end);
            assert_in_range(first->time, start->time, end->time);
            assert_written(first, GF_CHIP_AY8910, 2, ++ticks);
            assert_written(first + 1, GF_CHIP_AY8910, 13, 0);
            assert_written(first + 2, GF_CHIP_YM2413, 0x10, ticks);
            assert_written(first + 3, GF_CHIP_SCC, 0x82, ticks);
        }
    }
}

static void keep_samples(void *kept, const int16_t *stereo, size_t frames) {
    for (size_t i = 0; i < frames; i++)
        arrput(*(int16_t **)kept, stereo[2 * i]);
}

static int count_rises(const int16_t *samples, size_t count) {
    enum { CLEAR_LEVEL = 300 };
    int rises = 0;
    bool is_high = true;
    for (size_t i = 0; i < count; i++) {
        rises += !is_high && samples[i] > CLEAR_LEVEL;
        is_high = abs(samples[i]) > CLEAR_LEVEL ? samples[i] > 0 : is_high;
    }
    return rises;
}

UNIT(samples_have_the_pitch_and_length_of_the_sound_and_change_nothing) {
    boot_chips();
    msx_run(60);
    uint64_t unheard = msx_state_hash();
    boot_chips();
    int16_t *samples = NULL;
    double rate = gf_machine_hear(msx, keep_samples, &samples);
    for (int part = 0; part < 6; part++) {
        msx_run(10);
        assert_non_null(gf_machine_screen(msx, &last_error));
    }
    gf_machine_hear(msx, NULL, NULL);
    assert_int_equal(msx_state_hash(), unheard);
    assert_in_range(arrlen(samples), rate * 0.99, rate * 1.02);
    assert_in_range(count_rises(samples, arrlenu(samples)), 434, 448);
    arrfree(samples);
}

UNIT(an_unknown_extension_is_refused_by_name) {
    const char *options[] = {"extension", "theremin", NULL};
    assert_refused(msx_try_open("flow_msx.rom", (GfMachineDesc){.options = options}), "\"theremin\"");
}

static uint8_t peek_code(void *code, uint16_t address) {
    return address < 24 ? ((const uint8_t *)code)[address] : 0;
}

static void an_operand_is_not_taken_for_a_prefix(void **state) {
    (void)state;
    /* ld hl, 0xFD9F; push hl; push iy; ld (ix+1), a */
    uint8_t code[24] = {[14] = 0x21, 0x9F, 0xFD, 0xE5, 0xFD, 0xE5, 0xDD, 0x77, 0x01};
    GfZ80Memory bytes = {peek_code, code};
    assert_int_equal(gf_z80_instruction_start(&bytes, 17, 18), 17);
    assert_int_equal(gf_z80_instruction_start(&bytes, 19, 20), 18);
    assert_int_equal(gf_z80_instruction_start(&bytes, 21, 23), 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MSX_TEST(every_branch_gives_the_instructions_that_steps_find),
        MSX_TEST(a_look_at_the_machine_does_not_move_the_start_of_a_frame),
        MSX_TEST(calls_take_none_of_the_consoles_time),
        MSX_TEST(each_chip_gives_its_state_and_then_its_writes_in_their_frames),
        MSX_TEST(samples_have_the_pitch_and_length_of_the_sound_and_change_nothing),
        MSX_TEST(an_unknown_extension_is_refused_by_name),
        MSX_TEST(an_operand_is_not_taken_for_a_prefix),
    };
    return MSX_RUN_TESTS(tests);
}
