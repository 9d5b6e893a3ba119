#include "plain_scene.h"

#include "bands.h"
#include "column.h"

#ifdef VOXEL_WIDE
enum { COLUMNS = SCREEN_WIDTH };
#else
enum { COLUMNS = SCREEN_WIDTH / 2 };
#endif
enum { COLUMN_PIXELS = SCREEN_WIDTH / COLUMNS, WHOLE_DEPTH = FAR_DEPTH + 1 };

typedef struct {
    const VoxelObject *object;
    Square square;
    uint8_t ground_top[SCREEN_WIDTH]; /* the first row that nearer ground covers */
    bool cut, has_tiles;
    int level;
} Thing;

SceneCases cases;
EWRAM_DATA static Thing things[SCENE_OBJECTS];
EWRAM_DATA static uint8_t column[SCREEN_HEIGHT][COLUMN_STRIDE];
/* Which pairs of columns shared a ray depends on timing, so the test watches the rays and writes it here. */
volatile bool merged[COLUMNS / 2];

static int draw_column(const Scene *scene, int x, int limit) {
    Ray ray = {.camera = scene->camera, .terrain = *scene->terrain};
    RaySweep sweep = ray_aim(&ray, scene->camera.yaw, COLUMNS, COLUMNS);
    int first = merged[x / 2] ? x / 2 * 2 : x;
    ray_next(&ray, (RaySweep){sweep.dx * first, sweep.dy * first});
    if (merged[x / 2])
        ray_next(&ray, (RaySweep){sweep.dx >> 1, sweep.dy >> 1});
    int rows = voxel_column_plain(&ray, column[0], limit);
    for (int row = rows; row < SCREEN_HEIGHT; row++)
        column[row][0] = 0;
    return rows;
}

static void paint_ground(const Scene *scene) {
    for (int pair = 0; pair < COLUMNS / 2; pair++)
        cases.merged_pairs += merged[pair];
    for (int x = 0; x < SCREEN_WIDTH; x++) {
        if (x % COLUMN_PIXELS == 0)
            draw_column(scene, x / COLUMN_PIXELS, WHOLE_DEPTH);
        for (int y = 0; y < SCREEN_HEIGHT; y++)
            VRAM[y * SCREEN_WIDTH + x] = scene->terrain->palette[column[SCREEN_HEIGHT - 1 - y][0]];
    }
}

bool plain_square(const VoxelCamera *camera, const VoxelObject *object, Square *square) {
    VoxelPoint middle;
    if (!object->sprite ||
        !voxel_project(camera, object->x, object->y, object->height + object->size / 2, &middle))
        return false;
    int64_t one_pixel = VOXEL_UNIT << VOXEL_SCALE_BITS;
    int side = (int)(((int64_t)object->size * middle.scale + one_pixel / 2) / one_pixel);
    if (side > VOXEL_MAX_OBJECT_PIXELS)
        side = VOXEL_MAX_OBJECT_PIXELS;
    *square = (Square){(middle.x >> VOXEL_UNIT_BITS) - side / 2, (middle.y >> VOXEL_UNIT_BITS) - side / 2,
                       side, middle.depth};
    return side > 0 && square->left < SCREEN_WIDTH && square->left + side > 0 &&
           square->top < SCREEN_HEIGHT && square->top + side > 0;
}

static bool has_pixel(const Square *square, int x, int y) {
    return x >= 0 && x < SCREEN_WIDTH && x >= square->left && x < square->left + square->side && y >= 0 &&
           y < SCREEN_HEIGHT && y >= square->top && y < square->top + square->side;
}

/* False if the ground covers all of it. */
static bool find_ground(const Scene *scene, Thing *thing) {
    const Square *square = &thing->square;
    int top = square->top < 0 ? 0 : square->top;
    bool shows = false;
    thing->cut = false;
    for (int x = 0; x < SCREEN_WIDTH; x++) {
        if (!has_pixel(square, x, top))
            continue;
        int y = SCREEN_HEIGHT - draw_column(scene, x / COLUMN_PIXELS, square->depth / VOXEL_UNIT);
        thing->ground_top[x] = (uint8_t)y;
        shows |= y > top;
        thing->cut |= has_pixel(square, x, y < top ? top : y);
    }
    return shows;
}

