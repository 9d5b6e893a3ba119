/* Where control goes after an instruction, for code that follows a function without running it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* An instruction is decoded from a window of code that has it in the middle. */
enum { GF_FLOW_WINDOW = 16, GF_FLOW_MIDDLE = GF_FLOW_WINDOW / 2 };

typedef enum {
    GF_FLOW_NEXT, /* a call too */
    GF_FLOW_JUMP,
    GF_FLOW_RETURN,
    GF_FLOW_UNKNOWN /* a computed jump, a trap, or no instruction */
} GfFlowKind;

typedef struct {
    GfFlowKind kind;
    bool is_conditional;   /* control may also go to `next` */
    uint32_t next, target; /* as pointers to code, so with ARM's Thumb bit */
} GfFlow;
