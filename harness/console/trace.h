/* What an emulator's tap reports, in words that hold for every console. */
#pragma once

#include <goldframe/image.h>
#include <stdbool.h>
#include <stddef.h>

#include "console/fault.h"

/* Code addresses carry no Thumb bit and no unused high bits. Banked code has its bank from bit 16 up. */
typedef enum __attribute__((packed)) {
    /* GF_TRACE_FLOW. `time` is when the instruction at `to` begins, and `sp` the stack pointer then. So a
       call instruction is the caller's, and a return instruction the callee's. */
    GF_EVENT_JUMP,      /* a taken branch at `from`: it may be a tail call, or on ARM a return */
    GF_EVENT_CALL,      /* `from` is the return address, and `sp` what it will be after the return */
    GF_EVENT_RETURN,    /* a return instruction at `from` */
    GF_EVENT_INTERRUPT, /* the code that stopped at `time`, with `sp`, will resume at `from` */
    GF_EVENT_RESUME,    /* the innermost interrupt is over; it may have begun before the trace */

    /* GF_TRACE_LOAD. A wait lasts through the interrupts that break into it, which are busy. Taps leave out
       the jumps of a loop that waits. Polls of DMA or a command engine are not waits. */
    GF_EVENT_WAIT,  /* the CPU halts at `to`, or begins a loop there that only polls for the vertical blank */
    GF_EVENT_WAKE,  /* it goes on with other work, at `to` */
    GF_EVENT_STALL, /* the CPU is held for `cycles` from `time`, as by DMA */

    /* GF_TRACE_VIDEO */
    GF_EVENT_VIDEO, /* `video`; it may come late, once its end is known */

    /* GF_TRACE_BUS. `from` is the instruction that did it, or 0 if that is not known. */
    GF_EVENT_DMA_SET_UP, /* `dma.channel` is told to run, at once or at later moments */
    GF_EVENT_DMA,        /* it begins to move `dma.bytes` from the address `sp` to the address `to` */
    GF_EVENT_Z80_HELD,   /* the main CPU takes the Z80's bus, or holds it at a START */
    GF_EVENT_Z80_FREED,

    /* With any request. */
    /* The first: the CPU is at `to`, with `sp`. A WAIT follows if it is waiting. Unless `cycles` is 0, a
       console spends one more cycle than this emulator, on refreshing its RAM, for every so many that the CPU
       runs. */
    GF_EVENT_START,
    GF_EVENT_FRAME,         /* the last of each frame: the vertical blank starts */
    GF_EVENT_SECTION_BEGIN, /* an SDK's profile marker, named `text` */
    GF_EVENT_SECTION_END,

    /* Always, at no cost to a healthy run. `time` holds only under a request. */
    GF_EVENT_LOG,     /* the ROM printed the line `text` */
    GF_EVENT_ARRIVAL, /* the CPU reached `to`, a watched address; once a frame for each is enough */
    /* `fault`, at the instruction `from`. A crash comes once a frame for each kind, and a hazard once for
       each kind and instruction. */
    GF_EVENT_FAULT,

    /* GF_TRACE_SOUND. These are in order among themselves, and belong to the frame whose FRAME follows them.
       Their `time` is the main CPU's, whoever wrote, and may be off by a scanline. */
    /* `sound` was written to a chip, by any CPU, by DMA or by the BIOS. A write that does nothing to the chip
       may be left out. */
    GF_EVENT_SOUND,
    /* After each START: the writes that would bring a chip whose registers are 0 to the state that it is in,
       with no samples. One whose `size` is 0 may come at any time, and says that the chip was reset. */
    GF_EVENT_SOUND_STATE
} GfEventKind;

typedef enum {
    GF_VIDEO_TRANSFER, /* DMA into video memory, the palette or the sprite table */
    GF_VIDEO_COMMAND,  /* a job of a command engine */
    GF_VIDEO_DRAW,     /* the CPU or DMA wrote into a bitmap page; a run of writes may be one event */
    GF_VIDEO_FLIP,     /* another page is shown */
    /* A command has begun, and is drawing nothing yet. If the trace lasts, its GF_VIDEO_COMMAND follows. */
    GF_VIDEO_COMMAND_BEGUN
} GfVideoEventKind;

typedef struct {
    GfVideoEventKind kind;
    uint64_t end;          /* when it was done; the event's `time` is when it began */
    int page;              /* written to, or now shown; -1 if none */
    uint32_t bytes;        /* of a transfer */
    const char *name;      /* static text: "HMMM", "DMA to VRAM" */
    const char *operation; /* static text: a command's logical operator, or NULL */
    GfRect area;           /* a command's destination within its page */
    int source_x, source_y;
} GfVideoEvent;

/* Each chip says what `reg` is for it. A write to an address latch is no event of its own. */
typedef enum __attribute__((packed)) {
    GF_CHIP_YM2612,  /* 0x000 to 0x0FF, and from 0x100 for the second port. The DAC's bytes go to 0x02A. */
    GF_CHIP_SN76489, /* 0: the value is the byte as it was written, a latch or data */
    /* The offset from 0x04000000, 0x60 to 0xA7. The wave RAM at 0x90 is the bank that is not playing, as
       it is for the CPU. */
    GF_CHIP_GBA,
    GF_CHIP_AY8910, /* 0 to 13 */
    GF_CHIP_SCC,    /* the offset from 0x9800, 0x00 to 0x8F, with mirrors folded */
    GF_CHIP_YM2413, /* MSX-MUSIC: 0x00 to 0x38 */
    GF_CHIP_COUNT
} GfSoundChip;

typedef struct {
    GfSoundChip chip;
    uint8_t size; /* of `value`, whose lowest byte goes to `reg`: 1, or on the GBA also 2 or 4 */
    uint16_t reg;
    uint32_t value;
} GfSoundWrite;

