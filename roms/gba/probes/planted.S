/* Code whose cost and shape no compiler may change. The figures are cycles from the ARM7TDMI manual. */
#define DMA3 0x040000D4
#define DMA_64_WORDS 0x84000040

    .syntax unified
    .macro function name
    .global \name
    .type \name, %function
    .balign 4
\name:
    .endm
    .macro end name
    .pool
    .size \name, . - \name
    .endm

    .section .iwram, "ax"
    .arm
function manual_loops
    push {lr}
    bl arm_loop
    ldr r0, =thumb_loop
    mov lr, pc
    bx r0
    pop {lr}
    bx lr
end manual_loops

function arm_loop
    push {r4, r5, lr}       /* 4 */
    mov r4, #100            /* 1 */
    mov r5, #3              /* 1 */
1:  ldr r0, [sp]            /* 3 */
    mul r1, r0, r5          /* 2 */
    str r1, [sp, #-4]       /* 2 */
    add r1, r1, r0, lsl r5  /* 2 */
    subs r4, r4, #1         /* 1 */
    bne 1b                  /* 3, or 1 if not taken */
    pop {r4, r5, pc}        /* 7 */
end arm_loop

function tail_caller
    mov r0, #100            /* 1 */
    b spin                  /* 3 */
end tail_caller

function hasty_dma
    push {lr}
    ldr r0, =DMA3
    mov r1, #0x02000000
    add r2, r1, #0x1000
    stm r0, {r1, r2}
    ldr r1, =DMA_64_WORDS
    bl start_dma
    pop {lr}
    bx lr
end hasty_dma

/* It has returned before the transfer begins. */
function start_dma
    str r1, [r0, #8]
    bx lr
end start_dma

    .macro count_down
    movs r0, #200           /* 1S */
1:  subs r0, #1             /* 1S */
    bne 1b                  /* 2S + 1N, or 1S if not taken */
    bx lr                   /* 2S + 1N */
    .endm

    .thumb
function thumb_loop
    count_down
end thumb_loop

    .text
function thumb_loop_in_rom
    count_down
end thumb_loop_in_rom

/* BL cannot reach IWRAM from here, so the linker puts a veneer between. */
function far_caller
    push {lr}
    movs r0, #100
    bl spin
    pop {r0}
    bx r0
end far_caller
