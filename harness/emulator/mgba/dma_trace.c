#include "emulator/mgba/dma_trace.h"

#include <string.h>

#include "emulator/mgba/stream.h"

static const MgbaStream *const stream = &gf_mgba_stream;

static struct {
    uint32_t instruction; /* that set it up */
    GfEvent last_run;     /* but for its time */
    uint32_t last_clock;
} channels[GBA_DMA_CHANNELS];

void gf_mgba_forget_dma(void) {
    memset(channels, 0, sizeof channels);
}

static void send(GfEvent event, uint32_t clock) {
    if (!(stream->wants & GF_TRACE_BUS))
        return;
    event.time = gf_mgba_time(clock);
    gf_events_put_dma(stream->events, event.time >= stream->end_time, event);
}

void gf_mgba_note_dma_set_up(unsigned channel, uint32_t instruction) {
    channels[channel].instruction = instruction;
    send((GfEvent){.kind = GF_EVENT_DMA_SET_UP, .from = instruction, .dma.channel = (uint8_t)channel},
         gf_mgba_clock(&gf_mgba));
}

static GfDmaKind kind_of(unsigned channel, unsigned control) {
    if (gf_gba_dma_feeds_sound(channel, control))
        return GF_DMA_FOR_SOUND;
    if ((control & GBA_DMA_TIMING) == GBA_DMA_AT_VBLANK)
        return GF_DMA_AT_VBLANK;
    /* Channel 3's special timing is on each scanline too. */
    if (control & GBA_DMA_TIMING)
        return GF_DMA_AT_HBLANK;
    return (control & GBA_DMA_SOURCE_STEP) == GBA_DMA_SOURCE_FIXED ? GF_DMA_FILL : GF_DMA_TRANSFER;
}

static GfDmaTarget target_of(uint32_t destination) {
    switch (gf_gba_area(destination)) {
    case GBA_EWRAM:
    case GBA_IWRAM:
        return GF_DMA_TO_RAM;
    case GBA_IO:
        return GF_DMA_TO_REGISTERS;
    case GBA_PALETTE:
        return GF_DMA_TO_PALETTE;
    case GBA_VRAM:
        return GF_DMA_TO_VRAM;
    case GBA_OAM:
        return GF_DMA_TO_OAM;
    default:
        return destination >= GBA_ROM ? GF_DMA_TO_CARTRIDGE : GF_DMA_TO_NOTHING;
    }
}

void gf_mgba_note_dma_run(unsigned channel, unsigned control, uint32_t source, uint32_t destination,
                          uint32_t words) {
    GfDmaRun run = {.bytes = words * (control & GBA_DMA_WORDS ? 4 : 2),
                    .kind = kind_of(channel, control),
                    .target = target_of(destination),
                    .channel = (uint8_t)channel};
    channels[channel].last_run = (GfEvent){.kind = GF_EVENT_DMA,
                                           .from = channels[channel].instruction,
                                           .to = destination,
                                           .sp = source,
                                           .dma = run};
    channels[channel].last_clock = gf_mgba_clock(&gf_mgba);
    send(channels[channel].last_run, channels[channel].last_clock);
}

/* The core ends a frame a few cycles late, by when the next one's first DMA may have begun. */
void gf_mgba_start_dma_trace(void) {
    uint32_t cycles_in_frame = gf_mgba_clock(&gf_mgba) - stream->start_clock;
    for (unsigned i = 0; i < GBA_DMA_CHANNELS; i++)
        if (channels[i].last_run.dma.bytes && channels[i].last_clock - stream->start_clock <= cycles_in_frame)
            send(channels[i].last_run, channels[i].last_clock);
}
