/* Does at random all that a skip of drawing, sound or waiting could get wrong, and folds all that it can read
   of the chips into `checksum`. */
#include "megadrive.h"
#include "sound_ports.h"

enum { SPRITES = 6, SOLID_TILES = 17, PLANE_CELLS = 64 * 32, SPRITE_ORIGIN = 128, TALL_AND_WIDE = 0x0F00 };
enum { STATUS_COLLISION = 0x20, INTERLACE = 0x02, DOUBLE_INTERLACE = 0x06 };
enum { RUNNING = MD_MODE_2_MEGA_DRIVE | MD_MODE_2_VBLANK_INTERRUPT | MD_MODE_2_DISPLAY };

volatile uint32_t checksum;
volatile uint16_t ticks, collisions, timer_flags;
static volatile uint16_t change_in_mid_frame;
static uint16_t seed = 1;

static uint16_t next_random(void) {
    seed ^= seed << 7;
    seed ^= seed >> 9;
    seed ^= seed << 8;
    return seed;
}

static bool one_in(uint16_t count) {
    return next_random() % count == 0;
}

static void note(uint16_t value) {
    checksum = (checksum << 1 | checksum >> 31) + value;
}

INTERRUPT void hblank_handler(void) {
    MD_CONTROL = change_in_mid_frame;
    MD_CONTROL = MD_REGISTER(MD_MODE_1, MD_MODE_1_FULL_COLOUR);
}

static uint16_t random_mode_4(void) {
    uint16_t mode = one_in(2) ? MD_MODE_4_H40 : 0;
    if (one_in(4))
        mode |= MD_MODE_4_SHADOW_HIGHLIGHT;
    if (one_in(6))
        mode |= one_in(2) ? INTERLACE : DOUBLE_INTERLACE;
    return MD_REGISTER(MD_MODE_4, mode);
}

static uint16_t random_mode_3(void) {
    return MD_REGISTER(MD_MODE_3, next_random() & (MD_MODE_3_HSCROLL_BY_LINE | MD_MODE_3_VSCROLL_BY_COLUMN));
}

static void plan_change_in_mid_frame(void) {
    uint16_t changes[] = {random_mode_3(), random_mode_4(),
                          MD_REGISTER(MD_MODE_2, RUNNING - MD_MODE_2_DISPLAY),
                          MD_REGISTER(MD_BACKDROP, next_random() % 16)};
    change_in_mid_frame = changes[next_random() % 4];
    MD_CONTROL = MD_REGISTER(MD_HBLANK_LINES, next_random() % SCREEN_HEIGHT);
    MD_CONTROL = MD_REGISTER(MD_MODE_1, MD_MODE_1_FULL_COLOUR | MD_MODE_1_HBLANK_INTERRUPT);
}

/* One that hangs over an edge can collide with what it left there on the line before. */
static void place_sprites(void) {
    static const int16_t edges[] = {0, 256, 320, 100};
    uint16_t count = 1 + next_random() % 2 * (next_random() % SPRITES);
    MD_CONTROL_LONG = MD_WRITE_VRAM(VRAM_SPRITES);
    for (uint16_t i = 1; i <= count; i++) {
        MD_DATA = SPRITE_ORIGIN - 31 + next_random() % 256;
        MD_DATA = TALL_AND_WIDE | (i < count ? i : 0);
        MD_DATA = 1;
        MD_DATA = SPRITE_ORIGIN + edges[next_random() % 4] - 36 + next_random() % 40;
    }
}

static void change_video(void) {
    MD_CONTROL = MD_REGISTER(MD_MODE_2, RUNNING);
    MD_CONTROL = random_mode_3();
    if (one_in(3))
        MD_CONTROL = random_mode_4();
    MD_CONTROL_LONG = MD_WRITE_VRAM(VRAM_HSCROLL);
    for (int i = 0; i < 16; i++)
        MD_DATA = next_random();
    place_sprites();
    if (one_in(3))
        plan_change_in_mid_frame();
}

static void use_timers(void) {
    fm_write(FM_TIMER_A_HIGH, next_random());
    fm_write(FM_TIMER_A_LOW, next_random());
    fm_write(FM_TIMER_B, next_random() | 0xC0);
    fm_write(FM_MODE, next_random());
    for (int i = 0; i < 40; i++) {
        uint8_t status = FM_PORTS[0];
        timer_flags |= status;
        note(status);
    }
    PSG = next_random();
}

static void wait_for_status(uint16_t bit) {
    while (MD_CONTROL & bit) {
    }
    uint16_t status;
    do
        status = MD_CONTROL;
    while (!(status & bit));
    note(status);
}

static void wait_somehow(void) {
    switch (next_random() % 4) {
    case 0:
        wait_for_vblank();
        break;
    case 1:
        /* An interlaced picture shows no odd line there. */
        while (MD_HV_COUNTER >> 8 != SCREEN_HEIGHT + 2) {
        }
        break;
    case 2:
        /* These fill the VDP's queue, in the picture. */
        while (MD_HV_COUNTER >> 8 != 8) {
        }
        MD_CONTROL_LONG = MD_WRITE_VRAM(VRAM_PLANE_A);
        for (int i = 0; i < 8; i++)
            MD_DATA = 1;
        wait_for_status(MD_STATUS_HBLANK);
        wait_for_vblank();
        break;
    default:
        /* With the display off, the status would show a vertical blank for ever. */
        MD_CONTROL = MD_REGISTER(MD_MODE_1, MD_MODE_1_FULL_COLOUR);
        MD_CONTROL = MD_REGISTER(MD_MODE_2, RUNNING);
        wait_for_status(MD_STATUS_VBLANK);
    }
    note(MD_HV_COUNTER);
}

static void fill(uint32_t command, uint16_t words, uint16_t mask, uint16_t bits) {
    MD_CONTROL_LONG = command;
    while (words--)
        MD_DATA = (next_random() & mask) | bits;
}

int main(void) {
    video_init();
    fill(MD_WRITE_VRAM(TILE_BYTES), SOLID_TILES * TILE_BYTES / 2, 0xFFFF, 0x1111);
    fill(MD_WRITE_VRAM(VRAM_PLANE_B), PLANE_CELLS, 0xE00F, 0);
    fill(MD_WRITE_CRAM(0), 64, 0x0EEE, 0);
    take_z80_bus();
    video_show();
    for (;; ticks++) {
        uint16_t status = MD_CONTROL;
        collisions += (status & STATUS_COLLISION) != 0;
        note(status);
        change_video();
        use_timers();
        wait_somehow();
    }
}
