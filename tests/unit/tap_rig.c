#include "tap_rig.h"

#include <string.h>

#include "base/hash.h"
#include "base/image.h"
#include "base/memory.h"
#include "machine/ram_layout.h"

enum { LONGEST_BOOT = 1500 };

static const Probe megadrive = {GF_ROM_DIR "/timing_md.bin",
                                GF_ROM_DIR "/watched_md.bin",
                                0,
                                {"counted_loop", "do_nothing", "timed_section", "lines_on"},
                                {"wait_by_flag", "wait_by_halt", "wait_by_register", "wait_by_calls"},
                                {128005, 152922},
                                2,
                                0};
static const Probe gba = {GF_ROM_DIR "/timing_gba.gba",
                          GF_ROM_DIR "/watched_gba.gba",
                          0,
                          {"recursion", "divide", "upload", "draw_and_flip"},
                          {"wait_by_flag", "wait_in_bios", "wait_by_vcount", "wait_by_call"},
                          {280896, 0},
                          2,
                          0x4000};
static const Probe msx = {GF_ROM_DIR "/flow_msx.rom",
                          GF_ROM_DIR "/watched_msx.rom",
                          100,
                          {"counted_loop", "recurse_four", "slow", "run_from_ram"},
                          {"wait_by_flag", "wait_by_halt", "wait_by_register", "wait_by_call"},
                          {59736, 71364},
                          0,
                          0x4000};

static const Tap taps[] = {{"gpgx", &megadrive, "GPGX_CORE", false, GF_ROM_DIR "/scroll.bin", {NULL}},
                           {"mgba", &gba, NULL, false, GF_ROM_DIR "/voxel.gba", {"mgba_skip_bios", "ON"}},
                           {"openmsx", &msx, NULL, false, NULL, {NULL}},
                           {"bluemsx", &msx, "BLUEMSX_CORE", true, NULL, {NULL}}};

const Tap *tap;
GfRegion region;
GfRom *rom;
GfSymbols *symbols;
const GfCpu *cpu;
GfEmulatorDesc opened;
GfEmulator *emulator;
GfEvent *events;
Stop *stops;
int stops_in_play;
bool has_hook_failed;

static void keep_events(void *user, const GfEvent *batch, size_t count) {
    (void)user;
    memcpy(arraddnptr(events, count), batch, count * sizeof *batch);
}

static void power_off(void) {
    if (emulator)
        emulator->ops->close(emulator);
    gf_ram_layout_free(&opened.layout);
    gf_symbols_free(symbols);
    gf_rom_free(rom);
    emulator = NULL;
    symbols = NULL;
    rom = NULL;
    arrfree(events);
    arrfree(stops);
    has_hook_failed = false;
}

int tap_tear_down(void **state) {
    (void)state;
    power_off();
    region = GF_NTSC;
    return 0;
}

uint32_t address_of(const char *symbol) {
    uint32_t address = 0;
    assert_ok(gf_symbols_resolve(symbols, symbol, &address, &last_error));
    return address;
}

int run(int frames) {
    int ran = emulator->ops->run(emulator, &(GfInput){0}, frames, true, &last_error);
    assert_ok(ran > 0 && !has_hook_failed);
    return ran;
}

void watch(const char *symbol) {
    uint32_t address = symbol ? address_of(symbol) : 0;
    assert_ok(emulator->ops->watch(emulator, &address, symbol ? 1 : 0, &last_error));
}

void trace(unsigned wants) {
    arrfree(events);
    assert_ok(emulator->ops->trace(emulator, &(GfTraceRequest){.wants = wants}, &last_error));
}

int pointer_size(void) {
    return cpu->is_banked ? 2 : 4;
}

static int shift_of_byte(int index) {
    return 8 * (cpu->big_endian ? pointer_size() - 1 - index : index);
}

void point(const char *variable, const char *routine) {
    uint8_t bytes[4];
    for (int i = 0; i < pointer_size(); i++)
        bytes[i] = (uint8_t)(address_of(routine) >> shift_of_byte(i));
    assert_ok(emulator->ops->write(emulator, address_of(variable), bytes, pointer_size(), &last_error));
}

const char *core_of_tap(void) {
    const char *core = tap->core_variable ? getenv(tap->core_variable) : NULL;
    if (tap->needs_core && !core)
        skip();
    return core;
}

void open_rom(const char *path, const char *emulator_name, GfEmulatorDesc desc) {
    static const char *const no_options[] = {NULL};
    power_off();
    assert_ok(rom = gf_rom_load(path, NULL, &last_error));
    assert_ok(symbols = gf_symbols_load(rom, NULL, &last_error));
    cpu = gf_main_cpu(rom->console);
    const GfAdapter *adapter = gf_adapter_choose(rom->console, emulator_name, desc.core, &last_error);
    assert_ok(adapter);
    desc.rom = rom;
    desc.region = region;
    desc.options = desc.options ? desc.options : no_options;
    desc.sink = keep_events;
    desc.layout = gf_ram_layout_make(symbols);
    opened = desc;
    assert_ok(emulator = adapter->open(&opened, &last_error));
}

