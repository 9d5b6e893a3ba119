/* What the fast loop and the objects must show, painted plainly in mode 3, with no sprite. */
#ifndef PLAIN_SCENE_H
#define PLAIN_SCENE_H

#include "voxel_objects.h"

enum { SCENE_OBJECTS = 40 };

typedef struct {
    const VoxelTerrain *terrain;
    VoxelCamera camera;
    VoxelObject objects[SCENE_OBJECTS];
    int count;
} Scene;

/* An object's square on the screen. */
typedef struct {
    int left, top, side;
    int32_t depth;
} Square;

/* False if none of it is on the screen. */
bool plain_square(const VoxelCamera *camera, const VoxelObject *object, Square *square);

/* Paints over the pages. Returns how many objects have a sprite. */
int plain_scene_paint(const Scene *scene);

/* How often each case has come up, so that a test knows what it has held. */
typedef struct {
    uint32_t merged_pairs, crowded_out, covered, cut, shared, enlarged, halved, without_tiles;
    uint32_t upper_half, lower_half; /* of a picture, as the whole sprite */
} SceneCases;
extern SceneCases cases;

#endif
