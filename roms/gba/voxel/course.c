#include "course.h"

#include "clamp.h"
#include "ray.h"

extern const VoxelSprite ring, balloon, tower;

enum { RING, BALLOON, TOWER, KINDS }; /* each has the palette bank of its number */
static const VoxelSprite *const sprites[KINDS] = {&ring, &balloon, &tower};

enum {
    SIZE = 24 * VOXEL_UNIT,
    LEG = 110 * VOXEL_UNIT, /* from one ring to the next */
    ASIDE = 45 * VOXEL_UNIT,
    RING_ALTITUDE = 12 * VOXEL_UNIT, /* at least */
    BALLOON_ALTITUDE = 40 * VOXEL_UNIT,
    MAP_MASK = TERRAIN_SIZE * VOXEL_UNIT - 1,
};

EWRAM_DATA VoxelObject things[COURSE_THINGS]; /* the rings first */
int rings_taken;
static int rings_left = COURSE_RINGS;

static VoxelObject *put(const VoxelTerrain *terrain, int kind, int number, int32_t x, int32_t y) {
    VoxelObject *thing = &things[kind * COURSE_RINGS + number];
    *thing = (VoxelObject){x, y, voxel_ground(terrain, x, y), SIZE, sprites[kind], (uint8_t)kind};
    return thing;
}

static void init_sprites(void) {
    for (int i = 0; i < OAM_ENTRIES; i++)
        OAM[i * OAM_ENTRY_HALFWORDS] = OBJ_HIDDEN;
    for (int kind = 0; kind < KINDS; kind++)
        for (int i = 0; i < SPRITE_COLOURS; i++)
            OBJ_PALETTE[kind * SPRITE_COLOURS + i] = sprites[kind]->colours[i];
}

void course_init(const VoxelTerrain *terrain, const VoxelCamera *camera) {
    init_sprites();
    /* The round ends where it starts, so it starts a little behind the camera. */
    int32_t x = camera->x - (ASIDE * cosine(camera->yaw) >> SINE_BITS);
    int32_t y = camera->y - (ASIDE * sine(camera->yaw) >> SINE_BITS);
    for (int i = 0; i < COURSE_RINGS; i++) {
        uint16_t yaw = (uint16_t)(camera->yaw + i * (4 * QUARTER_TURN / COURSE_RINGS));
        int32_t forward_x = cosine(yaw), forward_y = sine(yaw);
        x += LEG * forward_x >> SINE_BITS;
        y += LEG * forward_y >> SINE_BITS;
        int32_t right_x = -(ASIDE * forward_y >> SINE_BITS), right_y = ASIDE * forward_x >> SINE_BITS;
        VoxelObject *hoop = put(terrain, RING, i, x, y);
        hoop->height = clamp(hoop->height + RING_ALTITUDE, camera->height - SIZE / 2, INT32_MAX);
        put(terrain, BALLOON, i, x - right_x, y - right_y)->height += BALLOON_ALTITUDE;
        put(terrain, TOWER, i, x + right_x, y + right_y);
    }
}

static bool is_within(int32_t position, int32_t middle) {
    return ((position - middle + SIZE / 2) & MAP_MASK) < SIZE;
}

/* The camera is still in the last one, which would be taken again at once. */
static void restore_rings(const VoxelObject *last) {
    for (VoxelObject *hoop = things; hoop < things + COURSE_RINGS; hoop++)
        hoop->size = hoop == last ? 0 : SIZE;
    rings_left = COURSE_RINGS - 1;
}

void course_fly(const VoxelCamera *camera) {
    for (VoxelObject *hoop = things; hoop < things + COURSE_RINGS; hoop++) {
        if (!is_within(camera->x, hoop->x) || !is_within(camera->y, hoop->y) ||
            !is_within(camera->height, hoop->height + SIZE / 2) || hoop->size == 0)
            continue;
        hoop->size = 0;
        rings_taken++;
        if (--rings_left == 0)
            restore_rings(hoop);
    }
}
