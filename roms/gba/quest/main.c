/* A game with all that lies between power-on and play: a splash, loading, a title, a menu whose other items
 * answer to the pad, a countdown, and a pause. Its builds differ in how long they load and work. */
#include "hardware.h"

#ifndef LOAD_LINES
#define LOAD_LINES 2000 /* scanlines of loading with no wait */
#endif
#ifndef LOAD_WAITS
#define LOAD_WAITS 3 /* and frames of loading with one each */
#endif
#ifndef WORK_LINES
#define WORK_LINES 20 /* in each tick of play */
#endif
#ifndef WAITS
#define WAITS 1 /* in each tick of play */
#endif
#ifndef IS_LOCKED
#define IS_LOCKED 0 /* no item of the menu leads to play */
#endif

#define KEPT __attribute__((noipa))

enum { SPLASH, TITLE, MENU, OPTIONS, COUNTDOWN, PLAY, PAUSE };
enum { PLAYER, CLOCK, FIRST_ENEMY, ENEMIES = 4, SPRITES = 128 };
enum { SPRITE_WORDS = 4, SPRITE_HIDDEN = 1 << 9, SPRITE_16X16 = 1 << 14, SPRITE_TILE_WORDS = 64 };
enum { SPRITE_TILES = 0x8000, SPRITE_COLOURS = 256 };
enum { MENU_ITEMS = 3, SPLASH_TICKS = 150, COUNTDOWN_TICKS = 150, CONFIRM = KEY_START | KEY_A };

volatile uint8_t scene;
static uint16_t held, pressed;
static uint8_t player_x = 100, player_y = 80, enemy_x[ENEMIES];

IWRAM_CODE static void on_interrupt(void) {
    REG_IF = IRQ_VBLANK;
    BIOS_IRQ_FLAGS |= IRQ_VBLANK;
}

KEPT static void place(int sprite, int x, int y) {
    OAM[sprite * SPRITE_WORDS] = y & 0x7F;
    OAM[sprite * SPRITE_WORDS + 1] = SPRITE_16X16 | (x & 0xFF);
    OAM[sprite * SPRITE_WORDS + 2] = 0;
}

KEPT static void hide_sprites(void) {
    for (int i = 0; i < SPRITES; i++) {
        OAM[i * SPRITE_WORDS] = SPRITE_HIDDEN;
    }
}

KEPT static void work(int lines) {
    while (lines-- > 0) {
        uint16_t line = REG_VCOUNT;
        while (REG_VCOUNT == line) {
            VRAM[0]++;
        }
    }
}

KEPT static void next_tick(void) {
    bios_wait_for_vblank();
    uint16_t keys = ~REG_KEYINPUT & KEY_ALL;
    pressed = keys & ~held;
    held = keys;
}

KEPT static void enter(uint8_t next) {
    scene = next;
    PALETTE[0] = RGB15(next * 4, 8, 24 - next * 4);
}

KEPT static void load(void) {
    hide_sprites();
    PALETTE[0] = 0;
    work(LOAD_LINES);
    for (int i = 0; i < LOAD_WAITS; i++) {
        next_tick();
        work(10);
    }
}

KEPT static void draw_splash(int tick) {
    place(PLAYER, tick, 40);
}

KEPT static void draw_title(int tick) {
    place(PLAYER, 112, tick);
}

KEPT static void draw_countdown(int tick) {
    place(CLOCK, tick, 0);
}

KEPT static void run_options(void) {
    enter(OPTIONS);
    for (int volume = 100; !(pressed & KEY_B); next_tick()) {
        volume += !!(held & KEY_RIGHT) - !!(held & KEY_LEFT);
        place(PLAYER, volume, 60);
    }
}

KEPT static void draw_cursor(int item) {
    place(PLAYER, 80, 40 + item * 20);
}

KEPT static void run_menu(void) {
    for (int item = 0;;) {
        enter(MENU);
        draw_cursor(item);
        next_tick();
        if (pressed & KEY_DOWN) {
            item = (item + 1) % MENU_ITEMS;
        } else if (pressed & KEY_UP) {
            item = (item + MENU_ITEMS - 1) % MENU_ITEMS;
        } else if (pressed & CONFIRM && !IS_LOCKED) {
            if (item == 0) {
                return;
            }
            run_options();
        }
    }
}

KEPT static void pause_on_start(void) {
    if (!(pressed & KEY_START)) {
        return;
    }
    uint8_t paused = scene;
    enter(PAUSE);
    do {
        next_tick();
    } while (!(pressed & KEY_START));
    enter(paused);
}

KEPT static void move_player(void) {
    player_x += !!(held & KEY_RIGHT) - !!(held & KEY_LEFT);
    player_y += !!(held & KEY_DOWN) - !!(held & KEY_UP);
    place(PLAYER, player_x, player_y);
}

KEPT static void move_enemy(int enemy) {
    enemy_x[enemy] += enemy + 1;
    place(FIRST_ENEMY + enemy, enemy_x[enemy], 16 * enemy);
}

KEPT static void update_play(void) {
    move_player();
    for (int i = 0; i < ENEMIES; i++) {
        move_enemy(i);
    }
    work(WORK_LINES);
}

static void start_console(void) {
    hide_sprites();
    for (int i = 0; i < SPRITE_TILE_WORDS; i++) {
        VRAM[SPRITE_TILES + i] = 0x1111;
    }
    PALETTE[SPRITE_COLOURS + 1] = RGB15(31, 31, 31);
    REG_DISPCNT = DISPCNT_OBJ | DISPCNT_OBJ_1D;
    BIOS_IRQ_HANDLER = on_interrupt;
    REG_DISPSTAT = DISPSTAT_VBLANK_IRQ;
    REG_IE = IRQ_VBLANK;
    REG_IME = 1;
}

int main(void) {
    start_console();
    load();
    enter(SPLASH);
    for (int tick = 0; tick < SPLASH_TICKS; tick++) {
        next_tick();
        draw_splash(tick);
    }
    load();
    enter(TITLE);
    for (int tick = 0; tick == 0 || !(pressed & KEY_START); tick++) {
        next_tick();
        draw_title(tick);
    }
    run_menu();
    load();
    enter(COUNTDOWN);
    for (int tick = 0; tick < COUNTDOWN_TICKS; tick++) {
        next_tick();
        pause_on_start();
        draw_countdown(tick);
    }
    enter(PLAY);
    for (;;) {
        for (int i = 0; i < WAITS; i++) {
            next_tick();
        }
        pause_on_start();
        update_play();
    }
}
