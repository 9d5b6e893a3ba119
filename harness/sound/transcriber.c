/* A driver sets up a note with several writes, in any order, and a frame may end between two of them. So a
   channel is read only when the writes to it have paused. */
#include "sound/transcriber.h"

#include <string.h>

#include "base/memory.h"
#include "sound/bands.h"
#include "sound/notes.h"

enum { PAUSES_IN_FRAME = 3 };
/* A channel that changes more often than this in a frame is playing samples through its volume. */
enum { MOST_CHANGES_OF_NOTES = 64 };

/* The writes to a channel since it was last read. */
typedef struct {
    int count;
    bool is_struck;
    int frame; /* of the strike, or else of the first */
    uint64_t first_time, last_time;
} Burst;

typedef struct {
    Burst burst;
    GfNoteCutter cutter;
} Channel;

typedef struct {
    GfBandMeter meter;
    float gain;
} Port;

typedef struct {
    void *state;
    unsigned note_channels; /* a bit for each */
    unsigned unread;        /* those with a burst */
    Channel channels[GF_MOST_CHIP_CHANNELS];
    Port ports[GF_MOST_SAMPLE_PORTS];
} Chip;

struct GfTranscriber {
    GfScore *score;
    GfTiming timing;
    Chip chips[GF_CHIP_COUNT];
    uint64_t frame_start;
    uint64_t next_reading; /* no burst ends before this time */
    bool is_loading;       /* only the chips' state has come since a START */
    bool has_begun;        /* more than that has come since the first START */
    bool knows_chips;
};

static GfVoice voice_of(const GfTranscriber *transcriber, GfSoundChip id, int channel) {
    double cpu_hertz = transcriber->timing.frame_cycles * transcriber->timing.hertz;
    return gf_decoders[id]->voice(transcriber->chips[id].state, channel, cpu_hertz);
}

static GfPart *part_of(const GfTranscriber *transcriber, GfSoundChip id, int channel) {
    return &transcriber->score->parts[gf_channel_of(id, channel)];
}

static uint64_t end_of_burst(const GfTranscriber *transcriber, const Burst *burst) {
    uint64_t frame_cycles = (uint64_t)transcriber->timing.frame_cycles;
    return GF_MIN(burst->last_time + frame_cycles / PAUSES_IN_FRAME, burst->first_time + frame_cycles);
}

static void read_channel(GfTranscriber *transcriber, GfSoundChip id, int index) {
    Channel *channel = &transcriber->chips[id].channels[index];
    Burst burst = channel->burst;
    GfVoice voice = voice_of(transcriber, id, index);
    bool never_paused = burst.last_time - burst.first_time > (uint64_t)transcriber->timing.frame_cycles / 2;
    bool plays_samples = never_paused && burst.count > MOST_CHANGES_OF_NOTES && !voice.has_key;
    if (plays_samples)
        voice = (GfVoice){.is_on = true, .instrument = "samples"};
    gf_cutter_take(&channel->cutter, &voice, burst.is_struck, burst.frame, transcriber->timing.hertz,
                   part_of(transcriber, id, index));
    /* No write marks the end of samples, so the channel must be read again. */
    if (plays_samples) {
        channel->burst = (Burst){1, false, transcriber->score->frames + 1, burst.last_time, burst.last_time};
        return;
    }
    channel->burst = (Burst){0};
    transcriber->chips[id].unread &= ~(1U << index);
}

/* Reads the channels whose bursts have ended by this time. */
static void read_channels(GfTranscriber *transcriber, uint64_t time) {
    transcriber->next_reading = UINT64_MAX;
    for (int id = 0; id < GF_CHIP_COUNT; id++) {
        for (unsigned left = transcriber->chips[id].unread; left; left &= left - 1) {
            int index = __builtin_ctz(left);
            const Burst *burst = &transcriber->chips[id].channels[index].burst;
            if (end_of_burst(transcriber, burst) <= time)
                read_channel(transcriber, id, index);
            if (burst->count > 0)
                transcriber->next_reading =
                    GF_MIN(transcriber->next_reading, end_of_burst(transcriber, burst));
        }
    }
}

