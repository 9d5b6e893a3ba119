/* Flies a camera by the pad: up and down to move, left and right to turn, A and B to climb and dive. */
#ifndef PILOT_H
#define PILOT_H

#include "voxel.h"

enum { LEVEL_HORIZON = 60 };

/* Applies `keys` (KEY_ bits) for that many frames, keeping the camera between the ground and the ceiling. */
void pilot_fly(VoxelCamera *camera, const VoxelTerrain *terrain, unsigned keys, int frames);

#endif
