#include "screen.h"

#include "clamp.h"
#include "copy_dma.h"
#include "hardware.h"

enum { SKY_DMA = 0, PALETTE_COLOURS = 256, FADE_ROWS = 64 };

volatile int screen_age;
static ScreenDesc screen;
static const ScreenObjects *objects;
static int hidden_page;
/* A screen's worth above the horizon, one below it, and the row that the last line's DMA fetches. */
static uint16_t sky[2 * SCREEN_HEIGHT + 1];
static const uint16_t *next_sky, *volatile shown_sky;

static void clear_pages(void) {
    static volatile uint32_t zero; /* in RAM, since DMA from a cartridge cannot hold its address still */
    dma_copy(VRAM, &zero, DMA_WORDS | DMA_SOURCE_FIXED | 2 * PAGE_BYTES / sizeof zero);
}

void screen_init(const ScreenDesc *desc, const VoxelTerrain *terrain) {
    REG_WAITCNT = WAITCNT_FAST_ROM;
    REG_DISPCNT = DISPCNT_BLANK | desc->mode;
    clear_pages();
    if (objects)
        objects->forget();
    for (int i = 0; i < PALETTE_COLOURS; i++)
        PALETTE[i] = terrain->palette[i];
    voxel_set_sky(terrain->palette[0], terrain->palette[0]);
    screen = *desc;
    shown_sky = next_sky = sky;
    hidden_page = 1;
    REG_DISPCNT = DISPCNT_BG2 | desc->mode;
}

void screen_turn_over(void) {
    REG_BG2PD = (uint16_t)-AFFINE_ONE;
    REG_BG2Y = (SCREEN_HEIGHT - 1) * AFFINE_ONE;
}

void voxel_set_sky(uint16_t zenith, uint16_t horizon) {
    /* Red and blue go through one multiply and green through another: a game may fade on every frame. */
    enum { RED_BLUE = RGB15(31, 0, 31), GREEN = RGB15(0, 31, 0), SHADES = 32 };
    uint16_t *fade = sky + SCREEN_HEIGHT - FADE_ROWS;
    for (uint16_t *row = sky; row < fade; row++)
        *row = zenith;
    for (unsigned shade = 0; shade < SHADES; shade++) {
        unsigned red_blue = (zenith & RED_BLUE) * (SHADES - shade) + (horizon & RED_BLUE) * shade;
        unsigned green = (zenith & GREEN) * (SHADES - shade) + (horizon & GREEN) * shade;
        for (int i = 0; i < FADE_ROWS / SHADES; i++)
            *fade++ = (uint16_t)((red_blue / SHADES & RED_BLUE) | (green / SHADES & GREEN));
    }
    while (fade < sky + sizeof sky / sizeof *sky)
        *fade++ = horizon;
}

void screen_set_objects(const ScreenObjects *new_objects) {
    objects = new_objects;
}

Probe *screen_probes(const VoxelCamera *camera, int column_bits) {
    static Probe none = {.first = PROBE_END};
    return objects ? objects->begin(camera, column_bits, &none) : &none;
}

int screen_begin(int horizon) {
    next_sky = sky + SCREEN_HEIGHT - clamp(horizon, 0, SCREEN_HEIGHT);
    return hidden_page;
}

const uint16_t *screen_sky(void) {
    return next_sky;
}

/* Colour 0 lets the backdrop through, and a DMA after each line gives that the next row's colour. */
static void start_frame(void) {
    REG_DMACNT(SKY_DMA) = 0;
    PALETTE[0] = shown_sky[0];
    REG_DMASAD(SKY_DMA) = (uintptr_t)(shown_sky + 1);
    REG_DMADAD(SKY_DMA) = (uintptr_t)PALETTE;
    REG_DMACNT(SKY_DMA) = DMA_ENABLE | DMA_AT_HBLANK | DMA_REPEAT | DMA_DESTINATION_FIXED | 1;
    if (screen.place)
        screen.place(screen_age);
}

void voxel_vblank(void) {
    if (!shown_sky)
        return;
    screen_age++;
    start_frame();
}

int voxel_show(void) {
    do
        bios_wait_for_vblank();
    while (screen_age < screen.min_frames);
    int frames = screen_age;
    screen_age = 0;
    REG_DISPCNT ^= DISPCNT_PAGE1;
    hidden_page ^= 1;
    shown_sky = next_sky;
    start_frame();
    if (objects)
        objects->show();
    return frames;
}

int32_t voxel_ground(const VoxelTerrain *terrain, int32_t x, int32_t y) {
    return texel_height(terrain->near[terrain_index(x >> VOXEL_UNIT_BITS, y >> VOXEL_UNIT_BITS)]) *
           VOXEL_UNIT;
}
