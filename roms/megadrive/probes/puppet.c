/* Writes to the VDP whatever a test puts into `script`, at the start of a vertical blank. On every frame it
   also reads both pads as six-button ones, and adds 1 to the first byte of battery RAM if asked to. */
#include "megadrive.h"

#define PORTS ((volatile uint16_t *)0xC00000)
#define PAD_DATA ((volatile uint16_t *)0xA10002)
#define PAD_DIRECTION ((volatile uint16_t *)0xA10008)
#define BATTERY (*(volatile uint8_t *)0x200001)

enum { SELECT_PIN = 0x40, EXTRA_PHASE = 6, PHASES = 8 };

volatile struct { uint16_t port, word; /* the port as an offset in bytes */ } script[256];
volatile uint16_t script_length;
volatile uint16_t dma_source[0x4000];

/* Mode, X, Y and Z from bit 11 down, above the bits of pad_read. */
volatile uint16_t pads[2];
volatile uint16_t counts_in_battery;

/* A six-button pad gives its other buttons the fourth time that the pin goes high. */
static uint16_t read_six_buttons(uint16_t pad) {
    uint16_t phases[PHASES];
    PAD_DIRECTION[pad] = SELECT_PIN;
    for (int phase = 0; phase < PHASES; phase++) {
        PAD_DATA[pad] = phase % 2 ? 0 : SELECT_PIN;
        __asm__ volatile("nop\n\tnop");
        phases[phase] = ~PAD_DATA[pad];
    }
    PAD_DATA[pad] = SELECT_PIN;
    return (phases[0] & (PAD_A - 1)) | (phases[1] << 2 & (PAD_A | PAD_START)) |
           (phases[EXTRA_PHASE] & 0x0F) << 8;
}

NAMED_IN_PROFILES static void run_script(void) {
    for (uint16_t i = 0; i < script_length; i++)
        PORTS[script[i].port / 2] = script[i].word;
    script_length = 0;
}

/* SGDK's debug builds have this pointer, which a tool sets after linking. */
const uint32_t MDDBG__SymbolDataPtr = 0;

int main(void) {
    (void)*(const volatile uint32_t *)&MDDBG__SymbolDataPtr;
    dma_source[0] = 0;
    video_init();
    video_show();
    for (;;) {
        wait_for_vblank();
        run_script();
        pads[0] = read_six_buttons(0);
        pads[1] = read_six_buttons(1);
        if (counts_in_battery) {
            BATTERY++;
            counts_in_battery = 0;
        }
    }
}
