/* A square that the pad moves over a chequered floor, with faults behind combinations of buttons:

     up+a     a slow frame           down+b   an illegal instruction    left+c   an address error
     right+c  a jump into nothing    up+b     a reset                   down+c   SYS_die
     left+b   a call of a null pointer

   It logs "ready" once, and "start pressed" for each press of Start. */
#include "kdebug.h"
#include "megadrive.h"

enum { TILE_FLOOR = 1, TILE_SQUARE = 2, SPRITE_ORIGIN = 128, SPRITE_2X2 = 0x0500 };
enum { PLANE_CELLS = 64 * 32, NOWHERE = 0x500000, SLOW_TURNS = 8000 };

void start(void);
void SYS_die(void);

int16_t player_x = 152, player_y = 104;
uint16_t buttons, ticks;

static void fill_tiles(uint16_t first, uint16_t count, uint16_t pixels) {
    MD_CONTROL_LONG = MD_WRITE_VRAM(first * TILE_BYTES);
    for (int i = 0; i < count * (TILE_BYTES / 2); i++)
        MD_DATA = pixels;
}

static void draw_floor(void) {
    static const uint16_t colours[] = {0x0420, 0x0642, 0x02CE};
    video_write(MD_WRITE_CRAM(0), colours, sizeof colours / sizeof *colours);
    fill_tiles(TILE_FLOOR, 1, 0x1111);
    fill_tiles(TILE_SQUARE, 4, 0x2222);
    MD_CONTROL_LONG = MD_WRITE_VRAM(VRAM_PLANE_B);
    for (uint16_t cell = 0; cell < (uint16_t)PLANE_CELLS; cell++)
        MD_DATA = (cell ^ cell >> 6) & 2 ? TILE_FLOOR : 0;
}

NAMED_IN_PROFILES static void draw_player(void) {
    uint16_t sprite[] = {player_y + SPRITE_ORIGIN, SPRITE_2X2, TILE_SQUARE, player_x + SPRITE_ORIGIN};
    video_write(MD_WRITE_VRAM(VRAM_SPRITES), sprite, sizeof sprite / sizeof *sprite);
}

NAMED_IN_PROFILES static void move_player(void) {
    player_x += pad_axis(buttons, PAD_LEFT, PAD_RIGHT, 1);
    player_y += pad_axis(buttons, PAD_UP, PAD_DOWN, 1);
}

NAMED_IN_PROFILES static void slow_work(void) {
    for (uint16_t turn = 0; turn < (uint16_t)SLOW_TURNS; turn++)
        __asm__ volatile("nop\n\tnop");
}

NAMED_IN_PROFILES static void run_illegal(void) {
    __asm__ volatile("illegal");
}

NAMED_IN_PROFILES static void read_odd_address(void) {
    __asm__ volatile("tst.w ticks + 1");
}

NAMED_IN_PROFILES static void call_address(uint32_t address) {
    ((void (*)(void))address)();
    ticks = 0;
}

/* Like many an assert screen, it looks idle. */
NAMED_IN_PROFILES void SYS_die(void) {
    kdebug_line("fatal error");
    for (;;)
        wait_for_vblank();
}

NAMED_IN_PROFILES static void check_combinations(void) {
    static volatile uint32_t null;
    if (buttons == (PAD_UP | PAD_A))
        slow_work();
    else if (buttons == (PAD_DOWN | PAD_B))
        run_illegal();
    else if (buttons == (PAD_LEFT | PAD_C))
        read_odd_address();
    else if (buttons == (PAD_RIGHT | PAD_C))
        call_address(NOWHERE);
    else if (buttons == (PAD_LEFT | PAD_B))
        call_address(null);
    else if (buttons == (PAD_UP | PAD_B))
        start();
    else if (buttons == (PAD_DOWN | PAD_C))
        SYS_die();
    ticks++;
}

int main(void) {
    video_init();
    draw_floor();
    video_show();
    kdebug_line("ready");
    for (;;) {
        uint16_t before = buttons;
        buttons = pad_read(0);
        if (buttons & ~before & PAD_START)
            kdebug_line("start pressed");
        move_player();
        draw_player();
        check_combinations();
        wait_for_vblank();
    }
}
