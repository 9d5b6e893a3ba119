/* The hook on the Z80's instructions and the skip of its waits, held against the same core with no tap, on
 * random code. */
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/random.h"
#include "emulator/gpgx/live_cpu.h"
#include "emulator/gpgx/state.h"
#include "emulator/gpgx/z80_waits.h"
#include "emulator/libretro/host.h"
#include "megadrive_rig.h"

enum { PROGRAMS = 400, FRAMES = 2, RAM_SIZE = MEGADRIVE_Z80_RAM_SIZE, Z80_FRAME = 262 * 228 };

/* Mostly what the hook has to take care over: prefixes, the trap's own opcode, jumps into an instruction, and
   stores into code. Few bytes are left that end a run in a halt or in a short loop. */
static uint16_t write_awkward_code(uint8_t *ram, uint64_t *seed) {
    static const uint8_t awkward[] = {0xDD, 0xFD, 0xED, 0xCB, 0x7E, 0x77, 0xFB, 0xFB, 0x4F, 0xB0, 0xE3, 0x34};
    enum { JP = 0xC3, JP_NZ = 0xC2, JR_C = 0x38, LD_HL = 0x21, LD_SP = 0x31, HALT = 0x76 };
    static const uint8_t with_nearby_address[] = {JP, JP_NZ, LD_HL, LD_SP};
    for (uint32_t at = 0; at < RAM_SIZE;) {
        uint32_t choice = gf_random_below(seed, 32);
        if (choice < 3 && at + 3 <= RAM_SIZE) {
            uint32_t address = at + 1 + gf_random_below(seed, 5) + RAM_SIZE * gf_random_below(seed, 2);
            ram[at++] = with_nearby_address[gf_random_below(seed, sizeof with_nearby_address)];
            ram[at++] = (uint8_t)address;
            ram[at++] = (uint8_t)(address >> 8);
        } else if (choice == 3 && at + 2 <= RAM_SIZE) {
            ram[at++] = JR_C;
            ram[at++] = UINT8_MAX;
        } else {
            uint8_t byte =
                choice < 12 ? awkward[gf_random_below(seed, sizeof awkward)] : (uint8_t)gf_random(seed);
            ram[at++] = byte == HALT && choice % 4 ? 0 : byte;
        }
    }
    return (uint16_t)gf_random_below(seed, RAM_SIZE);
}

/* A short loop that may only wait, or may count, store, read a device or R, or let interrupts in. */
static uint16_t write_loop(uint8_t *ram, uint64_t *seed) {
    enum { START = 0x100, JR = 0x18, MOST_PARTS = 5 };
    static const char *const parts[] = {
        "\x7F",                         /* ld a,a */
        "\xAF",                         /* xor a */
        "\x3A\x01\x10",                 /* ld a,(0x1001) */
        "\x32\x01\x10",                 /* ld (0x1001),a */
        "\x3A\x01\x40",                 /* ld a,(0x4001): the FM chip's status */
        "\x3A\x08\x7F\xE6\x80",         /* ld a,(0x7F08); and 0x80: the beam's half of the screen */
        "\xED\x5F\xE6\x40\x28\x01\x0C", /* ld a,r; and 0x40; jr z,$+3; inc c */
        "\x28\x01\x0C",                 /* jr z,$+3; inc c */
        "\x3C",                         /* inc a */
        "\x2F",                         /* cpl */
        "\x06\x03\x10\xFE",             /* ld b,3; djnz $ */
        "\xDD\x7F",                     /* ld a,a with a prefix */
        "\x20\xFE",                     /* jr nz,$ */
        "\xDD\x18\xFD",                 /* jr $ with a prefix */
        "\x21\x01\x11\x36\xE9\xE9",     /* ld hl,0x1101; ld (hl),0xE9; jp (hl) */
        "\x76",                         /* halt */
        "\xFB",                         /* ei */
        "\xF3",                         /* di */
    };
    memset(ram, 0, RAM_SIZE);
    size_t end = START;
    for (uint32_t left = gf_random_below(seed, MOST_PARTS + 1); left > 0; left--) {
        const char *part = parts[gf_random_below(seed, GF_COUNT(parts))];
        end += g_strlcpy((char *)ram + end, part, RAM_SIZE - end);
    }
    ram[end] = JR;
    ram[end + 1] = (uint8_t)(START - end - 2);
    return START;
}

/* Gives where the program starts. */
static uint16_t (*write_program)(uint8_t *ram, uint64_t *seed);
static size_t z80_in_state;

