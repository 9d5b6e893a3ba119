/* The part that each console's faults ROM shares. It shows a still maze, and a test plants a fault in the
 * picture by writing to one of these. Include it in one file. */
#include <stdint.h>

volatile uint8_t shift;   /* moves the whole picture up, in pixels */
volatile uint8_t slip;    /* moves the maze up and leaves the sprite, where there is one */
volatile uint8_t drift;   /* is added to `shift` in each frame */
volatile uint8_t tint;    /* turns the walls, palette entry WALL, from green to red */
volatile uint8_t blemish; /* puts a solid block in one cell */
volatile uint8_t costume; /* makes the sprite, where there is one, a solid block */
volatile uint8_t maze;    /* draws another maze */
volatile uint16_t ready;  /* is READY once the maze is drawn; a BIOS may leave anything here before */

enum { READY = 12345 };
enum { FLOOR = 1, WALL = 2, BLOCK = 3, FIGURE = 4 };                             /* palette entries */
enum { ACROSS_TILE = 1, DOWN_TILE = 2, BLOCK_TILE = 3, FIGURE_TILE = 4, TILES }; /* tile 0 is clear */
enum { BLEMISH_COLUMN = 5, BLEMISH_ROW = 7, SPRITE_X = 100, SPRITE_Y = 90 };

static uint16_t noise;

static void start_maze(void) {
    noise = 0xACE1 + maze;
}

static uint8_t next_tile(void) {
    noise ^= noise << 7;
    noise ^= noise >> 9;
    noise ^= noise << 8;
    return noise & 1 ? ACROSS_TILE : DOWN_TILE;
}

/* The palette entry of a tile's pixel. */
static uint8_t tile_pixel(uint8_t tile, uint8_t x, uint8_t y) {
    switch (tile) {
    case ACROSS_TILE:
        return y < 2 ? WALL : FLOOR;
    case DOWN_TILE:
        return x < 2 ? WALL : FLOOR;
    case BLOCK_TILE:
        return BLOCK;
    default:
        return tile == FIGURE_TILE ? FIGURE : 0;
    }
}
