#include <string.h>

#include "console/msx/msx.h"

enum { COUNTER = 0xC000 };

// clang-format off
static const uint8_t cartridge[] = {
    'A', 'B', 0x10, 0x40, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0x06, 0x08, 0xFB, 0x76, 0x10, 0xFC, /*        leave the BIOS's last picture up for 8 frames */
    0x3E, 0x08,                         /*        ld   a,RED                                    */
    0x32, 0xEA, 0xF3,                   /*        ld   (BAKCLR),a                               */
    0x32, 0xEB, 0xF3,                   /*        ld   (BDRCLR),a                               */
    0x3E, 0x01, 0xCD, 0x5F, 0x00,       /*        CHGMOD to screen 1                            */
    0xCD, 0x62, 0x00,                   /*        call CHGCLR                                   */
    0xFB, 0x76,                         /* frame: ei; halt                                      */
    0x21, 0x00, 0xC0, 0x34,             /*        ld   hl,COUNTER; inc (hl)                     */
    0x3E, 0x01, 0xCD, 0xD5, 0x00,       /*        GTSTCK of the first joystick                  */
    0xB7, 0x28, 0xF2,                   /*        or   a; jr z,frame                            */
    0xC7,                               /*        rst  0                                        */
};
// clang-format on

static void write_rom(uint8_t *rom) {
    memcpy(rom, cartridge, sizeof cartridge);
}

const GfTrialRom gf_msx_trial = {write_rom, COUNTER};