static void load_program(GfEmulator *emulator, uint8_t *state, size_t size, uint64_t *seed) {
    GpgxZ80Registers registers;
    memcpy(&registers, state + z80_in_state, sizeof registers);
    registers.pc = write_program(state + GPGX_STATE_Z80_RAM, seed);
    registers.sp = gf_random_below(seed, RAM_SIZE);
    registers.interrupt_mode = gf_random_below(seed, 3);
    memcpy(state + z80_in_state, &registers, sizeof registers);
    assert_ok(emulator->ops->load_state(emulator, state, size, &last_error));
}

static void run_programs(uint64_t hashes[PROGRAMS]) {
    GfEmulator *emulator = gf_machine_emulator(md);
    size_t size;
    GF_AUTO uint8_t *start = gf_retro_save_state(emulator, &size, &last_error);
    uint64_t seed = 1;
    for (int program = 0; program < PROGRAMS; program++) {
        load_program(emulator, start, size, &seed);
        for (int frame = 0; frame < FRAMES; frame++) {
            /* The 68000 leaves a byte for the Z80 and keeps its bus into the next frame, or resets it. */
            md_write("keeps_bus", 2, frame == 0 && program % 4 == 1);
            md_write("restarts_z80", 2, frame == 0 && program % 4 == 2);
            assert_int_equal(emulator->ops->run(emulator, &(GfInput){0}, 1, false, &last_error), 1);
        }
        GF_AUTO uint8_t *end = gf_retro_save_state(emulator, &size, &last_error);
        hashes[program] =
            gf_hash_more(gf_hash(end, GPGX_STATE_VIDEO_END), end + z80_in_state, sizeof(GpgxZ80Registers));
    }
}

static struct {
    uint64_t time, frame_start;
    int counts[GF_EVENT_SOUND_STATE], faults;
} seen;

static void check_events(void *user, const GfEvent *events, size_t count) {
    (void)user;
    for (const GfEvent *event = events; event < events + count; event++) {
        seen.faults +=
            event->cpu != MEGADRIVE_Z80 || (event->kind != GF_EVENT_START && event->time < seen.time);
        seen.faults += event->kind == GF_EVENT_FRAME && event->time != seen.frame_start + Z80_FRAME;
        if (event->kind == GF_EVENT_FRAME || event->kind == GF_EVENT_START)
            seen.frame_start = event->time;
        seen.time = event->time;
        seen.counts[event->kind]++;
    }
}

static void assert_as_on_bare_core(const uint64_t tapped[PROGRAMS]) {
    static uint64_t bare[PROGRAMS];
    md_open((GfMachineDesc){.rom = "bus_md.bin", .emulator = "libretro"});
    run_programs(bare);
    for (int program = 0; program < PROGRAMS; program++)
        if (tapped[program] != bare[program])
            fail_msg("program %d does not end as on the bare core", program);
}

UNIT(random_code_runs_as_on_the_bare_core_and_its_events_are_in_order) {
    static uint64_t hooked[PROGRAMS];
    write_program = write_awkward_code;
    md_open((GfMachineDesc){.rom = "bus_md.bin", .allow_hazard = "all"});
    z80_in_state = gf_gpgx_cpu.z80_in_state;
    assert_ok(
        gf_machine_listen(md, &(GfTraceRequest){.wants = GF_TRACE_Z80}, check_events, NULL, &last_error));
    run_programs(hooked);
    assert_int_equal(seen.faults, 0);
    assert_int_equal(seen.counts[GF_EVENT_FRAME], PROGRAMS * FRAMES);
    assert_true(seen.counts[GF_EVENT_CALL] > 10 * PROGRAMS && seen.counts[GF_EVENT_INTERRUPT] > PROGRAMS / 2);
    assert_as_on_bare_core(hooked);
}

UNIT(random_loops_end_as_on_the_bare_core_though_their_waits_are_skipped) {
    static uint64_t skipping[PROGRAMS];
    write_program = write_loop;
    md_open((GfMachineDesc){.rom = "bus_md.bin", .allow_hazard = "all"});
    z80_in_state = gf_gpgx_cpu.z80_in_state;
    run_programs(skipping);
    assert_true(gf_gpgx_z80_skips() > PROGRAMS / 2);
    assert_as_on_bare_core(skipping);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(random_code_runs_as_on_the_bare_core_and_its_events_are_in_order, md_close),
        cmocka_unit_test_teardown(random_loops_end_as_on_the_bare_core_though_their_waits_are_skipped,
                                  md_close),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
