#include "pilot.h"

#include "clamp.h"
#include "ray.h"

enum {
    SPEED = 3 * VOXEL_UNIT / 2, /* all rates are for one frame */
    TURN = 192,
    CLIMB = VOXEL_UNIT,
    TILT = 8, /* rows that the horizon moves in a climb or a dive */
    CLEARANCE = 16 * VOXEL_UNIT,
    CEILING = 280 * VOXEL_UNIT, /* clears the highest ground, and still sees the lowest */
    LOOK_AHEAD = 12,            /* frames */
    MAX_FRAMES = 16,            /* keeps the slowest versions steerable */
};

static int axis(unsigned keys, unsigned more, unsigned less) {
    return ((keys & more) != 0) - ((keys & less) != 0);
}

static void fly_frame(VoxelCamera *camera, const VoxelTerrain *terrain, unsigned keys) {
    int speed = SPEED * axis(keys, KEY_UP, KEY_DOWN), climb = axis(keys, KEY_A, KEY_B);
    camera->yaw += TURN * axis(keys, KEY_RIGHT, KEY_LEFT);
    int32_t dx = round_off(speed * cosine(camera->yaw), SINE_BITS);
    int32_t dy = round_off(speed * sine(camera->yaw), SINE_BITS);
    camera->x = (camera->x + dx) & (TERRAIN_SIZE * VOXEL_UNIT - 1);
    camera->y = (camera->y + dy) & (TERRAIN_SIZE * VOXEL_UNIT - 1);
    camera->horizon += clamp(LEVEL_HORIZON + TILT * climb - camera->horizon, -1, 1);

    /* Rising early for the ground ahead spares the jolts of being pushed up by the ground below. */
    int32_t ahead = voxel_ground(terrain, camera->x + dx * LOOK_AHEAD, camera->y + dy * LOOK_AHEAD);
    int32_t lift = (ahead + CLEARANCE - camera->height) / (LOOK_AHEAD / 2);
    int32_t height = camera->height + (lift > CLIMB * climb ? lift : CLIMB * climb);
    camera->height = clamp(height, voxel_ground(terrain, camera->x, camera->y) + CLEARANCE, CEILING);
}

void pilot_fly(VoxelCamera *camera, const VoxelTerrain *terrain, unsigned keys, int frames) {
    for (int i = 0; i < frames && i < MAX_FRAMES; i++)
        fly_frame(camera, terrain, keys);
}
