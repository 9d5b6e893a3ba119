/* A test ROM: shows seeded random scenes with objects, each first by the library and then by plain_scene.c.
 * `pictures` counts both, as each comes to stand on the screen. */
#include <stddef.h>

#include "interrupt.h"
#include "plain_scene.h"
#include "random_bits.h"
#include "ray.h"
#include "screen.h"

extern const VoxelTerrain island;
extern const VoxelSprite ring, tower;

volatile uint32_t pictures, miscounts;
EWRAM_DATA static Scene scene;
EWRAM_DATA static VoxelSprite noise; /* shows a texel that is out of place anywhere */

static void make_noise(void) {
    for (int tile = 0; tile < SPRITE_TILES; tile++)
        for (int row = 0; row < SPRITE_TILE_SIDE; row++)
            noise.tiles[tile].rows[row] = (uint32_t)random_bits(16) << 16 | (uint32_t)random_bits(16);
    for (int i = 0; i < SPRITE_COLOURS * SPRITE_COLOURS; i++)
        OBJ_PALETTE[i] = (uint16_t)random_bits(15);
}

/* Mostly in view, and of about `pixels` a side. */
static VoxelObject random_object(int pixels) {
    static const VoxelSprite *const sprites[8] = {&noise, &noise, &noise, &noise,
                                                  &noise, &ring,  &tower, NULL};
    const VoxelCamera *camera = &scene.camera;
    int32_t depth = (random_bits(17) + random_bits(13)) >> random_bits(2);
    int32_t aside = depth * (random_bits(8) - 128) / 110;
    int32_t forward_x = cosine(camera->yaw) >> 4, forward_y = sine(camera->yaw) >> 4;
    VoxelObject object = {.x = camera->x + ((depth * forward_x - aside * forward_y) >> (SINE_BITS - 4)),
                          .y = camera->y + ((depth * forward_y + aside * forward_x) >> (SINE_BITS - 4)),
                          .size = depth * (pixels * random_bits(8) >> 7) / FOCAL_LENGTH,
                          .sprite = sprites[random_bits(3)],
                          .palette = (uint8_t)random_bits(4)};
    int middle_row = random_bits(8) - 32;
    object.height = random_bits(1) ? voxel_ground(&island, object.x, object.y)
                                   : camera->height + (camera->horizon - middle_row) * depth / FOCAL_LENGTH -
                                         object.size / 2;
    return object;
}

/* The hardware drops sprites from a line that has too many, which plain_scene.c does not follow.
 * False if this object might be one too many. */
static bool fits_lines(const VoxelObject *object, uint16_t *line_cycles) {
    enum { LINE_CYCLES = 1210 - 2 * OAM_ENTRIES };
    Square square;
    if (!plain_square(&scene.camera, object, &square))
        return true;
    int box = 2 * SPRITE_TILE_SIDE;
    while (box < square.side)
        box *= 2;
    int cycles = 10 + 2 * box, first = square.top + square.side / 2 - box / 2;
    for (int pass = 0; pass < 2; pass++) {
        for (int y = first < 0 ? 0 : first; y < first + box && y < SCREEN_HEIGHT; y++) {
            if (pass == 0 && line_cycles[y] + cycles > LINE_CYCLES)
                return false;
            line_cycles[y] += pass * cycles;
        }
    }
    return true;
}

static void make_scene(void) {
    VoxelCamera *camera = &scene.camera;
    *camera = (VoxelCamera){.x = random_bits(20) - (1 << 19),
                            .y = random_bits(20) - (1 << 19),
                            .yaw = (uint16_t)random_bits(16),
                            .horizon = (int16_t)random_bits(7)};
    camera->height = voxel_ground(&island, camera->x, camera->y) + 8 * VOXEL_UNIT + random_bits(14);
    scene.terrain = &island;
    scene.count = 0;
    uint16_t line_cycles[SCREEN_HEIGHT] = {0};
    int pixels = 10 << pictures / 2 % 4;
    for (int tries = 0; tries < 4 * SCENE_OBJECTS && scene.count < SCENE_OBJECTS; tries++) {
        scene.objects[scene.count] = random_object(pixels);
        scene.count += fits_lines(&scene.objects[scene.count], line_cycles);
    }
}

static void hold_picture(void) {
    bios_wait_for_vblank();
    pictures++;
    bios_wait_for_vblank();
    bios_wait_for_vblank();
}

static void show_by_library(void) {
    voxel_init(&island);
    voxel_set_objects(scene.objects, scene.count);
    voxel_show();
    /* A late start makes the display merge columns. */
    for (int start = random_bits(7); screen_line() < start;)
        continue;
    voxel_render(&scene.camera);
    voxel_show();
    hold_picture();
}

static void show_plainly(void) {
    enum { BITMAP_MODE = 3 };
    miscounts += plain_scene_paint(&scene) != voxel_objects_shown();
    bios_wait_for_vblank();
    REG_DISPCNT = DISPCNT_BG2 | BITMAP_MODE;
    REG_BG2PD = AFFINE_ONE;
    REG_BG2Y = 0;
    hold_picture();
}

int main(void) {
    for (int i = 0; i < OAM_ENTRIES; i++)
        OAM[i * OAM_ENTRY_HALFWORDS] = OBJ_HIDDEN;
    make_noise();
    interrupt_start();
    for (;;) {
        make_scene();
        show_by_library();
        show_plainly();
    }
}
