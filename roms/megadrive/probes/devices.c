/* Functions that use the chips, for a test to call while the game only waits. */
#include "megadrive.h"
#include "sound_ports.h"

static void start_transfer(uint16_t length, uint32_t source, uint32_t command) {
    MD_CONTROL = MD_REGISTER(MD_DMA_LENGTH_LOW, length & 0xFF);
    MD_CONTROL = MD_REGISTER(MD_DMA_LENGTH_HIGH, length >> 8);
    MD_CONTROL = MD_REGISTER(MD_DMA_SOURCE_LOW, source & 0xFF);
    MD_CONTROL = MD_REGISTER(MD_DMA_SOURCE_MIDDLE, source >> 8 & 0xFF);
    MD_CONTROL = MD_REGISTER(MD_DMA_SOURCE_HIGH, source >> 16 & 0xFF);
    MD_CONTROL_LONG = command | MD_START_DMA;
}

uint16_t words[12000];

static void copy_by_dma(void) {
    for (size_t i = 0; i < sizeof words / 2; i++)
        words[i] = i;
    start_transfer(sizeof words / 2, (uint32_t)words >> 1 & 0x7FFFFF, MD_WRITE_VRAM(0));
}

static void fill_by_dma(void) {
    enum { FILL = 0x800000 };
    MD_CONTROL = MD_REGISTER(MD_INCREMENT, 1);
    start_transfer(0x8000, FILL, MD_WRITE_VRAM(0));
    MD_DATA = 0x5555;
    while (MD_CONTROL & MD_STATUS_DMA) {
    }
}

static void write_by_port(void) {
    MD_CONTROL_LONG = MD_WRITE_VRAM(0);
    for (uint16_t i = 0; i < 1000; i++)
        MD_DATA = i;
}

/* The Z80 runs `ld a,0x91; ld (0x7F11),a; ld a,0x40; ld (0x4002),a; ld (0x4003),a; halt`. */
static void write_sound(void) {
    static const uint8_t code[] = {0x3E, 0x91, 0x32, 0x11, 0x7F, 0x3E, 0x40,
                                   0x32, 0x02, 0x40, 0x32, 0x03, 0x40, 0x76};
    take_z80_bus();
    for (size_t i = 0; i < sizeof code; i++)
        Z80_RAM[i] = code[i];
    fm_write(FM_TIMER_A_HIGH, 1);
    fm_write(FM_TIMER_B, 2);
    PSG = 0xB3;
    Z80_BUS = 0;
}

static void let_interrupts_in(void) {
    MD_CONTROL = MD_REGISTER(MD_MODE_1, MD_MODE_1_FULL_COLOUR | MD_MODE_1_HBLANK_INTERRUPT);
    interrupts_on();
    MD_CONTROL = MD_REGISTER(MD_MODE_1, MD_MODE_1_FULL_COLOUR);
}

static volatile uint16_t *volatile odd_pointer = (uint16_t *)0xFF0001;

static void read_odd_address(void) {
    (void)*odd_pointer;
}

volatile uint16_t hblank_count;

INTERRUPT void hblank_handler(void) {
    hblank_count++;
}

/* Only the test refers to the functions, and the linker must keep them. */
void (*volatile kept[])(void) = {copy_by_dma, fill_by_dma,       write_by_port,
                                 write_sound, let_interrupts_in, read_odd_address};

int main(void) {
    (void)kept[0];
    video_init();
    MD_CONTROL = MD_REGISTER(MD_HBLANK_LINES, 0);
    video_show();
    for (;;)
        wait_for_vblank();
}
