#include "emulator/mgba/stream.h"

#include "base/memory.h"

MgbaStream gf_mgba_stream;
static MgbaStream *const stream = &gf_mgba_stream;

static void emit_activity(GfEvent event) {
    unsigned under = GF_TRACE_LOAD;
    if (event.kind == GF_EVENT_START)
        under |= GF_TRACE_FLOW | GF_TRACE_VIDEO | GF_TRACE_SOUND;
    else if (gf_event_is_flow(event.kind))
        under |= GF_TRACE_FLOW;
    /* It is the BIOS that returns from an interrupt, and none of the game's instructions. */
    if (event.kind == GF_EVENT_RESUME && stream->wants & GF_TRACE_EVERY_BRANCH)
        event.from = 0;
    gf_mgba_emit(under, event);
}

void gf_mgba_stream_open(GfEvents *events) {
    *stream = (MgbaStream){.events = events, .frame = 1, .activity.emit = emit_activity};
}

void gf_mgba_begin_block_here(void) {
    stream->block = gf_mgba_next_instruction(gf_mgba.cpu) | gf_mgba.cpu->thumb;
    /* Nothing has searched it for look-alikes. */
    stream->stepped_block = stream->wants & GF_TRACE_EVERY_BRANCH ? stream->block : 0;
}

void gf_mgba_stream_start(void) {
    const MgbaCpu *cpu = gf_mgba.cpu;
    uint32_t pc = gf_mgba_next_instruction(cpu);
    stream->start_clock = gf_mgba_frame_start(&gf_mgba);
    stream->end_clock = gf_mgba_next_blank(&gf_mgba);
    stream->end_time = stream->last_time + (stream->end_clock - stream->start_clock);
    gf_mgba_begin_block_here();
    stream->past_dma_store = 0;
    /* Without a trace only the calls that halt are noted, so the last one holds only for a halted CPU. */
    if (!cpu->halted)
        stream->bios_calls[0] = GBA_BIOS;
    uint32_t address = pc < GBA_BIOS_SIZE ? stream->bios_calls[0] : pc;
    gf_activity_start(&stream->activity, stream->last_time, address, cpu->registers[ARM_SP]);
}

void gf_mgba_stream_end_frame(uint32_t pc) {
    /* The BIOS's entry to an interrupt is in no call. */
    uint32_t address = gf_mgba_event_address(pc);
    gf_events_add_frame(stream->events, stream->end_time, address ? address : ARM_VECTOR_IRQ,
                        stream->console.excess);
    stream->last_time = GF_MAX(stream->last_time, stream->end_time);
    stream->frame++;
    /* mGBA 0.10 stretches a line by two cycles when an interrupt begins at the very moment that it does. */
    uint32_t length = gf_mgba_next_blank(&gf_mgba) - stream->end_clock;
    stream->lost_clock |= length < GBA_FRAME_CYCLES || length > GBA_FRAME_CYCLES + GBA_LINE_CYCLES;
    stream->start_clock = stream->end_clock;
    stream->end_clock += length;
    stream->end_time += length;
}

const GfEvent *gf_mgba_last_event(void) {
    const GfEvents *events = stream->events;
    if (arrlen(events->late))
        return &arrlast(events->late);
    return events->count ? &events->batch[events->count - 1] : NULL;
}

GfEvent gf_mgba_take_back_event(void) {
    GfEvents *events = stream->events;
    if (arrlen(events->late))
        return arrpop(events->late);
    return events->batch[--events->count];
}
