#include "view.h"

enum {
    MAP_UNIT_BITS = TERRAIN_BITS + VOXEL_UNIT_BITS,
    SPARED_BITS = 2, /* of a position's fraction, so that turning it fits in a word */
    QUOTIENT_BITS = 17,
};

IWRAM_CODE uint32_t view_divide(uint32_t value, uint32_t by) {
    uint32_t quotient = 0;
#pragma GCC unroll QUOTIENT_BITS
    for (int bit = QUOTIENT_BITS - 1; bit >= 0; bit--) {
        if (value >> bit >= by) {
            value -= by << bit;
            quotient |= 1U << bit;
        }
        /* Or GCC would work out each way through the steps afresh. */
        __asm__("" : "+r"(value), "+r"(quotient), "+r"(by));
    }
    return quotient;
}

View view_of(const VoxelCamera *camera) {
    return (View){camera, cosine(camera->yaw), sine(camera->yaw)};
}

/* The shortest way from one place to another along an axis of the map, less SPARED_BITS. */
ALWAYS_INLINE int32_t wrapped_offset(int32_t from, int32_t to) {
    enum { UNUSED_BITS = 32 - MAP_UNIT_BITS };
    return (int32_t)(((uint32_t)to - (uint32_t)from) << UNUSED_BITS) >> (UNUSED_BITS + SPARED_BITS);
}

ALWAYS_INLINE int32_t to_screen(int32_t length, int32_t scale) {
    return (int32_t)((int64_t)length * scale >> VOXEL_SCALE_BITS);
}

IWRAM_CODE bool view_project(const View *view, int32_t x, int32_t y, int32_t height, int32_t margin,
                             VoxelPoint *point) {
    const VoxelCamera *camera = view->camera;
    int32_t dx = wrapped_offset(camera->x, x), dy = wrapped_offset(camera->y, y);
    int32_t depth = (dx * view->forward_x + dy * view->forward_y) >> (SINE_BITS - SPARED_BITS);
    if (depth < NEAR_DEPTH * VOXEL_UNIT || depth > FAR_DEPTH * VOXEL_UNIT)
        return false;
    int32_t aside = (dy * view->forward_x - dx * view->forward_y) >> (SINE_BITS - SPARED_BITS);
    if (aside - depth > margin || -aside - depth > margin)
        return false;
    int32_t scale =
        (int32_t)view_divide((FOCAL_LENGTH * VOXEL_UNIT << VOXEL_SCALE_BITS) + depth / 2, (uint32_t)depth);
    /* The view is 90 degrees wide, so its focal length across is half the screen. */
    int32_t across = aside * (SCREEN_WIDTH / 2) / FOCAL_LENGTH;
    point->x = SCREEN_WIDTH / 2 * VOXEL_UNIT + to_screen(across, scale);
    point->y = camera->horizon * VOXEL_UNIT + to_screen(camera->height - height, scale);
    point->depth = depth;
    point->scale = scale;
    return true;
}

bool voxel_project(const VoxelCamera *camera, int32_t x, int32_t y, int32_t height, VoxelPoint *point) {
    View view = view_of(camera);
    return view_project(&view, x, y, height, INT32_MAX, point);
}
