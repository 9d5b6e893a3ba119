/* A square that the pad moves, with lag of each kind behind a button:

     a       seven late ticks in a row
     down+a  a storm: a lower rate that begins on a black screen, in one function and then in another
     b       one freeze in the middle of play
     up+b    the square glides by itself, at a lower rate
     down+b  a cut scene, which does the same in other colours
     c       another room in the same colours, which is slow to unpack
     up+c    a pause that polls the pad until they are let go
     start   a menu, which is slow to open and to move its cursor

   Only the first four are slowdowns. */
#include "megadrive.h"

enum { TILE_FLOOR = 1, TILE_SQUARE = 2, SPRITE_ORIGIN = 128, PLANE_CELLS = 64 * 32, COLOURS = 3 };
enum { FRAME_TURNS = 5000, LATE_TICKS = 7, MENU_ROW_HEIGHT = 16 };
enum { DARK_TICKS = 30, THUNDER_TICKS = 40, STORM_TICKS = 200, GLIDE_TICKS = 80 };

static const uint16_t daylight[COLOURS] = {0x0420, 0x0642, 0x02CE}, darkness[COLOURS] = {0};
static const uint16_t sunset[COLOURS] = {0x002A, 0x004E, 0x0EEE};
static int16_t player_x = 152, player_y = 104;
static uint16_t held, late_ticks_left, room, storm_tick = STORM_TICKS;

/* A macro, so that its cycles are its user's. */
#define SPIN(frames)                                            \
    for (uint16_t turns = (frames)*FRAME_TURNS; turns; turns--) \
    __asm__ volatile("nop\n\tnop\n\tnop\n\tnop")

static void set_colours(const uint16_t colours[COLOURS]) {
    video_write(MD_WRITE_CRAM(0), colours, COLOURS);
}

static void fill_tile(uint16_t tile, uint16_t pixels) {
    MD_CONTROL_LONG = MD_WRITE_VRAM(tile * TILE_BYTES);
    for (int i = 0; i < TILE_BYTES / 2; i++)
        MD_DATA = pixels;
}

static void draw_floor(void) {
    MD_CONTROL_LONG = MD_WRITE_VRAM(VRAM_PLANE_B);
    for (uint16_t cell = 0; cell < (uint16_t)PLANE_CELLS; cell++)
        MD_DATA = (cell ^ cell >> 6 ^ room) & 2 ? TILE_FLOOR : 0;
}

static void draw_square(int16_t x, int16_t y) {
    uint16_t sprite[] = {y + SPRITE_ORIGIN, 0, TILE_SQUARE, x + SPRITE_ORIGIN};
    video_write(MD_WRITE_VRAM(VRAM_SPRITES), sprite, sizeof sprite / sizeof *sprite);
}

static uint16_t next_presses(void) {
    wait_for_vblank();
    uint16_t before = held;
    held = pad_read(0);
    return held & ~before;
}

NAMED_IN_PROFILES static void explode(void) {
    SPIN(1);
    late_ticks_left--;
}

NAMED_IN_PROFILES static void thunder(void) {
    SPIN(1);
    if (++storm_tick == DARK_TICKS)
        set_colours(daylight);
}

NAMED_IN_PROFILES static void rain(void) {
    SPIN(1);
    storm_tick++;
}

static void begin_storm(void) {
    storm_tick = 0;
    set_colours(darkness);
}

NAMED_IN_PROFILES static void find_path(void) {
    SPIN(3);
}

NAMED_IN_PROFILES static void glide(void) {
    if (held & PAD_DOWN)
        set_colours(sunset);
    for (int tick = 0; tick < GLIDE_TICKS; tick++) {
        SPIN(1);
        draw_square(player_x, (int16_t)(player_y + tick));
        wait_for_vblank();
    }
    set_colours(daylight);
}

NAMED_IN_PROFILES static void unpack_room(void) {
    SPIN(3);
    room ^= 2;
    draw_floor();
}

NAMED_IN_PROFILES static void draw_menu(uint16_t row) {
    SPIN(2);
    draw_square(0, (int16_t)(row * MENU_ROW_HEIGHT));
}

NAMED_IN_PROFILES static void pause_while_held(void) {
    while (pad_read(0) == held)
        continue;
}

static void run_menu(void) {
    draw_menu(0);
    for (uint16_t row = 0, pressed; !((pressed = next_presses()) & PAD_START);) {
        if (pressed & (PAD_UP | PAD_DOWN)) {
            row ^= 1;
            draw_menu(row);
        }
    }
}

int main(void) {
    video_init();
    set_colours(daylight);
    fill_tile(TILE_FLOOR, 0x1111);
    fill_tile(TILE_SQUARE, 0x2222);
    draw_floor();
    video_show();
    for (;;) {
        uint16_t pressed = next_presses();
        player_x += pad_axis(held, PAD_LEFT, PAD_RIGHT, 1);
        player_y += pad_axis(held, PAD_UP, PAD_DOWN, 1);
        draw_square(player_x, player_y);
        if (late_ticks_left)
            explode();
        else if (storm_tick < THUNDER_TICKS)
            thunder();
        else if (storm_tick < STORM_TICKS)
            rain();
        else if (pressed & PAD_A && held & PAD_DOWN)
            begin_storm();
        else if (pressed & PAD_A)
            late_ticks_left = LATE_TICKS;
        else if (pressed & PAD_B && held & (PAD_UP | PAD_DOWN))
            glide();
        else if (pressed & PAD_B)
            find_path();
        else if (held == (PAD_UP | PAD_C))
            pause_while_held();
        else if (pressed & PAD_C)
            unpack_room();
        else if (pressed & PAD_START)
            run_menu();
    }
}
