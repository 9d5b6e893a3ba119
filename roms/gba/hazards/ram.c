/* Reads of RAM that was never written, and stores past the end of an array. */
#include <stddef.h>

#include "routines.h"

enum { ROW_WORDS = 12, LEVEL_WORDS = 16, RESET_EWRAM = 1, LZ77 = 0x10 };

static EWRAM_DATA volatile uint32_t level[LEVEL_WORDS];
static volatile uint32_t row[ROW_WORDS];
static const uint32_t pattern[2 * ROW_WORDS] = {1, 2, 3};

/* Unpacks to 56 bytes: two plain ones, and then three runs of 18 that repeat them. */
static const uint8_t packed[]
    __attribute__((aligned(4))) = {LZ77, 56, 0, 0, 0x38, 1, 2, 0xF0, 1, 0xF0, 1, 0xF0, 1};

PLANTED void read_unwritten_ram(void) {
    if (!faulty)
        BIOS_CALL_WITH(SWI_RAM_RESET, RESET_EWRAM, 0, 0);
    REG_DISPCNT = 0;
    result = level[3]; /* fault: read_unwritten_ram */
}

PLANTED void dma_from_unwritten_ram(void) {
    if (!faulty)
        dma_copy(level, pattern, LEVEL_WORDS);
    START_DMA(3, level, &result, 1); /* fault: dma_from_unwritten_ram */
    spin(1);
}

PLANTED void bios_copy_of_unwritten_ram(void) {
    if (!faulty)
        BIOS_CALL_WITH(SWI_CPU_FAST_SET, pattern, level, LEVEL_WORDS);
    BIOS_CALL_WITH(SWI_CPU_SET, level, &result, 1); /* fault: bios_copy_of_unwritten_ram */
}

/* Healthy in both builds, since nothing comes of the value. */
PLANTED void ignore_unwritten_ram(void) {
    (void)level[5];
}

PLANTED void set_locals(volatile uint32_t *locals, int count) {
    for (int i = 0; i < count; i++)
        locals[i] = 7;
}

PLANTED void use_stack(void) {
    volatile uint32_t locals[8];
    set_locals(locals, 8);
}

PLANTED void sum_locals(void) {
    volatile uint32_t locals[4];
    set_locals(locals, faulty ? 3 : 4);
    result = locals[3]; /* fault: read_unset_local */
}

/* The local's bytes have been written, but by a call that is over. */
PLANTED void read_unset_local(void) {
    use_stack();
    sum_locals();
}

/* No call has been this deep before, and the BIOS has cleared the top of the stack. */
PLANTED void read_first_local(void) {
    volatile uint32_t locals[24];
    chosen = 0; /* a second call would not be the first to be this deep */
    set_locals(locals + 1, 1);
    set_locals(locals, !faulty);
    result = locals[0]; /* fault: read_first_local */
}

/* Healthy in both builds. */
IWRAM_CODE static void pop_two_words_at_once(void) {
    __asm__ volatile("str r0, [sp, #-8]!\n ldr r0, [sp], #8" : : : "r0", "memory");
}

PLANTED void pop_with_padding(void) {
    pop_two_words_at_once();
}

/* Healthy in both builds. The DMA outlasts the frame, and mGBA then runs the instruction that pops its
 * source. */
PLANTED void fill_from_local(void) {
    enum { WORDS = 0x1000 };
    REG_IME = 0;
    REG_WAITCNT = WAITCNT_FAST_ROM;
    REG_DMADAD(3) = (uint32_t)VRAM;
    while (REG_VCOUNT != SCREEN_HEIGHT - 1) {
    }
    __asm__ volatile("push {r0, r1}\n mov r2, sp\n str r2, [%0]\n str %1, [%0, #8]\n add sp, #8"
                     :
                     : "l"(&REG_DMASAD(3)), "l"(DMA_ENABLE | DMA_WORDS | DMA_SOURCE_FIXED | WORDS)
                     : "r2", "memory");
    REG_IME = 1;
}

PLANTED void overrun_by_loop(void) {
    for (int i = 0, count = ROW_WORDS + faulty; i < count; i++)
        row[i] = 0; /* fault: overrun_by_loop */
}

PLANTED void overrun_by_countdown(void) {
    for (int i = ROW_WORDS - 1 + faulty; i >= 0; i--)
        row[i] = 0; /* fault: overrun_by_countdown */
}

PLANTED void overrun_by_dma(void) {
    START_DMA(3, pattern, row, DMA_WORDS | (ROW_WORDS + faulty)); /* fault: overrun_by_dma */
}

/* CpuFastSet rounds its count up to a multiple of 8. */
PLANTED void overrun_by_fast_set(void) {
    uint32_t words = faulty ? ROW_WORDS : 8;
    BIOS_CALL_WITH(SWI_CPU_FAST_SET, pattern, row, words); /* fault: overrun_by_fast_set */
}

PLANTED void overrun_by_unpacker(void) {
    volatile uint32_t *to = faulty ? row : level;
    BIOS_CALL_WITH(SWI_LZ77, packed, to, 0); /* fault: overrun_by_unpacker */
}

void *memset(void *to, int value, size_t size);

PLANTED void overrun_by_memset(void) {
    memset((void *)row, 0, sizeof row + faulty); /* fault: overrun_by_memset */
    result = row[0];
}

/* The IRQ stack has 160 bytes, and below them lies the main stack. */
IWRAM_CODE static void use_deep_irq_stack(void) {
    volatile uint32_t locals[100];
    locals[0] = REG_IF;
    REG_IF = (uint16_t)locals[0];
}

PLANTED void wait_for_line(uint16_t line) {
    while (REG_VCOUNT != line) {
    }
}

/* It never returns, since its return address is lost too. */
PLANTED void overflow_irq_stack(void) {
    volatile uint32_t kept = 7;
    if (faulty)
        BIOS_IRQ_HANDLER = use_deep_irq_stack;
    for (;;) {
        wait_for_line(0);
        wait_for_line(SCREEN_HEIGHT + 1);
        PALETTE[0] = (uint16_t)kept; /* fault: overflow_irq_stack */
    }
}

const Routine ram_routines[] = {read_unwritten_ram,
                                dma_from_unwritten_ram,
                                bios_copy_of_unwritten_ram,
                                ignore_unwritten_ram,
                                read_unset_local,
                                read_first_local,
                                pop_with_padding,
                                fill_from_local,
                                overrun_by_loop,
                                overrun_by_countdown,
                                overrun_by_dma,
                                overrun_by_fast_set,
                                overrun_by_unpacker,
                                overrun_by_memset,
                                overflow_irq_stack,
                                NULL};
