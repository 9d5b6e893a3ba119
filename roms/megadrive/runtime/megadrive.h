/* What the ROMs in this folder need of the console: a screen, the pad and the vertical blank. No sound. */
#ifndef MEGADRIVE_H
#define MEGADRIVE_H

#include "scroll_map.h"
#include "vdp_ports.h"

#include <stdbool.h>
#include <stddef.h>

enum { SCREEN_WIDTH = 320, SCREEN_HEIGHT = 224, TILE_BYTES = 32 };

/* Where video_init puts the tables. The 1,408 tiles below the first are the program's. */
enum {
    VRAM_WINDOW = 0xB000,
    VRAM_PLANE_A = 0xC000,
    VRAM_PLANE_B = 0xE000,
    VRAM_SPRITES = 0xF000,
    VRAM_HSCROLL = 0xFC00,
};

enum {
    PAD_UP = 0x01,
    PAD_DOWN = 0x02,
    PAD_LEFT = 0x04,
    PAD_RIGHT = 0x08,
    PAD_B = 0x10,
    PAD_C = 0x20,
    PAD_A = 0x40,
    PAD_START = 0x80,
};

/* Clang only lints this code, and does not know GCC's attribute. */
#ifdef __clang__
#define INTERRUPT
#else
#define INTERRUPT __attribute__((interrupt_handler))
#endif

/* Keeps a function from being inlined, so that a budget can name it. */
#define NAMED_IN_PROFILES __attribute__((noinline))

/* Define any of these to replace the default. By default the vertical blank is counted, an exception hangs,
 * and the others return at once. A vblank_handler of your own must add 1 to vblank_count. */
INTERRUPT void vblank_handler(void);
INTERRUPT void hblank_handler(void);
INTERRUPT void trap_handler(void);
INTERRUPT void exception_handler(void);

extern volatile uint16_t vblank_count;

/* Sets up 320x224 with 64x32 planes, clears all video memory, and leaves the display and interrupts off. */
void video_init(void);

/* Turns on the display and the vertical interrupt, at the start of the next vertical blank. */
void video_show(void);

/* Writes `count` words from where `command` (MD_WRITE_VRAM and the like) points. */
void video_write(uint32_t command, const uint16_t *words, uint16_t count);

/* Loads a map's tiles and colours where its cells look for them, once `tile_base` is added. */
void video_load(const ScrollArt *art, uint16_t tile_base);

/* Returns early in the next vertical blank. Needs video_show. */
void wait_for_vblank(void);

/* The PAD_ buttons that are down on pad 0 or 1. */
uint16_t pad_read(uint16_t pad);

/* -speed, 0 or speed, by which of two opposite buttons is down. */
static inline int16_t pad_axis(uint16_t pad, uint16_t less, uint16_t more, int16_t speed) {
    return (pad & more ? speed : 0) - (pad & less ? speed : 0);
}

static inline void interrupts_on(void) {
    __asm__ volatile("move.w #0x2000, %%sr" ::: "memory");
}

static inline void interrupts_off(void) {
    __asm__ volatile("move.w #0x2700, %%sr" ::: "memory");
}

/* GCC calls these for struct copies and initialisers, even in a freestanding program. */
void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);

#endif