typedef enum __attribute__((packed)) {
    GF_DMA_TRANSFER,
    GF_DMA_FILL,      /* with one value */
    GF_DMA_VRAM_COPY, /* the source is in video memory too */
    /* These wait for their moment, and may run many times. */
    GF_DMA_AT_VBLANK,
    GF_DMA_AT_HBLANK,
    GF_DMA_FOR_SOUND
} GfDmaKind;

typedef enum __attribute__((packed)) {
    GF_DMA_TO_NOTHING,
    GF_DMA_TO_VRAM,
    GF_DMA_TO_CRAM,
    GF_DMA_TO_VSRAM,
    GF_DMA_TO_PALETTE,
    GF_DMA_TO_OAM,
    GF_DMA_TO_REGISTERS,
    GF_DMA_TO_RAM,
    GF_DMA_TO_CARTRIDGE
} GfDmaTarget;

enum { GF_MOST_DMA_CHANNELS = 4 };
#define GF_NO_DMA_SOURCE UINT32_MAX /* as of the Mega Drive's fill */

typedef struct {
    uint32_t bytes;
    GfDmaKind kind;
    GfDmaTarget target;
    uint8_t channel;
} GfDmaRun;

/* Events come in the order of their times, but for late video events, the bus and sound. Pointers last for
   the sink's call. */
typedef struct {
    uint64_t time; /* main CPU cycles from any origin */
    GfEventKind kind;
    uint8_t cpu; /* whose it is: a position in the console's `cpus`, so 0 for the main one */
    uint32_t from, to, sp;
    union {
        struct {
            uint32_t cycles;
            /* Under GF_TRACE_CONSOLE_LOAD, and else 0: a running total, which wraps and may fall, of the
               cycles that a console needs beyond the emulator's. See gf_event_has_excess. */
            uint32_t excess;
        };
        const GfFault *fault;
        const char *text;
        const GfVideoEvent *video;
        GfSoundWrite sound;
        GfDmaRun dma;
    };
} GfEvent;

_Static_assert(sizeof(GfEvent) <= 32, "a profiled run writes and reads millions of events each second");

/* A jump, a call, a return or an interrupt: the CPU goes to `to`, on the stack that it was using. */
static inline bool gf_event_is_branch(GfEventKind kind) {
    return kind == GF_EVENT_JUMP || kind == GF_EVENT_CALL || kind == GF_EVENT_RETURN ||
           kind == GF_EVENT_INTERRUPT;
}

/* A branch, or the end of an interrupt. */
static inline bool gf_event_is_flow(GfEventKind kind) {
    return gf_event_is_branch(kind) || kind == GF_EVENT_RESUME;
}

/* A flow event, or the start or end of a wait: `to` is code that the CPU runs. */
static inline bool gf_event_reaches_code(GfEventKind kind) {
    return gf_event_is_flow(kind) || kind == GF_EVENT_WAIT || kind == GF_EVENT_WAKE;
}

static inline bool gf_event_has_excess(GfEventKind kind) {
    return gf_event_reaches_code(kind) || kind == GF_EVENT_START || kind == GF_EVENT_FRAME;
}

/* One that comes whether or not a trace was asked for. */
static inline bool gf_event_is_notice(GfEventKind kind) {
    return kind == GF_EVENT_LOG || kind == GF_EVENT_ARRIVAL || kind == GF_EVENT_FAULT;
}

static inline bool gf_event_is_sound(GfEventKind kind) {
    return kind == GF_EVENT_SOUND || kind == GF_EVENT_SOUND_STATE;
}

static inline bool gf_event_has_text(GfEventKind kind) {
    return kind == GF_EVENT_LOG || kind == GF_EVENT_SECTION_BEGIN || kind == GF_EVENT_SECTION_END;
}

typedef void (*GfEventSink)(void *user, const GfEvent *events, size_t count);

enum {
    GF_TRACE_FLOW = 1,
    GF_TRACE_LOAD = 2,
    GF_TRACE_VIDEO = 4,
    GF_TRACE_NO_INNER_JUMPS = 8, /* with FLOW: a slow tap may leave out the jumps that stay in a function */
    /* With FLOW, and overruling NO_INNER_JUMPS and `functions`: every taken branch, call, return, interrupt
       and resume comes with its exact `from` and `to`, those of wait loops too. Only a repeat of the same
       turn of a wait loop, or on openMSX of any loop, may be left out. So the CPU runs straight from each
       event to the next. */
    GF_TRACE_EVERY_BRANCH = 16,
    GF_TRACE_SOUND = 32,          /* alone, it needs no events but START, FRAME and its own */
    GF_TRACE_EXACT_FAULTS = 64,   /* no fault is late, whatever that costs */
    GF_TRACE_CONSOLE_LOAD = 1024, /* with LOAD: events have `excess`, if the emulator's timing needs it */
    GF_TRACE_BUS = 1 << 16,
    /* The Mega Drive's Z80 has START, FRAME, and the events of FLOW and LOAD too, in its own cycles. They
       come in batches of their own, which a machine gives only to those who ask for this, and nothing else.
     */
    GF_TRACE_Z80 = 1 << 17
};

typedef struct {
    unsigned wants; /* GF_TRACE_ flags; 0 turns tracing off. Interrupts come with FLOW and with LOAD. */
    /* If any are given, a slow tap may report only these functions' calls and returns as FLOW. */
    const uint32_t *functions;
    size_t function_count;
    /* If any are given, the user says that all waiting is in these. FLOW is then wanted too, for their
       calls and returns, and a slow tap need not look for waits. */
    const uint32_t *idle;
    size_t idle_count;
} GfTraceRequest;
