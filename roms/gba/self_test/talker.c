/* Follows a script that a test writes into the ROM, so as to speak as any test framework would. Each line is
 * a letter, which says what to do, and its text. */
#include "hardware.h"

enum { ENABLE = 0xC0DE, SEND = 0x100, BLANK_LINE = 160, RED = 31 };

static const char script[4096] = "SCRIPT-GOES-HERE";
/* In video memory's sprite tiles, which a soft reset leaves alone. */
#define RESUME_AT (*(volatile uint16_t *)0x06010000)

static void say(int level, const volatile char *text) {
    volatile char *line = (volatile char *)0x04FFF600;
    int length = 0;
    *(volatile uint16_t *)0x04FFF780 = ENABLE;
    for (; text[length] != '\n'; length++)
        line[length] = text[length];
    if (length < 256)
        line[length] = '\0';
    *(volatile uint16_t *)0x04FFF700 = (uint16_t)(SEND | level);
}

static void wait_for_blank(void) {
    while (REG_VCOUNT == BLANK_LINE) {
    }
    while (REG_VCOUNT != BLANK_LINE) {
    }
}

__attribute__((noinline)) static void halt_with(int result) {
    register int first __asm__("r0") = result;
    register int second __asm__("r1") = 0;
    register int mode __asm__("r2") = 0;
    __asm__ volatile("swi 0x27" : "+r"(first), "+r"(second), "+r"(mode)::"r3", "memory");
}

static void follow(const volatile char *line) {
    switch (line[0]) {
    case 'w':
        wait_for_blank();
        break;
    case 'c':
        *(volatile uint16_t *)0x05000000 = RED;
        break;
    case 'u':
        *(volatile uint16_t *)0x05000000 = *(volatile uint16_t *)0x02030000;
        break;
    case 'm': /* how agb marks the start and the end of a test */
        *(volatile uint16_t *)0x04FFF800 = 0;
        break;
    case 'h':
        halt_with(line[1] - '0');
        break;
    case 'r':
        __asm__ volatile("swi 0");
        break;
    case 'z':
        __asm__ volatile("mov r0, #1\n mov r1, #0\n swi 6" ::: "r0", "r1", "r3", "cc");
        break;
    case '#':
        break;
    default:
        say(line[0] - '0', line + 1);
    }
}

int main(void) {
    const volatile char *text = script;
    REG_DISPCNT = 0;
    while (text[RESUME_AT]) {
        const volatile char *line = text + RESUME_AT;
        while (text[RESUME_AT++] != '\n') {
        }
        follow(line);
    }
    for (;;)
        wait_for_blank();
}
