/* Branches with one target and the same two instructions after each. r0, from 0 to 3, picks the one taken. */
    .syntax unified
    .macro function name
    .global \name
    .type \name, %function
    .balign 4
\name:
    .endm

    .text
    .thumb
function jump_alike
    movs r1, #2
1:  movs r2, r0
    .rept 3
    subs r2, #1
    bmi 2f
    nop
    .endr
    subs r2, #1
2:  subs r1, #1
    bne 1b
    bx lr

    .section .iwram, "ax"
    .arm
function return_alike
    .rept 3
    subs r0, r0, #1
    bxmi lr
    mul r1, r0, r0
    .endr
    subs r0, r0, #1
    bx lr
