#include "emulator/mgba/skip_sound.h"

#include "emulator/mgba/schedule.h"

enum { BATCH_CYCLES = 1024, WAVE_IS_PLAYING = 1 << 2, PROOFS = 16 };

/* What the core keeps just before the event. */
typedef struct {
    uint32_t batch_start; /* on the master clock */
    int32_t samples_made; /* of this batch */
    uint32_t samples[16];
    bool is_muted[2];
    int32_t volume;
} Batch;

static MgbaEvent *event; /* NULL if the skip is off for good */
static Batch *batch;
static MgbaCallback make_samples;
static int proofs_left;

/* Whether all that the core would do, but for making samples, is to begin the next batch. The wave channel
   rotates its RAM as it is sampled, and a game can read that. */
static bool is_plain_batch(const MgbaTiming *timing, uint32_t time) {
    return (int32_t)(time - batch->batch_start) >= BATCH_CYCLES && batch->samples_made == 0 &&
           !timing->event_lists[1] && !(gf_mgba.io[GBA_SOUNDCNT_X] & WAVE_IS_PLAYING);
}

static void skip_samples(MgbaTiming *timing, void *context, uint32_t cycles_late) {
    uint32_t time = gf_mgba_clock(&gf_mgba) - cycles_late;
    if (!is_plain_batch(timing, time)) {
        make_samples(timing, context, cycles_late);
        return;
    }
    batch->batch_start += BATCH_CYCLES;
    gf_mgba_schedule(event, time + BATCH_CYCLES);
}

/* Lets the core do a batch, and sees that it leaves what `skip_samples` would. */
static void prove_skip(MgbaTiming *timing, void *context, uint32_t cycles_late) {
    uint32_t time = gf_mgba_clock(&gf_mgba) - cycles_late, start = batch->batch_start;
    bool is_plain = is_plain_batch(timing, time);
    MgbaEvent **link = gf_mgba_place_for(event, time + BATCH_CYCLES);
    make_samples(timing, context, cycles_late);
    if (!is_plain)
        return;
    bool agrees = batch->batch_start == start + BATCH_CYCLES && batch->samples_made == 0 &&
                  event->when == time + BATCH_CYCLES && *link == event;
    if (!agrees) {
        event->callback = make_samples;
        event = NULL;
    } else if (--proofs_left == 0) {
        event->callback = skip_samples;
    }
}

void gf_mgba_open_sound_skip(void) {
    event = gf_mgba.sample_event;
    if (!event)
        return;
    batch = (Batch *)event - 1;
    make_samples = event->callback;
    proofs_left = PROOFS;
}

void gf_mgba_skip_sound(bool skips) {
    if (!event)
        return;
    if (!skips)
        event->callback = make_samples;
    else
        event->callback = proofs_left ? prove_skip : skip_samples;
}

bool gf_mgba_can_skip_sound(void) {
    return event && proofs_left == 0;
}
