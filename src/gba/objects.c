/* Finds the objects that are in view, and asks the inner loop what ground lies in front of each. */
#include <stddef.h>

#include "clamp.h"
#include "object_sprites.h"
#include "screen.h"
#include "view.h"

/* The widest object's columns, and a part of a pair at each end. */
enum { MAX_COLUMNS = VOXEL_MAX_OBJECT_PIXELS + 2 };

static const VoxelObject *game_objects;
static int game_count, in_view_count, shown_count, column_bits;
static ObjectInView slots[VOXEL_MAX_SHOWN];
static ObjectInView *in_view[VOXEL_MAX_SHOWN]; /* nearest first */
EWRAM_DATA static uint8_t ground_rows[VOXEL_MAX_SHOWN][MAX_COLUMNS];

/* Makes room at that depth, dropping the farthest if need be. NULL if it would be the farthest itself. */
ALWAYS_INLINE ObjectInView *insert_by_depth(int32_t depth) {
    ObjectInView *slot;
    if (in_view_count < VOXEL_MAX_SHOWN)
        slot = &slots[in_view_count++];
    else if (depth < in_view[VOXEL_MAX_SHOWN - 1]->depth)
        slot = in_view[VOXEL_MAX_SHOWN - 1];
    else
        return NULL;
    ObjectInView **place = &in_view[in_view_count - 1];
    for (; place > in_view && place[-1]->depth > depth; place--)
        *place = place[-1];
    *place = slot;
    slot->depth = depth;
    return slot;
}

ALWAYS_INLINE void consider(const View *view, const VoxelObject *object) {
    VoxelPoint centre;
    if (!object->sprite ||
        !view_project(view, object->x, object->y, object->height + object->size / 2, object->size, &centre))
        return;
    enum { SIDE_BITS = VOXEL_UNIT_BITS + VOXEL_SCALE_BITS };
    int side = (int)(((int64_t)object->size * centre.scale + (1 << (SIDE_BITS - 1))) >> SIDE_BITS);
    side = clamp(side, 0, VOXEL_MAX_OBJECT_PIXELS);
    int left = (centre.x >> VOXEL_UNIT_BITS) - side / 2, top = (centre.y >> VOXEL_UNIT_BITS) - side / 2;
    if (side == 0 || left >= SCREEN_WIDTH || left + side <= 0 || top >= SCREEN_HEIGHT || top + side <= 0)
        return;
    ObjectInView *slot = insert_by_depth(centre.depth);
    if (!slot)
        return;
    slot->left = (int16_t)left;
    slot->top = (int16_t)top;
    slot->side = (uint8_t)side;
    slot->sprite = object->sprite;
    slot->palette = object->palette;
}

ALWAYS_INLINE void add_probe(Probe **link, ObjectInView *object, uint8_t *rows) {
    Probe *probe = &object->probe;
    int first = clamp(object->left, 0, SCREEN_WIDTH) >> column_bits & ~1;
    probe->first = (uint8_t)first;
    probe->last = (uint8_t)(clamp(object->left + object->side - 1, 0, SCREEN_WIDTH - 1) >> column_bits | 1);
    probe->samples = (uint8_t)voxel_objects_samples_before(object->depth >> VOXEL_UNIT_BITS);
    probe->rows = rows;
    while ((*link)->first < first)
        link = &(*link)->next;
    probe->next = *link;
    *link = probe;
}

IWRAM_CODE static Probe *find_objects(const VoxelCamera *camera, int bits, Probe *probes) {
    View view = view_of(camera);
    column_bits = bits;
    in_view_count = 0;
    for (int i = 0; i < game_count; i++)
        consider(&view, &game_objects[i]);
    for (int i = 0; i < in_view_count; i++)
        add_probe(&probes, &slots[i], ground_rows[i]);
    return probes;
}

static void show_objects(void) {
    shown_count = object_sprites_show(in_view, in_view_count, column_bits);
}

static void forget_objects(void) {
    game_count = in_view_count = 0;
    show_objects();
}

void voxel_set_objects(const VoxelObject *objects, int count) {
    static const ScreenObjects hooks = {find_objects, show_objects, forget_objects};
    enum { TERRAIN_BG = 2, TERRAIN_PRIORITY = 2 };
    game_objects = objects;
    game_count = count;
    screen_set_objects(&hooks);
    REG_BGCNT(TERRAIN_BG) = (REG_BGCNT(TERRAIN_BG) & ~BGCNT_PRIORITY) | TERRAIN_PRIORITY;
    REG_DISPCNT |= DISPCNT_OBJ | DISPCNT_OBJ_1D;
}

int voxel_objects_shown(void) {
    return shown_count;
}
