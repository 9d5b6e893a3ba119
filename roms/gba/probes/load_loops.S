/* Loops that work the cartridge's prefetch buffer in different ways, each as Thumb and as ARM code.
   r0 points at the loop's data and r1 at EWRAM. */
#define TURNS 200
#define DMA3 0x040000D4
#define DMA_8_WORDS 0x84000008

    .syntax unified
    .set vram, 0x06000000

    .macro shifts
    lsls r2, r3, #13
    eors r3, r2
    lsls r3, r4
    adds r2, r3
    lsrs r2, r4
    rors r3, r4
    .endm

    .macro multiplies
    muls r5, r6
    muls r4, r5
    orrs r5, r6
    movs r4, #3
    .endm

    .macro words
    ldr r2, [r0]
    str r2, [r1]
    .endm

    .macro fields
    ldrb r2, [r0, #1]
    ldrh r3, [r0, #2]
    adds r2, r3
    strh r2, [r1, #4]
    ldr r3, =0x12345678
    eors r2, r3
    lsls r2, r2, #1
    adds r2, #1
    strb r2, [r1]
    .endm

    .macro blocks
    ldmia r0!, {r2-r5}
    stmia r1!, {r2-r5}
    .endm

    .macro stores
    strh r2, [r0]
    adds r2, #1
    str r2, [r0, #4]
    .endm

    /* Past one instruction, past two, which leads into the buffer, and past three. */
    .macro branches
    .irp skipped, 1, 2, 3
    ldr r2, [r0]
    cmp r7, #0
    bne 2f
    .rept \skipped
    nop
    .endr
2:  beq 1b
    .endr
    .endm

    .macro calls
    bl subroutine_\@
    b 3f
subroutine_\@:
    push {r4, lr}
    ldr r4, [r0]
    adds r4, #1
    str r4, [r1]
    pop {r4, pc}
3:
    .endm

    .macro transfers
    ldr r2, =DMA3
    ldr r3, =DMA_8_WORDS
    str r0, [r2]
    str r1, [r2, #4]
    str r3, [r2, #8]
    .rept 6
    adds r4, #1
    .endr
    .endm

    .macro loop name, body, data, set, section
    .section \section, "ax"
    .balign 4
    .\set
    .type \name, %function
\name:
    push {r4-r7, lr}
    movs r4, #3
    ldr r5, =0x12345677
    ldr r6, =0x07654321
    movs r7, #TURNS
1:  \body
    subs r7, #1
    bne 1b
    pop {r4-r7}
    pop {r0}
    bx r0
    .pool
    .size \name, . - \name
    .section .rodata.loops, "a"
    .word \name, \data
    .endm

    .macro loops body, data, section=.text, suffix
    loop \body\()_\data\()_thumb\suffix, \body, \data, thumb, \section
    loop \body\()_\data\()_arm\suffix, \body, \data, arm, \section
    .endm

    .section .rodata.loops, "a"
    .balign 4
    .global loops, loops_end
loops:
    loops shifts, iwram
    loops multiplies, iwram
    loops words, iwram
    loops words, ewram
    loops words, rom
    loops fields, iwram
    loops fields, ewram
    loops fields, rom
    loops blocks, ewram
    loops blocks, rom
    loops blocks, rom, .iwram, _in_iwram
    loops stores, vram
    loops branches, iwram
    loops branches, ewram
    loops calls, ewram
    loops transfers, ewram
    loops transfers, rom
loops_end:
