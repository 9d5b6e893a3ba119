/* What the probes share. */
#pragma once

#include <stdbool.h>

#include "hardware.h"

/* Stays a function of its own, under its own name, for a test to find. */
#define PLANTED __attribute__((noipa)) static
/* From Thumb code. */
#define BIOS_CALL(number) __asm__ volatile("swi %0" : : "i"(number) : "r0", "r1", "r2", "r3", "memory")

enum { SWI_SOFT_RESET = 0, SWI_HALT = 2, SWI_VBLANK_INTR_WAIT = 5 };
enum { MODE_4 = 4, IRQ_HBLANK = 1 << 1, DISPSTAT_HBLANK_IRQ = 1 << 4 };

/* Counted by the interrupt handler. */
extern volatile uint32_t blanks;

void enable_interrupts(uint16_t sources);
/* Four cycles a turn: a subtraction and a taken branch, in memory with no waits. */
IWRAM_CODE void spin(uint32_t turns);
/* Prints a line through mGBA's debug registers. */
void print(const char *text);
/* Copies words with DMA channel 3. */
void dma_copy(volatile void *to, const volatile void *from, uint32_t words);

static inline uint16_t keys_down(void) {
    return ~REG_KEYINPUT & KEY_ALL;
}