void boot(const char *path, GfEmulatorDesc desc) {
    desc.core = core_of_tap();
    open_rom(path, tap->emulator, desc);
    if (tap->probe->firmware_frames)
        run(tap->probe->firmware_frames);
    watch("main");
    assert_in_range(run(LONGEST_BOOT), 1, LONGEST_BOOT - 1);
    watch(NULL);
}

void power_on(void) {
    boot(tap->probe->rom, (GfEmulatorDesc){0});
    run(15);
    point("work", tap->probe->works[0]);
    point("wait", tap->probe->waits[0]);
    run(3);
    arrfree(events);
}

int play(uint64_t seed, void (*before_frame)(uint64_t *seed)) {
    enum { FRAMES_EACH = 4 };
    const Probe *probe = tap->probe;
    stops_in_play = 0;
    size_t pairs = GF_COUNT(probe->works), first_wait = (size_t)gf_random_below(&seed, (int)pairs);
    for (size_t pair = 0; pair < pairs; pair++) {
        point("work", probe->works[pair]);
        point("wait", probe->waits[(first_wait + pair) % pairs]);
        for (int frame = 0; frame < FRAMES_EACH; frame++) {
            if (before_frame)
                before_frame(&seed);
            run(1);
            stops_in_play += (int)arrlen(stops);
        }
    }
    return (int)pairs * FRAMES_EACH;
}

int count_of(GfEventKind kind) {
    int count = 0;
    for (ptrdiff_t i = 0; i < arrlen(events); i++)
        count += events[i].kind == kind;
    return count;
}

uint32_t frame_cycles(void) {
    return tap->probe->frame_cycles[region];
}

static uint32_t return_address(const GfRegisters *registers) {
    int link = cpu->conventions[0].link_register;
    if (link != GF_NO_REGISTER)
        return registers->values[link] & ~1U;
    uint8_t bytes[4] = {0};
    uint32_t sp = registers->values[cpu->sp] & cpu->address_mask, address = 0;
    has_hook_failed |= !emulator->ops->read(emulator, sp, bytes, pointer_size(), &last_error);
    for (int i = 0; i < pointer_size(); i++)
        address |= (uint32_t)bytes[i] << shift_of_byte(i);
    return address;
}

/* Notes the stop, and steps on until there are as many as `*user`. */
static void on_stop(void *user, uint32_t cycle) {
    Stop stop = {.cycle = cycle};
    has_hook_failed |= !emulator->ops->registers(emulator, &stop.registers, &last_error);
    stop.return_address = return_address(&stop.registers);
    arrput(stops, stop);
    if (arrlen(stops) < *(const int *)user)
        has_hook_failed |= !emulator->ops->stop_at(emulator, cycle + 1, on_stop, user, &last_error);
}

void stop_at(uint32_t cycle, int count) {
    static int wanted;
    wanted = count;
    arrfree(stops);
    assert_ok(emulator->ops->stop_at(emulator, cycle, on_stop, &wanted, &last_error));
}

static uint64_t hash_ram(void) {
    uint64_t hash = 0;
    for (const GfMemoryArea *area = rom->console->areas; area->name; area++) {
        if (!area->is_ram)
            continue;
        GF_AUTO uint8_t *ram = gf_alloc(area->size, 1);
        assert_ok(emulator->ops->read(emulator, area->start, ram, area->size, &last_error));
        hash = gf_hash_more(hash, ram, area->size);
    }
    return hash;
}

uint64_t hash_vram(void) {
    const GfVideo *video = emulator->ops->video(emulator, &last_error);
    assert_ok(video);
    return gf_hash_more(0, video->vram, video->vram_size);
}

uint64_t hash_state(void) {
    GfRegisters registers = {0};
    assert_ok(emulator->ops->registers(emulator, &registers, &last_error));
    uint64_t hash = gf_hash_more(hash_ram() ^ hash_vram(), &registers, sizeof registers);
    const GfImage *screen = emulator->ops->screen(emulator, &last_error);
    assert_ok(screen);
    return hash ^ gf_image_hash(screen);
}

int run_on_each_tap(const struct CMUnitTest *tests, size_t count, int argc, char **argv) {
    int failures = 0;
    bool has_run = false;
    for (tap = taps; tap < taps + GF_COUNT(taps); tap++) {
        if (argc > 1 && strcmp(argv[1], tap->emulator) != 0)
            continue;
        has_run = true;
        print_message("%s:\n", tap->emulator);
        failures += _cmocka_run_group_tests(tap->emulator, tests, count, NULL, NULL);
    }
    if (!has_run)
        print_error("no emulator is called %s\n", argv[1]);
    return has_run ? failures : 1;
}