/* Lists the objects that show, nearest first. */
static int find_things(const Scene *scene) {
    bool taken[SCENE_OBJECTS] = {false};
    int count = 0;
    for (int rank = 0;; rank++) {
        Thing *thing = &things[count];
        int nearest = -1;
        for (int i = 0; i < scene->count; i++) {
            Square square;
            if (!taken[i] && plain_square(&scene->camera, &scene->objects[i], &square) &&
                (nearest < 0 || square.depth < thing->square.depth)) {
                nearest = i;
                thing->square = square;
            }
        }
        cases.crowded_out += nearest >= 0 && rank == VOXEL_MAX_SHOWN;
        if (nearest < 0 || rank == VOXEL_MAX_SHOWN)
            return count;
        taken[nearest] = true;
        thing->object = &scene->objects[nearest];
        bool shows = find_ground(scene, thing);
        cases.covered += !shows;
        count += shows;
    }
}

/* Returns how many get tiles, if a texel may be `zoom` pixels wide. */
static int share_tiles(int count, int zoom) {
    int free_tiles = OBJ_TILES - VOXEL_FIRST_TILE, served = 0;
    for (Thing *thing = things; thing < things + count; thing++) {
        thing->level = 0;
        while (thing->level < SPRITE_LEVELS - 1 &&
               (SPRITE_TILE_SIDE * zoom << thing->level) < thing->square.side)
            thing->level++;
        int tiles = sprite_level_tiles(thing->level);
        for (const Thing *other = things; other < thing; other++)
            if (other->has_tiles && !other->cut && !thing->cut && other->level == thing->level &&
                other->object->sprite == thing->object->sprite)
                tiles = 0;
        cases.shared += tiles == 0;
        thing->has_tiles = tiles <= free_tiles;
        if (thing->has_tiles) {
            free_tiles -= tiles;
            served++;
        }
    }
    return served;
}

/* Which texel of a row, or of a column, is shown so many pixels from the middle one. */
static int texel_at(int pixels, int step, int middle) {
    return middle + (pixels * step >> 8);
}

static void paint_thing(const Thing *thing) {
    const Square *square = &thing->square;
    int texels = SPRITE_TILE_SIDE << thing->level, step = (texels * 256 + square->side - 1) / square->side;
    int middle_x = square->left + square->side / 2, middle_y = square->top + square->side / 2;
    int middle_u = texels / 2, middle_v = texels / 2;
    if (square->side > texels && middle_y + texels > OBJ_Y_RANGE) {
        middle_y -= square->side / 4;
        middle_v = texels / 4;
        cases.upper_half++;
    } else if (middle_y - texels < SCREEN_HEIGHT - OBJ_Y_RANGE) {
        middle_y += square->side / 4;
        middle_v = texels * 3 / 4;
        cases.lower_half++;
    }
    cases.enlarged += square->side > texels;
    cases.cut += thing->cut;
    const SpriteTile *tiles = &thing->object->sprite->tiles[sprite_first_tile(thing->level)];
    for (int y = square->top; y < square->top + square->side; y++) {
        for (int x = square->left; x < square->left + square->side; x++) {
            int u = texel_at(x - middle_x, step, middle_u), v = texel_at(y - middle_y, step, middle_v);
            if (!has_pixel(square, x, y) || u < 0 || u >= texels || v < 0 || v >= texels)
                continue;
            /* An enlarged texel goes if the ground covers any pixel that shows it. */
            bool covered = false;
            for (int near_x = x - 1; near_x <= x + 1; near_x++)
                for (int near_y = y; near_y <= y + 1; near_y++)
                    covered |= texel_at(near_x - middle_x, step, middle_u) == u &&
                               texel_at(near_y - middle_y, step, middle_v) == v &&
                               has_pixel(square, near_x, near_y) && near_y >= thing->ground_top[near_x];
            int colour = tiles[v / 8 * (texels / 8) + u / 8].rows[v % 8] >> u % 8 * 4 & 15;
            if (colour && !covered)
                VRAM[y * SCREEN_WIDTH + x] = OBJ_PALETTE[thing->object->palette * SPRITE_COLOURS + colour];
        }
    }
}

int plain_scene_paint(const Scene *scene) {
    paint_ground(scene);
    int count = find_things(scene), served = share_tiles(count, 1);
    if (served < count) {
        served = share_tiles(count, 2);
        cases.halved++;
        cases.without_tiles += count - served;
    }
    for (int i = count - 1; i >= 0; i--)
        if (things[i].has_tiles)
            paint_thing(&things[i]);
    return served;
}
