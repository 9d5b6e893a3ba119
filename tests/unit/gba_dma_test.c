/* The DMA that the GBA's tap lists, which it reads from the core's channels, against the stores on the bus.
 */
#include "machine/machine.h"
#include "support.h"

typedef struct {
    int64_t listed, stored;
} Bytes;

/* The tap's video transfers count each store, but for those of DMA in the horizontal blank. */
static void count_bytes(void *user, const GfEvent *events, size_t count) {
    Bytes *bytes = user;
    for (const GfEvent *event = events; event < events + count; event++) {
        if (event->kind == GF_EVENT_VIDEO && event->video->kind == GF_VIDEO_TRANSFER)
            bytes->stored += event->video->bytes;
        if (event->kind != GF_EVENT_DMA || event->dma.kind == GF_DMA_AT_HBLANK)
            continue;
        GfDmaTarget target = event->dma.target;
        if (target == GF_DMA_TO_VRAM || target == GF_DMA_TO_PALETTE || target == GF_DMA_TO_OAM)
            bytes->listed += event->dma.bytes;
    }
}

static Bytes run(const char *rom, int frames) {
    GfMachine *machine;
    assert_ok(machine = gf_open(&(GfMachineDesc){.rom = rom, .allow_hazard = "all"}, &last_error));
    Bytes bytes = {0};
    GfTraceRequest request = {.wants = GF_TRACE_LOAD | GF_TRACE_VIDEO | GF_TRACE_BUS};
    assert_ok(gf_machine_listen(machine, &request, count_bytes, &bytes, &last_error));
    assert_ok(gf_run(machine, frames, &last_error));
    gf_close(machine);
    return bytes;
}

UNIT(the_bytes_that_are_listed_are_those_that_reach_video_memory) {
    const char *const roms[] = {GF_ROM_DIR "/dma_gba.gba", GF_ROM_DIR "/restless_gba.gba"};
    for (int i = 0; i < 2; i++) {
        Bytes bytes = run(roms[i], 200);
        assert_true(bytes.stored > 10000);
        assert_int_equal(bytes.listed, bytes.stored);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_that_are_listed_are_those_that_reach_video_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
