/* A square that the pad moves left and right. There is no start-up code, so main sets the variables. */
#include <stdint.h>

#define DISPLAY_CONTROL (*(volatile uint16_t *)0x04000000)
#define SCANLINE (*(volatile uint16_t *)0x04000006)
#define KEYS_UP (*(volatile uint16_t *)0x04000130)
#define SCREEN ((volatile uint16_t *)0x06000000)

enum { BITMAP_MODE = 0x0403, KEY_RIGHT = 0x10, KEY_LEFT = 0x20, BLACK = 0, GOLD = 0x1B3F };
enum { WIDTH = 240, HEIGHT = 160, SIZE = 16, TOP = (HEIGHT - SIZE) / 2 };

int16_t square_x;

/* A budget can name only a function that is still there. */
__attribute__((noinline)) static void draw_square(uint16_t colour) {
    for (int y = TOP; y < TOP + SIZE; y++)
        for (int x = square_x; x < square_x + SIZE; x++)
            SCREEN[y * WIDTH + x] = colour;
}

static void wait_for_vblank(void) {
    while (SCANLINE >= HEIGHT) {
    }
    while (SCANLINE < HEIGHT) {
    }
}

int main(void) {
    square_x = 0;
    DISPLAY_CONTROL = BITMAP_MODE;
    for (;;) {
        wait_for_vblank();
        draw_square(BLACK);
        if (!(KEYS_UP & KEY_RIGHT) && square_x < WIDTH - SIZE)
            square_x++;
        if (!(KEYS_UP & KEY_LEFT) && square_x > 0)
            square_x--;
        draw_square(GOLD);
    }
}
