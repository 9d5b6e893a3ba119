#include "emulator/mgba/skip_dma.h"

#include <string.h>

#include "base/memory.h"
#include "emulator/mgba/dma_trace.h"
#include "emulator/mgba/hooks.h"

enum { LARGEST_CHANNEL = 128, WORDS_FOR_FIFO = 4 };

/* The start of the core's state of a channel. Newer builds have more after it. */
typedef struct {
    uint16_t control;
    uint32_t source, destination;
    int32_t count;
    uint32_t next_source, next_destination;
    int32_t words_left; /* negative once the last is moved */
    uint32_t when;
} Channel;

/* What follows the four channels. */
typedef struct {
    MgbaEvent event;
    int32_t active_channel;
} Service;

/* What one word moves a channel on by. */
typedef struct {
    uint32_t source, destination, cycles;
} Step;

static Channel *channels[GBA_DMA_CHANNELS];
static Service *service;
static MgbaCallback move_word;
static uint64_t skipped_events;

static bool is_alone(const Channel *active) {
    for (size_t i = 0; i < GF_COUNT(channels); i++)
        if (channels[i] != active && channels[i]->control & GBA_DMA_ENABLE && channels[i]->words_left)
            return false;
    return true;
}

/* Memory, whose accesses start nothing. Its cost is the same throughout an area. */
static bool stays_in_memory(uint32_t before, uint32_t last, uint32_t end) {
    bool is_memory = before >= GBA_EWRAM && before < end && gf_gba_area(before) != GBA_IO;
    return is_memory && gf_gba_area(before) == gf_gba_area(last);
}

/* The core moves one more word before anything else happens, and so leaves its latch as it would have. */
static int32_t count_words_to_move(const Channel *channel, Step step) {
    const MgbaEvent *other = service->event.next;
    int32_t room = (int32_t)(other->when - channel->when) - 1;
    int32_t count = GF_MIN(channel->words_left - 1, room / (int32_t)step.cycles);
    uint32_t source = channel->next_source, destination = channel->next_destination;
    if (count <= 0 || !stays_in_memory(source - step.source, source + count * step.source, GBA_EEPROM) ||
        !stays_in_memory(destination - step.destination, destination + count * step.destination, GBA_ROM))
        return 0;
    return count;
}

static void move_words(MgbaTiming *timing, Channel *channel, Step step, int32_t count) {
    MgbaCpu *cpu = gf_mgba.cpu;
    timing->performing_dma = 1 | (uint32_t)service->active_channel << 1;
    for (int32_t i = 0; i < count; i++) {
        uint32_t source = channel->next_source, destination = channel->next_destination;
        cpu->cycles = (int32_t)(channel->when - timing->master_cycles);
        if (channel->control & GBA_DMA_WORDS)
            cpu->bus.store32(cpu, destination, (int32_t)cpu->bus.load32(cpu, source, NULL), NULL);
        else
            cpu->bus.store16(cpu, destination, (int16_t)cpu->bus.load16(cpu, source, NULL), NULL);
        channel->next_source += step.source;
        channel->next_destination += step.destination;
        channel->when += step.cycles;
    }
    cpu->cycles = 0;
    timing->performing_dma = 0;
    channel->words_left -= count;
    service->event.when = channel->when;
    skipped_events += (uint64_t)count;
}

/* An interrupt that has just begun leaves cycles in the CPU, and at the frame's end the core stops at once.
 */
static bool scheduler_goes_straight_on(const MgbaTiming *timing, uint32_t cycles_late) {
    bool frame_is_ending =
        gf_mgba.video->line == GBA_HEIGHT && !(gf_le16(gf_mgba.io + GBA_DISPSTAT) & GBA_DISPSTAT_IN_HBLANK);
    return cycles_late == 0 && gf_mgba.cpu->cycles == 0 && !frame_is_ending &&
           timing->event_lists[0] == &service->event && service->event.next;
}

/* The core moves a word, which shows what each of the next will do. The first takes longer than those. */
static void on_dma_event(MgbaTiming *timing, void *context, uint32_t cycles_late) {
    unsigned number = service->active_channel % (unsigned)GBA_DMA_CHANNELS;
    Channel *channel = channels[number], before = *channel;
    int32_t words = gf_gba_dma_feeds_sound(number, before.control) ? WORDS_FOR_FIFO : before.count;
    if (before.words_left == words)
        gf_mgba_note_dma_run(number, before.control, before.next_source, before.next_destination, words);
    move_word(timing, context, cycles_late);
    if (channel->words_left < 2 || channel->words_left != before.words_left - 1 ||
        before.words_left == before.count)
        return;
    Step step = {channel->next_source - before.next_source,
                 channel->next_destination - before.next_destination, channel->when - before.when};
    bool is_as_expected =
        before.when == timing->master_cycles && service->event.when == channel->when && step.cycles;
    if (!is_as_expected || !is_alone(channel) || !scheduler_goes_straight_on(timing, cycles_late))
        return;
    int32_t count = count_words_to_move(channel, step);
    if (count)
        move_words(timing, channel, step, count);
}

/* The channels follow the wait states. At power-on each has its longest count, and the event is not
 * scheduled.
 */
static bool find_channels(size_t stride) {
    uint8_t *first = (uint8_t *)(gf_mgba.wait_states + 1);
    for (size_t i = 0; i < GF_COUNT(channels); i++) {
        channels[i] = (Channel *)(first + i * stride);
        if (channels[i]->count != (i == 3 ? 0x10000 : 0x4000))
            return false;
    }
    uint8_t *end = first + GF_COUNT(channels) * stride;
    service = (Service *)(end + -(uintptr_t)end % sizeof(void *));
    return service->active_channel == -1 && service->event.context == gf_mgba.video->console &&
           strcmp(service->event.name, "GBA DMA") == 0;
}

void gf_mgba_open_dma_skip(void) {
    skipped_events = 0;
    for (size_t stride = sizeof(Channel); stride <= LARGEST_CHANNEL; stride += 4) {
        if (!find_channels(stride))
            continue;
        move_word = service->event.callback;
        service->event.callback = on_dma_event;
        return;
    }
}

uint64_t gf_mgba_skipped_dma_events(void) {
    return skipped_events;
}
