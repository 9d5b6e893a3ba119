#include "watched.h"

/* `word` is as wide as a pointer, which one instruction stores. */
volatile uintptr_t word;
volatile uint8_t bytes[4], loaded, copy, mirrored;
volatile uint32_t by_dma[4], by_bios[4];

KEPT static void store_word(void) {
    word = (uintptr_t)0x12345678UL;
}

KEPT static void store_bytes(void) {
    bytes[1] = 1;
    bytes[2] = 2;
    bytes[3] = 3;
}

KEPT static void load_byte(void) {
    copy = loaded;
}

#if defined(__m68k__)
enum { MIRROR_DISTANCE = -0x10000 };
#elif defined(__arm__)
enum { MIRROR_DISTANCE = 0x8000 };
#else
enum { MIRROR_DISTANCE = 0 };
#endif

KEPT static void store_in_mirror(void) {
    volatile uintptr_t address = (uintptr_t)&mirrored;
    *(volatile uint8_t *)(address + MIRROR_DISTANCE) = 9;
}

#if defined(__arm__)
static const uint32_t pattern[4] = {1, 2, 3, 4};

KEPT static void copy_by_dma(void) {
    enum { DMA3 = 0x040000D4, WORDS = 1 << 26, ENABLE_BIT = 31 };
    volatile uint32_t *dma = (volatile uint32_t *)DMA3;
    dma[0] = (uintptr_t)pattern;
    dma[1] = (uintptr_t)by_dma;
    dma[2] = 1U << ENABLE_BIT | WORDS | 4;
    __asm__ volatile("nop\nnop");
}

KEPT static void copy_by_bios(void) {
    enum { WORDS = 1 << 26 };
    register const uint32_t *from __asm__("r0") = pattern;
    register volatile uint32_t *to __asm__("r1") = by_bios;
    register uint32_t control __asm__("r2") = WORDS | 4;
    __asm__ volatile("swi 0x0B @ CpuSet" : "+r"(from), "+r"(to), "+r"(control) : : "r3", "memory");
}
#endif

void make_accesses(void) {
    store_word();
    store_bytes();
    load_byte();
    store_in_mirror();
#if defined(__arm__)
    copy_by_dma();
    copy_by_bios();
#endif
}
