/* What the yardstick's two parts share. */
#ifndef EXACT_H
#define EXACT_H

#include <stdio.h>

#include "map.h"

enum { WIDTH = 240, HEIGHT = 160, TEXT_MAX = 4096 };

typedef struct {
    double x, y, height, yaw_degrees, horizon;
} Pose;

typedef struct {
    Rgb colours[HEIGHT][WIDTH];
    double depths[HEIGHT][WIDTH];
} Picture;

/* Reads ring.png, balloon.png and tower.png. On failure it says why on stderr. */
bool exact_objects_load(const char *folder);

/* Scatters 16 objects, of which a quarter or more of each shows in that picture of the ground, and draws
 * them. It lists them as lines of "pose,kind,x,y,height,size". */
void exact_objects_draw(Picture *picture, const Map *map, const Pose *pose, int number, FILE *list);

#endif
