/* Each DMA and each hold of the Z80's bus, with the calls that led to it. */
#include "base/text.h"
#include "profile/tracker.h"

#define UNKNOWN_CALLER "(before the profile)"

enum {
    DEEPEST_PATH = 32,
    MOST_PATHS = 20000 /* past this many, the paths to one instruction are not told apart */
};

static GfCaller describe_caller(const GfProfiler *profiler, uint32_t instruction, bool has_path) {
    if (!instruction)
        return (GfCaller){gf_strdup(UNKNOWN_CALLER), .backtrace = gf_strdup(UNKNOWN_CALLER)};
    GfSourceFrame *frames = gf_symbols_frames_at(profiler->desc.symbols, instruction);
    GF_AUTO char *calls = has_path ? gf_calls_text(profiler, NULL, instruction) : NULL;
    GfCaller caller = {.text = frames ? gf_source_frame_text(frames[0]) : gf_format("0x%04X", instruction)};
    if (calls && !frames)
        caller.backtrace = gf_format("%s in %s", caller.text, calls);
    else
        caller.backtrace = gf_strdup(calls ? calls : caller.text);
    arrfree(frames);
    return caller;
}

/* Paths that read the same, as they do with no lines, are one. */
static uint32_t add_caller(GfProfiler *profiler, GfCaller caller) {
    GfCaller **callers = &profiler->figures.bus.callers;
    ptrdiff_t known = shgeti(profiler->bus.callers_by_text, caller.backtrace);
    if (known >= 0) {
        free(caller.text);
        free(caller.backtrace);
        return profiler->bus.callers_by_text[known].value;
    }
    uint32_t position = (uint32_t)arrlen(*callers);
    arrput(*callers, caller);
    shput(profiler->bus.callers_by_text, caller.backtrace, position);
    return position;
}

static uint64_t hash_path(const GfProfiler *profiler, uint64_t hash) {
    size_t count = arrlenu(profiler->calls);
    size_t first = GF_MAX(profiler->level.base, count - GF_MIN(count, DEEPEST_PATH));
    for (const GfCall *call = profiler->calls + first; call < profiler->calls + count; call++) {
        hash = (hash ^ ((uint64_t)call->function << 32 | call->return_to)) * 0x9E3779B97F4A7C15ULL;
        hash ^= hash >> 32;
    }
    return hash;
}

/* `is_running` says that the calls in progress are those that led to the instruction. */
static uint32_t find_caller(GfProfiler *profiler, uint32_t instruction, bool is_running) {
    bool has_path = is_running && profiler->shows_all && hmlen(profiler->bus.callers_by_path) < MOST_PATHS;
    uint64_t key = has_path ? hash_path(profiler, instruction) : instruction;
    ptrdiff_t known = hmgeti(profiler->bus.callers_by_path, key);
    if (known >= 0)
        return profiler->bus.callers_by_path[known].value;
    uint32_t position = add_caller(profiler, describe_caller(profiler, instruction, has_path));
    hmput(profiler->bus.callers_by_path, key, position);
    return position;
}

static void take_dma(GfProfiler *profiler, const GfEvent *event, uint64_t now) {
    GfDmaRecord **records = &profiler->figures.bus.dma;
    GfDmaChannel *channel = &profiler->bus.channels[event->dma.channel];
    GfFrameLoad *frame = &profiler->frame;
    frame->bus.dma_bytes += event->dma.bytes;
    if (!profiler->desc.keeps_history)
        return;
    GfDmaRecord *last = channel->record ? &(*records)[channel->record - 1] : NULL;
    if (last && last->frame == frame->frame && event->dma.kind >= GF_DMA_AT_VBLANK) {
        last->run.bytes += event->dma.bytes;
        last->runs++;
        return;
    }
    bool was_seen_set_up = channel->instruction && channel->instruction == event->from;
    GfDmaRecord record = {.frame = frame->frame,
                          .start = (uint32_t)(GF_MAX(now, frame->start) - frame->start),
                          .source = event->sp,
                          .destination = event->to,
                          .caller =
                              was_seen_set_up ? channel->caller : find_caller(profiler, event->from, false),
                          .runs = 1,
                          .run = event->dma};
    arrput(*records, record);
    channel->record = arrlenu(*records);
}

static void count_hold(GfProfiler *profiler, uint64_t now) {
    GfBusTracker *bus = &profiler->bus;
    if (!bus->hold.is_open || now <= bus->hold.counted_until)
        return;
    uint32_t cycles = (uint32_t)(now - bus->hold.counted_until);
    bus->hold.counted_until = now;
    bus->hold.cycles += cycles;

    GfBusLoad *load = &profiler->frame.bus;
    load->z80_held += cycles;
    if (cycles > load->longest_hold) {
        load->longest_hold = cycles;
        load->longest_holder = bus->hold.caller;
    }
    GfCaller *caller = &profiler->figures.bus.callers[bus->hold.caller];
    caller->held += cycles;
    if (bus->hold.cycles > caller->longest_hold) {
        caller->longest_hold = bus->hold.cycles;
        caller->longest_hold_frame = bus->hold.frame;
    }
}

/* A trace that starts again says once more that the bus is held. */
static void begin_hold(GfProfiler *profiler, uint32_t instruction, uint64_t now) {
    GfBusTracker *bus = &profiler->bus;
    if (bus->hold.is_open)
        return;
    bus->hold.is_open = true;
    bus->hold.frame = profiler->frame.frame;
    bus->hold.caller = find_caller(profiler, instruction, true);
    bus->hold.cycles = 0;
    bus->hold.counted_until = now;
    profiler->figures.bus.callers[bus->hold.caller].holds++;
}

void gf_bus_take_event(GfProfiler *profiler, const GfEvent *event, uint64_t now) {
    switch (event->kind) {
    case GF_EVENT_DMA_SET_UP:
        profiler->bus.channels[event->dma.channel] =
            (GfDmaChannel){.instruction = event->from, .caller = find_caller(profiler, event->from, true)};
        break;
    case GF_EVENT_DMA:
        take_dma(profiler, event, now);
        break;
    case GF_EVENT_Z80_HELD:
        begin_hold(profiler, event->from, now);
        break;
    case GF_EVENT_Z80_FREED:
        count_hold(profiler, now);
        profiler->bus.hold.is_open = false;
        break;
    default:
        break;
    }
}

void gf_bus_end_frame(GfProfiler *profiler) {
    count_hold(profiler, profiler->charged_until);
}

void gf_bus_free(GfProfiler *profiler) {
    GfBusFigures *figures = &profiler->figures.bus;
    for (ptrdiff_t i = 0; i < arrlen(figures->callers); i++) {
        free(figures->callers[i].text);
        free(figures->callers[i].backtrace);
    }
    arrfree(figures->callers);
    arrfree(figures->dma);
    hmfree(profiler->bus.callers_by_path);
    shfree(profiler->bus.callers_by_text);
}
