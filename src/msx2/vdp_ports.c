/* Not vdp.c, since MSXgl has a file of that name and puts all objects in one folder. */
#include "vdp.h"

enum { WRITE_REGISTER = 0x80, NAME_TABLE_MASK = 0x1F };

/* The control port takes pairs of bytes, and the BIOS's interrupt handler must not come between them. */
#define WRITE_CONTROL(first, second) (vdp_control_port = (first), vdp_control_port = (second))

void vdp_set_register(uint8_t index, uint8_t value) {
    __asm__("di");
    WRITE_CONTROL(value, index | WRITE_REGISTER);
    __asm__("ei");
}

uint8_t vdp_status(uint8_t index) {
    __asm__("di");
    WRITE_CONTROL(index, VDP_R_STATUS | WRITE_REGISTER);
    uint8_t status = vdp_control_port;
    /* The interrupt handler expects status register 0. */
    WRITE_CONTROL(0, VDP_R_STATUS | WRITE_REGISTER);
    __asm__("ei");
    return status;
}

void vdp_set_screen5(void) {
    vdp_set_register(VDP_R_MODE1, VDP_MODE1_BLANK_INTERRUPT);
    vdp_set_register(VDP_R_MODE0, VDP_MODE0_GRAPHIC4);
    vdp_set_register(VDP_R_MODE2, VDP_MODE2_64K_CHIPS | VDP_MODE2_NO_SPRITES);
    vdp_set_register(VDP_R_MODE3, VDP_MODE3_212_LINES | (RG9SAV & VDP_MODE3_50HZ));
    vdp_set_register(VDP_R_BACKDROP, 0);
    vdp_show_page(0);
}

void vdp_enable_display(void) {
    vdp_set_register(VDP_R_MODE1, VDP_MODE1_DISPLAY | VDP_MODE1_BLANK_INTERRUPT);
}

void vdp_show_page(uint8_t page) {
    vdp_set_register(VDP_R_NAME_TABLE, page << 5 | NAME_TABLE_MASK);
}

void vdp_set_palette(const uint16_t *colors) {
    vdp_set_register(VDP_R_PALETTE, 0);
    /* The port takes the bytes in the order that memory has them. */
    const uint8_t *byte = (const uint8_t *)colors;
    for (uint8_t left = 2 * 16; left; left--) {
        vdp_palette_port = *byte++;
    }
}

void vdp_seek(const VdpAddress *address) {
    const uint8_t *byte = &address->bank;
    __asm__("di");
    WRITE_CONTROL(*byte++, VDP_R_VRAM_BANK | WRITE_REGISTER);
    WRITE_CONTROL(*byte++, *byte);
    __asm__("ei");
}

void vdp_wait_engine(void) {
    while (vdp_status(2) & VDP_STATUS2_BUSY) {
    }
}

/* In assembly because C cannot say `outi`, which halves the cost of a command. HL holds the argument. The
 * engine idles from the end of its last command to the last `outi`, so all else is done outside. */
void vdp_run(const VdpCommand *command) __naked {
    (void)command;
    __asm__("1$: ld   a, #32\n"
            "    di\n"
            "    out  (0x99), a\n"
            "    ld   a, #0x80 + 17\n" /* port 0x9B writes register 32 and up */
            "    out  (0x99), a\n"
            "    ld   a, #2\n"
            "    out  (0x99), a\n"
            "    ld   a, #0x80 + 15\n" /* port 0x99 reads status register 2 */
            "    out  (0x99), a\n"
            "    ld   bc, #24 * 256 + 0x9B\n" /* 24 polls, about 4 lines, and then let interrupts in */
            "2$: in   a, (0x99)\n"
            "    rra\n" /* the busy bit to carry */
            "    jr   nc, 3$\n"
            "    djnz 2$\n"
            "    call 4$\n"
            "    jr   1$\n"
            "3$:\n"
            "    .rept 15\n"
            "    outi\n"
            "    .endm\n"
            "4$: xor  a\n"
            "    out  (0x99), a\n"
            "    ld   a, #0x80 + 15\n"
            "    ei\n" /* takes effect after the next instruction */
            "    out  (0x99), a\n"
            "    ret\n");
}

void vdp_wait_blank(void) {
    uint8_t before = (uint8_t)JIFFY;
    while ((uint8_t)JIFFY == before) {
        __asm__("halt");
    }
}
