#include "probe.h"

#define DEBUG_TEXT ((volatile char *)0x04FFF600)
#define REG_DEBUG_FLAGS IO16(0xFFF700)
#define REG_DEBUG_ENABLE IO16(0xFFF780)
enum { DEBUG_KEY = 0xC0DE, DEBUG_SEND_INFO = 0x103 };

volatile uint32_t blanks;

IWRAM_CODE static void on_interrupt(void) {
    uint16_t raised = REG_IF;
    REG_IF = raised;
    BIOS_IRQ_FLAGS |= raised;
    blanks += raised & IRQ_VBLANK;
}

void enable_interrupts(uint16_t sources) {
    BIOS_IRQ_HANDLER = on_interrupt;
    REG_DISPSTAT = DISPSTAT_VBLANK_IRQ | DISPSTAT_HBLANK_IRQ;
    REG_IE = 0;
    REG_IF = UINT16_MAX;
    REG_IE = sources;
    REG_IME = 1;
}

IWRAM_CODE void spin(uint32_t turns) {
    __asm__ volatile("1: subs %0, %0, #1\n bne 1b" : "+r"(turns) : : "cc");
}

void print(const char *text) {
    REG_DEBUG_ENABLE = DEBUG_KEY;
    for (int i = 0; text[i]; i++)
        DEBUG_TEXT[i] = text[i];
    REG_DEBUG_FLAGS = DEBUG_SEND_INFO;
}

void dma_copy(volatile void *to, const volatile void *from, uint32_t words) {
    REG_DMASAD(3) = (uint32_t)from;
    REG_DMADAD(3) = (uint32_t)to;
    REG_DMACNT(3) = DMA_ENABLE | DMA_WORDS | words;
}