static void update_gains(GfTranscriber *transcriber, GfSoundChip id, unsigned changed) {
    for (int i = 0; i < GF_MOST_SAMPLE_PORTS; i++) {
        const GfSamplePort *port = &gf_decoders[id]->ports[i];
        if (port->count == 0 || !(changed >> port->channel & 1))
            continue;
        double decibels = voice_of(transcriber, id, port->channel).decibels;
        transcriber->chips[id].ports[i].gain = (float)(pow(10, decibels / 20) / -INT8_MIN);
    }
}

static void note_effect(GfTranscriber *transcriber, GfSoundChip id, GfWriteEffect effect, uint64_t time) {
    Chip *chip = &transcriber->chips[id];
    int frame = transcriber->has_begun ? transcriber->score->frames + 1 : 0;
    unsigned touched = (effect.changed | effect.struck) & chip->note_channels;
    for (unsigned left = touched; left; left &= left - 1) {
        int index = __builtin_ctz(left);
        Burst *burst = &chip->channels[index].burst;
        if (burst->count == 0)
            *burst = (Burst){.frame = frame, .first_time = time, .last_time = time};
        if (effect.struck >> index & 1) {
            burst->is_struck = true;
            burst->frame = frame;
        }
        burst->count++;
        burst->last_time = GF_MAX(burst->last_time, time);
        transcriber->next_reading = GF_MIN(transcriber->next_reading, end_of_burst(transcriber, burst));
    }
    chip->unread |= touched;
    update_gains(transcriber, id, effect.changed);
}

static void reset_chip(GfTranscriber *transcriber, GfSoundChip id, uint64_t time) {
    const GfChipDecoder *decoder = gf_decoders[id];
    memset(transcriber->chips[id].state, 0, decoder->state_size);
    if (decoder->reset)
        decoder->reset(transcriber->chips[id].state);
    note_effect(transcriber, id, (GfWriteEffect){.changed = ~0U}, time);
}

static void write_registers(GfTranscriber *transcriber, const GfEvent *event) {
    GfSoundWrite write = event->sound;
    bool is_state = event->kind == GF_EVENT_SOUND_STATE;
    for (unsigned i = 0; i < write.size; i++) {
        GfWriteEffect effect = gf_decoders[write.chip]->write(
            transcriber->chips[write.chip].state, write.reg + i, (uint8_t)(write.value >> 8 * i), is_state);
        if (is_state)
            effect.struck = 0;
        if (effect.changed | effect.struck)
            note_effect(transcriber, write.chip, effect, event->time);
    }
}

/* False if the write is to no sample port. */
static bool write_samples(GfTranscriber *transcriber, const GfEvent *event) {
    GfSoundWrite write = event->sound;
    for (int i = 0; i < GF_MOST_SAMPLE_PORTS; i++) {
        const GfSamplePort *layout = &gf_decoders[write.chip]->ports[i];
        if ((unsigned)(write.reg - layout->first) >= layout->count)
            continue;
        Port *port = &transcriber->chips[write.chip].ports[i];
        uint32_t bytes = layout->is_signed ? write.value : write.value ^ 0x80808080;
        float *samples = gf_band_meter_add(&port->meter, event->time, write.size);
        for (unsigned byte = 0; byte < write.size; byte++)
            samples[byte] = port->gain * (float)(int8_t)(bytes >> 8 * byte);
        return true;
    }
    return false;
}

static void end_blocks(GfTranscriber *transcriber, int frames) {
    int first = transcriber->score->frames - frames + 1;
    for (int id = 0; id < GF_CHIP_COUNT; id++)
        for (int i = 0; i < GF_MOST_SAMPLE_PORTS; i++)
            gf_band_meter_end_block(&transcriber->chips[id].ports[i].meter, first, frames,
                                    part_of(transcriber, id, gf_decoders[id]->ports[i].channel));
}

static void end_frame(GfTranscriber *transcriber, uint64_t time) {
    for (int id = 0; id < GF_CHIP_COUNT; id++)
        for (int i = 0; i < GF_MOST_SAMPLE_PORTS; i++)
            gf_band_meter_end_frame(&transcriber->chips[id].ports[i].meter, transcriber->frame_start, time);
    transcriber->frame_start = time;
    transcriber->score->frames++;
    if (transcriber->score->frames % GF_BLOCK_FRAMES == 0)
        end_blocks(transcriber, GF_BLOCK_FRAMES);
}

