#include "megadrive_rig.h"

#include <stdio.h>

#include "base/file.h"
#include "base/memory.h"
#include "emulator/libretro/core.h"

enum { START_UP_FRAMES = 15, LONGEST_SCRIPT_FRAMES = 20 };

GfMachine *md;
static MdEvent *events;

int md_close(void **state) {
    (void)state;
    if (md)
        gf_close(md);
    md = NULL;
    arrfree(events);
    return 0;
}

void md_power_on(GfMachineDesc desc) {
    md_close(NULL);
    GF_AUTO char *path = gf_path_join(GF_ROM_DIR, desc.rom);
    desc.rom = path;
    GF_AUTO char *installed = gf_core_find("genesis_plus_gx");
    desc.core = getenv("GPGX_CORE") ? getenv("GPGX_CORE") : installed;
    assert_ok(md = gf_open(&desc, &last_error));
}

void md_open(GfMachineDesc desc) {
    md_power_on(desc);
    md_run(START_UP_FRAMES);
}

void md_run(int frames) {
    assert_ok(gf_run(md, frames, &last_error));
}

uint32_t md_address(const char *symbol) {
    uint32_t address;
    assert_ok(gf_address(md, symbol, &address, &last_error));
    return address;
}

uint32_t md_read(const char *symbol, int size) {
    uint32_t value;
    assert_ok(gf_read(md, md_address(symbol), size, &value, &last_error));
    return value;
}

void md_write(const char *symbol, int size, uint32_t value) {
    assert_ok(gf_write(md, md_address(symbol), size, value, &last_error));
}

void md_assert_cycles(int measured, int manual) {
    if (getenv("GPGX_CORE"))
        assert_in_range(measured, manual, manual + manual / 60 + 2);
    else
        assert_int_equal(measured, manual);
}

static void record(void *user, const GfEvent *batch, size_t count) {
    (void)user;
    for (size_t i = 0; i < count; i++) {
        MdEvent copy = {.event = batch[i]};
        GfEventKind kind = batch[i].kind;
        if (kind == GF_EVENT_VIDEO)
            copy.video = *batch[i].video;
        if (gf_event_has_text(kind))
            snprintf(copy.text, sizeof copy.text, "%s", batch[i].text);
        arrput(events, copy);
    }
}

const MdEvent *md_trace(unsigned wants, int frames, size_t *count) {
    arrfree(events);
    assert_ok(gf_machine_listen(md, &(GfTraceRequest){.wants = wants}, record, NULL, &last_error));
    md_run(frames);
    gf_machine_unlisten(md, record, NULL);

    *count = arrlen(events);
    assert_int_equal(events[0].event.kind, GF_EVENT_START);
    assert_int_equal(events[*count - 1].event.kind, GF_EVENT_FRAME);
    uint64_t time = 0;
    for (size_t i = 0; i < *count; i++) {
        const GfEvent *event = &events[i].event;
        if (event->kind == GF_EVENT_VIDEO)
            continue;
        assert_true(event->time >= time);
        time = event->time + (event->kind == GF_EVENT_STALL ? event->cycles : 0);
    }
    return events;
}

void md_port(int port, uint16_t word) {
    uint32_t length = md_read("script_length", 2);
    assert_ok(gf_write(md, md_address("script") + length * 4, 4, port << 16 | word, &last_error));
    md_write("script_length", 2, length + 1);
}

void md_register(int number, uint8_t value) {
    md_port(VDP_CONTROL_PORT, 0x8000 | number << 8 | value);
}

void md_dma(uint32_t command, const uint8_t *bytes, size_t size) {
    uint32_t source = md_address("dma_source");
    GfEmulator *emulator = gf_machine_emulator(md);
    assert_ok(emulator->ops->write(emulator, source, bytes, size, &last_error));
    md_register(VDP_DMA_LENGTH_LOW, size / 2);
    md_register(VDP_DMA_LENGTH_HIGH, size / 2 >> 8);
    for (int i = 0; i < 3; i++)
        md_register(VDP_DMA_SOURCE_LOW + i, source / 2 >> i * 8);
    md_port(VDP_CONTROL_PORT, command >> 16);
    md_port(VDP_CONTROL_PORT, command | MD_START_DMA);
}

static bool is_script_done(GfMachine *machine, void *user, GfError *error) {
    (void)machine, (void)user, (void)error;
    return md_read("script_length", 2) == 0;
}

void md_finish_script(void) {
    assert_ok(gf_run_until(md, is_script_done, NULL, LONGEST_SCRIPT_FRAMES, &last_error));
}
