/* Stands in for the ROM of a Philips disk drive, which may not be shipped: runs the disk's boot sector. */
#include <stdint.h>

/* The WD2793 controller, and the lines around it. */
#define COMMAND (*(volatile uint8_t *)0x7FF8)
#define SECTOR (*(volatile uint8_t *)0x7FFA)
#define DATA (*(volatile uint8_t *)0x7FFB)
#define SIDE (*(volatile uint8_t *)0x7FFC)
#define DRIVE (*(volatile uint8_t *)0x7FFD)
#define REQUESTS (*(volatile uint8_t *)0x7FFF)

enum { MOTOR_ON = 0x80, READ_SECTOR = 0x80, NO_DATA_YET = 0x80, BOOT_CODE = 0x1E, BOOT_CODE_END = 0x80 };

enum { SPIN_UP = 10000 };

uint8_t sector[BOOT_CODE_END];

void main(void) {
    __asm__("di");
    DRIVE = MOTOR_ON;
    /* A read straight after the motor starts finds no sector. */
    for (volatile uint16_t i = 0; i < SPIN_UP; i++) {
    }
    SIDE = 0;
    SECTOR = 1;
    COMMAND = READ_SECTOR;
    uint8_t *next = sector;
    for (uint8_t left = sizeof sector; left; left--) {
        while (REQUESTS & NO_DATA_YET) {
        }
        *next++ = DATA;
    }
    ((void (*)(void))(sector + BOOT_CODE))();
}
