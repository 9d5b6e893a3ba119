/* The calls between a proxy and its server. Each of the proxy's stands for the emulator's call of that name.
   Both are forks of one program, so structs, and pointers to static text, mean the same in each. */
#pragma once

#include "emulator/emulator.h"

/* After each: its arguments, and what it gives. */
typedef enum {
    GF_CALL_START,           /* the first; it fails if the emulator did not survive the fork */
    GF_CALL_RUN,             /* GfRunCall; an int, and then the sound */
    GF_CALL_RESET,           /* nothing */
    GF_CALL_SCREEN,          /* nothing; a GfImage, and then its pixels */
    GF_CALL_SCREEN_HASH,     /* nothing; a uint64_t */
    GF_CALL_VIDEO,           /* nothing; a GfVideo, and then its registers, palette, extra and vram */
    GF_CALL_VIDEO_REGISTERS, /* nothing; the same without the vram */
    GF_CALL_READ,            /* GfMemoryCall; the bytes */
    GF_CALL_WRITE,           /* GfMemoryCall, and then the bytes */
    GF_CALL_BATTERY,         /* nothing; the bytes */
    GF_CALL_SAVE_STATE,      /* nothing; the bytes */
    GF_CALL_LOAD_STATE,      /* the bytes */
    GF_CALL_CHECK_TAP,       /* GfAbility */
    GF_CALL_TRACE,           /* GfTraceRequest, and then its functions and its idle ones */
    GF_CALL_WATCH,           /* the addresses */
    GF_CALL_STOP_AT,         /* GfStopCall */
    GF_CALL_REGISTERS,       /* nothing; GfRegisters */
    GF_CALL_SET_REGISTERS,   /* GfRegisters */
    GF_CALL_BREAKPOINTS,     /* GfBreakpoints, and then its code, stores and loads */
    GF_CALL_PREPARE_CALL,    /* GfCall; the same, filled in */
    GF_CALL_CALL,            /* GfCall; GfCallResult */
    GF_CALL_CAN_FIND,        /* GfFaultKind */
    GF_CALL_POISON,          /* GfPoison, and then its instructions */
    GF_CALL_SUSPECT_READS,   /* nothing; a uint64_t */
    GF_CALL_UNWRITTEN_VIDEO, /* nothing; as for GF_CALL_VIDEO */
    GF_CALL_HEAR,            /* a bool, whether to; a double, and then any sound that was held back */
    GF_CALL_PARK             /* nothing. The server then waits for one gf_child_request. */
} GfProxyCall;

typedef enum {
    GF_CALLBACK_EVENTS, /* an array of GfEvents, and then what each points to */
    GF_CALLBACK_HIT,    /* a GfHit */
    GF_CALLBACK_STOP    /* the cycle, as a uint32_t */
} GfServerCallback;

typedef struct {
    GfInput input;
    int frames;
    int draw;
    int frames_to_follow;
} GfRunCall;

typedef struct {
    size_t address, count;
} GfMemoryCall;

typedef struct {
    uint32_t cycle;
    uint32_t is_set;
} GfStopCall;
