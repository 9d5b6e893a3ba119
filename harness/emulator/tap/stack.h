/* Follows a stack pointer, from its value at each access to RAM. It notices when a stack grows into data, and
   marks what a stack pops as unwritten. A stack that the game switches to is its own, wherever it lies. */
#pragma once

#include "emulator/tap/shadow.h"

/* One instruction pushes at most 16 registers. No two live stacks lie as near as that. */
enum { GF_LARGEST_PUSH = 64 };

typedef struct {
    const GfRamLayout *layout;
    GfShadow *shadow; /* of the memory that stacks lie in; nothing is marked for a stack elsewhere */
    /* Tells a large frame from a switch of stacks: whether the code just after `old_pc` or just before `pc`
       subtracts from the stack pointer. `old_pc` is where the pointer's last move was seen. */
    bool (*makes_frame)(void *user, uint32_t old_pc, uint32_t pc);
    /* The stack has grown over `hit`, the highest byte of the data or heap below it. */
    void (*overflows)(void *user, uint32_t pc, uint32_t hit);
    void *user;
} GfStackDesc;

/* Zeroed but for `desc`, it is ready. */
typedef struct {
    GfStackDesc desc;
    GfRange heap;    /* an SDK's, which no symbol gives */
    uint32_t sp, pc; /* as last seen to move */
    uint32_t top;    /* the highest that the pointer has been since the last switch */
    uint32_t floor;  /* the lowest that it may go; 0 if nothing is known to lie below */
} GfStack;

void gf_stack_set_heap(GfStack *stack, GfRange heap);
/* After a reset or a loaded state: the next value is taken for a switch. */
void gf_stack_forget(GfStack *stack);
void gf_stack_move(GfStack *stack, uint32_t sp, uint32_t pc);

/* Call these before the shadow hears of the access. `sp` and `address` have their mirrors folded. A CPU with
   a pointer for each mode follows each with a GfStack of its own, or only the main one. */
static inline void gf_stack_store(GfStack *stack, uint32_t sp, uint32_t pc) {
    if (sp == stack->sp)
        return;
    /* A push, the commonest move, needs no call. */
    if (stack->sp - sp > GF_LARGEST_PUSH || sp > stack->sp || sp < stack->floor) {
        gf_stack_move(stack, sp, pc);
        return;
    }
    stack->sp = sp;
    stack->pc = pc;
}

static inline void gf_stack_load(GfStack *stack, uint32_t sp, uint32_t address, uint32_t pc) {
    if (sp == stack->sp)
        return;
    /* A core may raise the pointer before it reads what it pops. */
    bool is_popping = address < sp && sp - address <= sizeof(uint32_t);
    gf_stack_move(stack, is_popping ? address : sp, pc);
}
