/* Things to fly at: a round of rings, which go when they are flown through, among balloons and towers. */
#ifndef COURSE_H
#define COURSE_H

#include "voxel_objects.h"

enum { COURSE_RINGS = 12, COURSE_THINGS = 3 * COURSE_RINGS };

extern VoxelObject things[COURSE_THINGS];

/* Lays the round out ahead of the camera, and sets the sprites' colours. */
void course_init(const VoxelTerrain *terrain, const VoxelCamera *camera);

/* Takes any ring that the camera is in. After the last, the others come back. */
void course_fly(const VoxelCamera *camera);

#endif