/* A trace starts anew whenever a listener comes or goes. A note that the state still shows goes on. */
static void start(GfTranscriber *transcriber, uint64_t time) {
    if (!transcriber->is_loading)
        read_channels(transcriber, UINT64_MAX);
    transcriber->is_loading = true;
    transcriber->frame_start = time;
    for (int id = 0; id < GF_CHIP_COUNT; id++)
        reset_chip(transcriber, id, time);
}

static void take_state(GfTranscriber *transcriber, const GfEvent *event) {
    transcriber->knows_chips = true;
    if (!transcriber->is_loading)
        read_channels(transcriber, event->time);
    if (event->sound.size == 0)
        reset_chip(transcriber, event->sound.chip, event->time);
    else
        write_registers(transcriber, event);
}

/* Reads each channel that is due before an event of this time. */
static void catch_up(GfTranscriber *transcriber, uint64_t time) {
    if (transcriber->is_loading)
        read_channels(transcriber, UINT64_MAX);
    else if (time >= transcriber->next_reading)
        read_channels(transcriber, time);
    transcriber->is_loading = false;
    transcriber->has_begun = true;
}

void gf_transcriber_feed(void *user, const GfEvent *events, size_t count) {
    GfTranscriber *transcriber = user;
    for (const GfEvent *event = events; event < events + count; event++) {
        if (event->kind == GF_EVENT_SOUND) {
            catch_up(transcriber, event->time);
            if (!write_samples(transcriber, event))
                write_registers(transcriber, event);
        } else if (event->kind == GF_EVENT_FRAME) {
            catch_up(transcriber, event->time);
            end_frame(transcriber, event->time);
        } else if (event->kind == GF_EVENT_SOUND_STATE) {
            take_state(transcriber, event);
        } else if (event->kind == GF_EVENT_START) {
            start(transcriber, event->time);
        }
    }
}

void gf_transcriber_feed_call(GfTranscriber *transcriber, const GfEvent *events, size_t count) {
    for (size_t i = 0; i < count; i++) {
        GfEvent event = events[i];
        if (gf_event_is_sound(event.kind))
            event.time = transcriber->frame_start;
        gf_transcriber_feed(transcriber, &event, 1);
    }
}

GfTranscriber *gf_transcriber_new(GfTiming timing, GfScore *score) {
    GfTranscriber *transcriber = gf_alloc(1, sizeof *transcriber);
    transcriber->score = score;
    transcriber->timing = timing;
    for (int id = 0; id < GF_CHIP_COUNT; id++) {
        Chip *chip = &transcriber->chips[id];
        chip->state = gf_alloc(1, gf_decoders[id]->state_size);
        for (int index = 0; gf_decoders[id]->channels[index]; index++)
            if (!gf_channel_is_sampled(gf_channel_of(id, index)))
                chip->note_channels |= 1U << index;
        for (int i = 0; i < GF_MOST_SAMPLE_PORTS; i++)
            gf_band_meter_init(&chip->ports[i].meter, timing.hertz);
    }
    return transcriber;
}

/* What came after the last FRAME, such as a write by the test, is outside the score. */
static void end_notes(GfTranscriber *transcriber, GfSoundChip id) {
    int frames = transcriber->score->frames;
    for (int index = 0; index < GF_MOST_CHIP_CHANNELS; index++) {
        GfPart *part = part_of(transcriber, id, index);
        gf_cutter_end_note(&transcriber->chips[id].channels[index].cutter, frames + 1, part);
        while (arrlen(part->notes) > 0 && arrlast(part->notes).first > frames)
            arrsetlen(part->notes, arrlenu(part->notes) - 1);
    }
}

bool gf_transcriber_finish(GfTranscriber *transcriber) {
    read_channels(transcriber, UINT64_MAX);
    int frames_left = transcriber->score->frames % GF_BLOCK_FRAMES;
    if (frames_left > 0)
        end_blocks(transcriber, frames_left);
    for (int id = 0; id < GF_CHIP_COUNT; id++) {
        end_notes(transcriber, id);
        for (int i = 0; i < GF_MOST_SAMPLE_PORTS; i++)
            gf_band_meter_clear(&transcriber->chips[id].ports[i].meter);
        free(transcriber->chips[id].state);
    }
    bool knows_chips = transcriber->knows_chips;
    free(transcriber);
    return knows_chips;
}
