/* Routines of known cost, for timing.c. They are assembly so that no compiler changes that cost. Each comment
   gives cycles from Motorola's manual; a routine's total has its return, but not the call of it. */
#define VDP_CONTROL 0xC00004
#define VDP_COUNTER 0xC00008
#define STATUS_DMA 1
#define STATUS_VBLANK 3

.macro routine name
    .globl \name
    .type \name, @function
\name:
    .pushsection .rodata.planted, "a"
    .long \name
    .popsection
.endm

.macro end name
    .size \name, . - \name
.endm

.macro spin turns /* 8 + 10 a turn + 4 */
    move.w #\turns - 1, %d0
0:  dbra %d0, 0b
.endm

    .section .rodata.planted, "a"
    .balign 2
    .globl planted
planted:
    .long lines_on, timed_section

    .bss
    .globl counter_before, counter_after
counter_before: .space 2
counter_after: .space 2
saved_sp: .space 4

    .text
routine do_nothing /* 16 */
    rts
end do_nothing

routine counted_loop /* 8 + 1000 * (4 + 10) + 4 + 16 = 14,028 */
    move.w #999, %d0
1:  nop
    dbra %d0, 1b
    rts
end counted_loop

routine long_loop /* 60,028: it runs well into the picture, where the lines interrupt it */
    spin 6000
    rts
end long_loop

routine slow_frame /* 150,028 */
    spin 15000
    rts
end slow_frame

routine tail_caller /* 4 + 12 + counted_loop = 14,044 */
    nop
    jmp (counted_loop).l
end tail_caller

routine start_recursion /* 4 + 18 + recurse + 16 = 252 */
    moveq #4, %d0
    bsr.s recurse
    rts
end start_recursion

routine recurse /* 4 * (4 + 8 + 18 + 16) + 4 + 10 + 16 = 214 */
    subq.w #1, %d0
    bmi.s 1f
    bsr.s recurse
1:  rts
end recurse

routine every_call /* 12 + 18 + 18 + 16 + 18 + 18 + 20 + 18 + 4 + 22 + 22, 9 * 16 in callees, + 16 = 346 */
    lea (do_nothing).l, %a0
    bsr.s 1f
    bsr.w do_nothing
    jsr (%a0)
    jsr (0:w, %a0)
    jsr (do_nothing).w
    jsr (do_nothing).l
    jsr (do_nothing, %pc)
    moveq #0, %d0
    jsr (%a0, %d0.w)
    jsr (1f, %pc, %d0.w)
    rts
1:  rts
end every_call

/* Leaves two calls unfinished, as longjmp does. */
routine jump_out /* 20 + 18 + 18 + 20 + 10 + 18 + 14,028 + 16 = 14,148 */
    move.l %sp, (saved_sp).l
    bsr.s dive
landing:
    bsr.w counted_loop
    rts
end jump_out

routine dive
    bsr.w dive_deeper
    rts
end dive

routine dive_deeper
    move.l (saved_sp).l, %sp
    bra.s landing
end dive_deeper

/* Each interrupt that the mask held up starts inside the instruction that lifts it. */
routine masked_loop /* 16 + 60,012 + 16 + 16 = 60,060 */
    move.w #0x2700, %sr
    spin 6000
    move.w #0x2000, %sr
    rts
end masked_loop

routine call_trap
    trap #0
    rts
end call_trap

/* Reads the counter within the picture, where its lines are not ambiguous, around a call. */
routine time_by_counter
    spin 2500
    move.w VDP_COUNTER, counter_before
    bsr.w counted_loop
    move.w VDP_COUNTER, counter_after
    rts
end time_by_counter

routine poll_dma
    move.l #0x93009410, VDP_CONTROL /* 4,096 bytes */
    move.w #0x97C0, VDP_CONTROL /* copied within VRAM */
    move.l #0x000000C1, VDP_CONTROL /* to 0x4000 */
1:  move.w VDP_CONTROL, %d0
    btst #STATUS_DMA, %d0
    bne.s 1b
    rts
end poll_dma

routine drop_privilege
    move.w #0x0000, %sr
    move.w #0x2000, %sr
end drop_privilege

routine jump_to_odd
    jmp (counted_loop + 1).l
end jump_to_odd

routine divide_by_zero
    moveq #0, %d1
    divu %d1, %d0
    rts
end divide_by_zero

routine jump_to_empty_ram
    jmp 0xFF8000
end jump_to_empty_ram

/* As SGDK's SYS_reset does, which never passes the reset vector. */
routine restart_softly
    move.w #0x2700, %sr
    move.l (0).w, %sp
    jmp main
end restart_softly

routine wait_by_halt
    stop #0x2000
    rts
end wait_by_halt

routine wait_by_flag
    move.w vblank_count, %d0
1:  cmp.w vblank_count, %d0
    beq.s 1b
    rts
end wait_by_flag

/* As GCC lays a loop out for size: its way out lies within it, and does some work here. */
routine wait_round_exit
    move.w vblank_count, %d1
1:  cmp.w vblank_count, %d1
    beq.s 2f
    spin 100
    rts
2:  nop
    bra.s 1b
end wait_round_exit

/* As GCC compiles SGDK's VDP_waitVBlank: for the picture, and then for the blank. */
routine wait_by_register
    lea VDP_CONTROL, %a0
1:  move.w (%a0), %d0
    btst #STATUS_VBLANK, %d0
    bne.s 1b
2:  moveq #1 << STATUS_VBLANK, %d0
    and.w (%a0), %d0
    beq.s 2b
    rts
end wait_by_register

routine wait_by_line
1:  cmp.b #224, VDP_COUNTER
    beq.s 1b
2:  cmp.b #224, VDP_COUNTER
    bne.s 2b
    rts
end wait_by_line

routine wait_by_calls
1:  bsr.w is_blanking
    tst.b %d0
    bne.s 1b
2:  bsr.w is_blanking
    tst.b %d0
    bne.s 3f
    bra.s 2b
3:  rts
end wait_by_calls

routine is_blanking
    move.w VDP_CONTROL, %d0
    lsr.w #STATUS_VBLANK, %d0
    and.w #1, %d0
    rts
end is_blanking

/* No interrupt can end this, so it is a hang and no wait. */
routine hang
    move.w #0x2700, %sr
    bra.w wait_by_flag
end hang

    .section .ram_text, "ax"
routine loop_in_ram /* 1,028 */
    spin 100
    rts
end loop_in_ram
