/* The yardstick's objects: each pixel takes the texel under its centre, if nothing nearer is there. */
#include <math.h>
#include <stdlib.h>

#include "art_png.h"
#include "exact.h"
#include "projection.h"

enum { OBJECTS = 16, KINDS = 3, SIZE = 16, NEAREST = 40, FARTHEST = 360, RGBA = 4 };

/* In the order of the demo's palette banks. */
static const struct {
    const char *name;
    double most_altitude;
} kinds[KINDS] = {{"ring", 40}, {"balloon", 120}, {"tower", 0}};
static ArtPng art[KINDS];

typedef struct {
    int kind;
    double x, y, height;
    double depth, left, top, side;
} Object;

bool exact_objects_load(const char *folder) {
    for (int kind = 0; kind < KINDS; kind++) {
        char path[TEXT_MAX];
        snprintf(path, sizeof path, "%s/%s.png", folder, kinds[kind].name);
        const char *fault = art_png_open(&art[kind], path);
        if (!fault)
            fault = art_png_decode(&art[kind], RGBA);
        if (fault) {
            fprintf(stderr, "%s: %s\n", path, fault);
            return false;
        }
    }
    return true;
}

/* POSIX fixes erand48's sequence, so every host scatters them alike. */
static double random_between(double low, double high) {
    static unsigned short state[3] = {1, 2, 3};
    return low + (high - low) * erand48(state);
}

static Object scatter(const Map *map, const Pose *pose) {
    Object object = {.kind = (int)random_between(0, KINDS)};
    object.depth = random_between(NEAREST, FARTHEST);
    double yaw = pose->yaw_degrees * M_PI / 180, aside = random_between(-1, 1);
    object.x = pose->x + object.depth * (cos(yaw) - aside * sin(yaw));
    object.y = pose->y + object.depth * (sin(yaw) + aside * cos(yaw));
    object.height = map->height[terrain_index((int)floor(object.x), (int)floor(object.y))] +
                    random_between(0, kinds[object.kind].most_altitude);
    object.side = SIZE * FOCAL_LENGTH / object.depth;
    object.left = (aside + 1) * WIDTH / 2 - object.side / 2;
    object.top = pose->horizon + (pose->height - object.height - SIZE) * FOCAL_LENGTH / object.depth;
    return object;
}

/* Returns the share of the object's pixels that show. It paints them only if `paints`. */
static double draw(Picture *picture, const Object *object, bool paints) {
    const ArtPng *png = &art[object->kind];
    int pixels = 0, shown = 0;
    for (int row = (int)ceil(object->top - 0.5); row + 0.5 < object->top + object->side; row++) {
        for (int x = (int)ceil(object->left - 0.5); x + 0.5 < object->left + object->side; x++) {
            int u = (int)((x + 0.5 - object->left) / object->side * png->width);
            int v = (int)((row + 0.5 - object->top) / object->side * png->height);
            const uint8_t *texel = png->bytes + ((size_t)v * png->width + u) * RGBA;
            if (texel[RGBA - 1] < ART_OPAQUE_FROM)
                continue;
            pixels++;
            if (x < 0 || x >= WIDTH || row < 0 || row >= HEIGHT || picture->depths[row][x] < object->depth)
                continue;
            shown++;
            if (paints) {
                picture->colours[row][x] = (Rgb){texel[0], texel[1], texel[2]};
                picture->depths[row][x] = object->depth;
            }
        }
    }
    return (double)shown / pixels;
}

void exact_objects_draw(Picture *picture, const Map *map, const Pose *pose, int number, FILE *list) {
    Object objects[OBJECTS];
    for (int i = 0; i < OBJECTS; i++) {
        do
            objects[i] = scatter(map, pose);
        while (draw(picture, &objects[i], false) < 0.25);
    }
    for (const Object *object = objects; object < objects + OBJECTS; object++) {
        draw(picture, object, true);
        fprintf(list, "%d,%d,%.3f,%.3f,%.3f,%d\n", number, object->kind, object->x, object->y, object->height,
                SIZE);
    }
}
