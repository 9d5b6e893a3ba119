#include "emulator/mgba/skip_fifos.h"

#include <glib.h>
#include <string.h>

#include "emulator/mgba/schedule.h"

enum { FIFOS = 2, FIFO_WORDS = 8, SOUND_TIMERS = 2, PROOFS = 256, SEARCH_BYTES = 1024 };
enum { TIMER_PRESCALER = 15, TIMER_COUNTS_UP = 1 << 4, TIMER_INTERRUPTS = 1 << 5, TIMER_ON = 1 << 6 };
/* FIFO B's bits of SOUNDCNT_H lie four above A's. */
enum { SOUND_ON = 1 << 7, FIFO_SPEAKERS = 3 << 8, FIFO_TIMER_SHIFT = 10, FIFO_BITS = 4 };

typedef struct {
    uint16_t reload;
    uint32_t last_update; /* of the count in its register, on the master clock */
    MgbaEvent event;
    uint32_t flags;
} Timer;

typedef struct {
    int32_t read_at;
    uint32_t word; /* that is being played */
    int32_t bytes_left;
} FifoOutput;

typedef struct {
    uint32_t words[FIFO_WORDS];
    int32_t write_at;
    FifoOutput output;
    int32_t dma_channel;
    int8_t samples[16];
} Fifo;

/* What an overflow leaves. */
typedef struct {
    uint32_t last_update, next_overflow;
    FifoOutput outputs[FIFOS];
} Overflow;

static Timer *timers; /* NULL if the skip is off for good */
static Fifo *fifos;
static MgbaCallback core_overflows[SOUND_TIMERS];
static int proofs_left;

static uint8_t *count_register(int number) {
    return gf_mgba.io + GBA_TM0CNT_L + 4 * number;
}

/* False if the FIFO is low enough to ask for DMA. */
static inline bool take_byte(const Fifo *fifo, FifoOutput *output) {
    if ((uint32_t)(fifo->write_at - output->read_at) % FIFO_WORDS < FIFO_WORDS / 2)
        return false;
    if (output->bytes_left == 0)
        *output = (FifoOutput){(output->read_at + 1) & (FIFO_WORDS - 1), fifo->words[output->read_at], 4};
    output->word >>= 8;
    output->bytes_left--;
    return true;
}

/* False unless the timer overflows just now, and nothing comes of it but that FIFOs lose a byte. */
static inline bool predict(int number, uint32_t cycles_late, Overflow *overflow) {
    const Timer *timer = &timers[number];
    uint32_t shift = timer->flags & TIMER_PRESCALER;
    uint32_t now = (gf_mgba_clock(&gf_mgba) - cycles_late) >> shift << shift;
    bool is_plain = (timer->flags & (TIMER_ON | TIMER_COUNTS_UP | TIMER_INTERRUPTS)) == TIMER_ON &&
                    !(timer[1].flags & TIMER_COUNTS_UP) && !gf_mgba.timing->event_lists[1];
    if (!is_plain || ((now - timer->last_update) >> shift) + gf_le16(count_register(number)) != 0x10000)
        return false;
    overflow->last_update = now;
    overflow->next_overflow = now + ((0x10000U - timer->reload) << shift);
    unsigned control = gf_mgba.io[GBA_SOUNDCNT_X] & SOUND_ON ? gf_le16(gf_mgba.io + GBA_SOUNDCNT_H) : 0;
    for (int i = 0; i < FIFOS; i++, control >>= FIFO_BITS) {
        overflow->outputs[i] = fifos[i].output;
        bool plays = control & FIFO_SPEAKERS && (int)(control >> FIFO_TIMER_SHIFT & 1) == number;
        if (plays && !take_byte(&fifos[i], &overflow->outputs[i]))
            return false;
    }
    return true;
}

static void prove_skip(int number, const Overflow *predicted, MgbaEvent *const *link) {
    const Timer *timer = &timers[number];
    Overflow real = {timer->last_update, timer->event.when, {fifos[0].output, fifos[1].output}};
    bool agrees = memcmp(&real, predicted, sizeof real) == 0 && *link == &timer->event &&
                  gf_le16(count_register(number)) == timer->reload;
    if (agrees) {
        /* Only an overflow that feeds a FIFO proves much. */
        proofs_left -= real.outputs[0].bytes_left || real.outputs[1].bytes_left;
        return;
    }
    gf_mgba_skip_fifos(false);
    timers = NULL;
}

static inline void on_overflow(int number, MgbaTiming *timing, void *context, uint32_t cycles_late) {
    Timer *timer = &timers[number];
    Overflow overflow;
    if (!predict(number, cycles_late, &overflow)) {
        core_overflows[number](timing, context, cycles_late);
        return;
    }
    if (proofs_left) {
        MgbaEvent **link = gf_mgba_place_for(&timer->event, overflow.next_overflow);
        core_overflows[number](timing, context, cycles_late);
        prove_skip(number, &overflow, link);
        return;
    }
    timer->last_update = overflow.last_update;
    memcpy(count_register(number), &timer->reload, sizeof timer->reload);
    for (int i = 0; i < FIFOS; i++)
        fifos[i].output = overflow.outputs[i];
    gf_mgba_schedule(&timer->event, overflow.next_overflow);
}

static void on_overflow_0(MgbaTiming *timing, void *context, uint32_t cycles_late) {
    on_overflow(0, timing, context, cycles_late);
}

static void on_overflow_1(MgbaTiming *timing, void *context, uint32_t cycles_late) {
    on_overflow(1, timing, context, cycles_late);
}

static bool is_timer(const Timer *timer, const char *name) {
    return timer->event.context == gf_mgba.video->console && g_strcmp0(timer->event.name, name) == 0;
}

/* They lie just before the sound's event. At power-on all is 0 in them but the DMA channels, 1 and 2. */
static Fifo *find_fifos(void) {
    static const Fifo empty[FIFOS] = {{.dma_channel = 1}, {.dma_channel = 2}};
    for (size_t back = sizeof empty; back < SEARCH_BYTES; back += 4) {
        uint8_t *at = (uint8_t *)gf_mgba.sample_event - back;
        if (memcmp(at, empty, sizeof empty) == 0)
            return (Fifo *)at;
    }
    return NULL;
}

void gf_mgba_open_fifo_skip(void) {
    Timer *after_clock = (Timer *)(gf_mgba.timing + 1);
    fifos = gf_mgba.sample_event ? find_fifos() : NULL;
    bool is_found = fifos && is_timer(after_clock, "GBA Timer 0") && is_timer(after_clock + 1, "GBA Timer 1");
    timers = is_found ? after_clock : NULL;
    for (int i = 0; timers && i < SOUND_TIMERS; i++)
        core_overflows[i] = timers[i].event.callback;
    proofs_left = PROOFS;
}

void gf_mgba_skip_fifos(bool skips) {
    if (!timers)
        return;
    timers[0].event.callback = skips ? on_overflow_0 : core_overflows[0];
    timers[1].event.callback = skips ? on_overflow_1 : core_overflows[1];
}

bool gf_mgba_can_skip_fifos(void) {
    return timers && proofs_left == 0;
}
