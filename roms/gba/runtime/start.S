/* The cartridge header and start-up code. The header has no logo: run gbafix before using a real console. */
#define MODE_IRQ 0x12
#define MODE_SYSTEM 0x1F
#define FIXED_VALUE 0x96

    .section .header, "ax"
    .arm
    .global _start
_start:
    b reset
    .space 156 /* logo */
    .ascii "GOLDFRAME\0\0\0"
    .space 6 /* game and maker codes */
    .byte FIXED_VALUE
    .space 10 /* unit, device, reserved and version */
    .byte (-('G' + 'O' + 'L' + 'D' + 'F' + 'R' + 'A' + 'M' + 'E' + FIXED_VALUE + 0x19)) & 0xFF
    .space 2

/* This must not begin with a branch: mGBA would take a small ROM for a multiboot image. */
    .type reset, %function
reset:
    msr cpsr_c, #MODE_IRQ
    ldr sp, =__sp_irq
    msr cpsr_c, #MODE_SYSTEM
    ldr sp, =__sp_usr

    ldr r0, =__iwram_start
    ldr r1, =__iwram_load
    ldr r2, =__iwram_end
1:  cmp r0, r2
    ldrlo r3, [r1], #4
    strlo r3, [r0], #4
    blo 1b

    mov r3, #0
    ldr r0, =__bss_start
    ldr r2, =__bss_end
2:  cmp r0, r2
    strlo r3, [r0], #4
    blo 2b

    ldr r0, =main
    mov lr, pc
    bx r0
3:  b 3b
    .pool
    .size reset, . - reset
