/* The hardware scales the sprites, but cannot put one between two parts of a bitmap. So an object gets a copy
 * of its picture, from which the texels that the ground covers are erased. That copy is the smallest that is
 * not enlarged: no texel then shows on two pixels, and the cut is exact. */
#include "object_sprites.h"

#include <stddef.h>

#include "clamp.h"
#include "copy_dma.h"
#include "view.h"

enum {
    FIRST_ENTRY = OAM_ENTRIES - VOXEL_MAX_SHOWN,
    FIRST_MATRIX = OAM_MATRICES - VOXEL_MAX_SHOWN,
    MAX_TEXELS = SPRITE_TILE_SIDE << (SPRITE_LEVELS - 1),
    PRIORITY = 1,
    STEP_BITS = 8,
};

typedef enum { UNCOVERED, PARTLY_COVERED, COVERED } Cover;

/* An object that shows, and the tiles that it gets. */
typedef struct {
    const ObjectInView *object;
    const SpriteTile *picture; /* to copy there, or NULL if it shares another's copy */
    uint16_t tile;             /* NO_TILE if there was no room */
    uint8_t level;
    bool needs_cut;
} Claim;
enum { NO_TILE = 0 };

/* How a sprite shows an object: pixel (x + i, y + j) has the texel (i, j) * step from the middle of its
 * tiles. */
typedef struct {
    int level;
    int skipped_tiles; /* of the picture, before the sprite's first */
    int width, height; /* in texels */
    int step;          /* with STEP_BITS of fraction */
    int x, y;
    bool enlarged; /* so it needs the box of double size */
} Layout;

ALWAYS_INLINE const uint8_t *ground_rows_at(const ObjectInView *object, int x, int column_bits) {
    return object->probe.rows + ((x >> column_bits) - object->probe.first);
}

ALWAYS_INLINE int first_x(const ObjectInView *object) {
    return clamp(object->left, 0, SCREEN_WIDTH);
}

ALWAYS_INLINE int last_x(const ObjectInView *object) {
    return clamp(object->left + object->side, 0, SCREEN_WIDTH) - 1;
}

/* The rows of the screen that lie under the object. Ground that is no higher hides none of it. */
ALWAYS_INLINE int rows_below(const ObjectInView *object) {
    return clamp(SCREEN_HEIGHT - object->top - object->side, 0, SCREEN_HEIGHT);
}

ALWAYS_INLINE Cover cover_of(const ObjectInView *object, int column_bits) {
    int lowest = SCREEN_HEIGHT, highest = 0;
    const uint8_t *last = ground_rows_at(object, last_x(object), column_bits);
    for (const uint8_t *rows = ground_rows_at(object, first_x(object), column_bits); rows <= last; rows++) {
        lowest = *rows < lowest ? *rows : lowest;
        highest = *rows > highest ? *rows : highest;
    }
    if (lowest >= SCREEN_HEIGHT - clamp(object->top, 0, SCREEN_HEIGHT))
        return COVERED;
    return highest > rows_below(object) ? PARTLY_COVERED : UNCOVERED;
}

/* The smallest picture that has so many texels a side, or else the largest. */
ALWAYS_INLINE int level_for(int texels) {
    return (texels > SPRITE_TILE_SIDE) + (texels > 2 * SPRITE_TILE_SIDE) + (texels > 4 * SPRITE_TILE_SIDE);
}

/* Deals out tiles, nearest first. Uncut objects with one picture share a copy. False if some got none. */
ALWAYS_INLINE bool claim_tiles(Claim *claims, int count, bool halved) {
    const Claim *shared[VOXEL_MAX_SHOWN];
    int shared_count = 0, next_tile = VOXEL_FIRST_TILE;
    bool all_fit = true;
    for (Claim *claim = claims; claim < claims + count; claim++) {
        int level = level_for((claim->object->side + halved) >> halved);
        const SpriteTile *picture = &claim->object->sprite->tiles[sprite_first_tile(level)];
        int same = claim->needs_cut ? shared_count : 0;
        while (same < shared_count && shared[same]->picture != picture)
            same++;
        claim->level = (uint8_t)level;
        claim->picture = NULL;
        if (same < shared_count) {
            claim->tile = shared[same]->tile;
        } else if (next_tile + sprite_level_tiles(level) > OBJ_TILES) {
            claim->tile = NO_TILE;
            all_fit = false;
        } else {
            claim->tile = (uint16_t)next_tile;
            claim->picture = picture;
            next_tile += sprite_level_tiles(level);
            if (!claim->needs_cut)
                shared[shared_count++] = claim;
        }
    }
    return all_fit;
}

ALWAYS_INLINE Layout layout_of(const ObjectInView *object, int level) {
    int side = object->side, texels = SPRITE_TILE_SIDE << level;
    Layout layout = {.level = level, .width = texels, .height = texels, .enlarged = side > texels};
    layout.step = (int)view_divide((uint32_t)((texels << STEP_BITS) + side - 1), (uint32_t)side);
    layout.x = object->left + side / 2;
    layout.y = object->top + side / 2;
    /* The hardware would show a box that passes line 256 at the top of the screen. Only the upper half of
     * such a picture can be on the screen, so a sprite of that half takes its place. */
    if (layout.enlarged && layout.y + texels > OBJ_Y_RANGE) {
        layout.height = texels / 2;
        layout.y -= side / 4;
    }
    /* Likewise, mGBA would repeat a box that starts far above the screen at its bottom. */
    if (layout.y - texels < SCREEN_HEIGHT - OBJ_Y_RANGE) {
        layout.height = texels / 2;
        layout.y += side / 4;
        layout.skipped_tiles = sprite_level_tiles(level) / 2;
    }
    return layout;
}

/* Erases each column of texels from the row at which the ground covers it. `edges` is all 0, before and
 * after. */
ALWAYS_INLINE void cut(uint32_t *tiles, const ObjectInView *object, const Layout *layout, int column_bits,
                       uint32_t *edges) {
    int x = first_x(object), last = last_x(object), width = layout->width, height = layout->height;
    int step = layout->step, u = (x - layout->x) * step + (width << STEP_BITS) / 2;
    int bottom_v = (SCREEN_HEIGHT - layout->y) * step + (height << STEP_BITS) / 2;
    int lowest_rows = rows_below(object);
    if (u < 0) /* the step is rounded up, so the first pixel may miss the picture */
        x++, u += step;
    while (x <= last && u >> STEP_BITS < width) {
        /* One column of tiles: edges[v] gathers the texels whose cut starts in row v. */
        int tile_x = (u >> STEP_BITS) / SPRITE_TILE_SIDE, top_v = height;
        for (int end = (tile_x + 1) * SPRITE_TILE_SIDE << STEP_BITS; u < end && x <= last; x++, u += step) {
            int rows = *ground_rows_at(object, x, column_bits);
            if (rows <= lowest_rows)
                continue;
            int v = clamp((bottom_v - rows * step) >> STEP_BITS, 0, height);
            if (v < height)
                edges[v] |= 0xFU << (u >> STEP_BITS & (SPRITE_TILE_SIDE - 1)) * 4;
            top_v = v < top_v ? v : top_v;
        }
        uint32_t kept = UINT32_MAX, *column = tiles + tile_x * SPRITE_TILE_SIDE;
        for (unsigned v = (unsigned)top_v; v < (unsigned)height; v++) {
            kept &= ~edges[v];
            edges[v] = 0;
            column[v / SPRITE_TILE_SIDE * width + v % SPRITE_TILE_SIDE] &= kept;
        }
    }
}

ALWAYS_INLINE void write_entry(int index, const Layout *layout, int tile, int palette) {
    volatile uint16_t *entry = OAM + (FIRST_ENTRY + index) * OAM_ENTRY_HALFWORDS;
    int left = layout->x - (layout->width << layout->enlarged) / 2;
    int top = layout->y - (layout->height << layout->enlarged) / 2;
    entry[0] = (uint16_t)((top & (OBJ_Y_RANGE - 1)) | OBJ_AFFINE | (layout->enlarged ? OBJ_DOUBLE_SIZE : 0) |
                          (layout->height < layout->width ? OBJ_WIDE : 0));
    entry[1] = (uint16_t)((left & (OBJ_X_RANGE - 1)) | (FIRST_MATRIX + index) << OBJ_MATRIX_SHIFT |
                          layout->level << OBJ_SIZE_SHIFT);
    entry[2] = (uint16_t)(tile | PRIORITY << OBJ_PRIORITY_SHIFT | palette << OBJ_PALETTE_SHIFT);
    /* A matrix is spread over the last halfwords of four entries. */
    volatile uint16_t *matrix = OAM + ((FIRST_MATRIX + index) * 4 + 1) * OAM_ENTRY_HALFWORDS - 1;
    matrix[0] = matrix[3 * OAM_ENTRY_HALFWORDS] = (uint16_t)layout->step;
    matrix[OAM_ENTRY_HALFWORDS] = matrix[2 * OAM_ENTRY_HALFWORDS] = 0;
}

IWRAM_CODE int object_sprites_show(ObjectInView *const *objects, int count, int column_bits) {
    static uint32_t edges[MAX_TEXELS];
    Claim claims[VOXEL_MAX_SHOWN];
    int visible = 0, shown = 0;
    for (int i = 0; i < count; i++) {
        Cover cover = cover_of(objects[i], column_bits);
        claims[visible].object = objects[i];
        claims[visible].needs_cut = cover == PARTLY_COVERED;
        visible += cover != COVERED;
    }
    /* Where the tiles do not fit, all take pictures of half the size. Any that still do not are left out. */
#pragma GCC unroll 1
    for (int halved = false; halved <= true; halved++)
        if (claim_tiles(claims, visible, halved))
            break;
    for (const Claim *claim = claims; claim < claims + visible; claim++) {
        if (claim->tile == NO_TILE)
            continue;
        Layout layout = layout_of(claim->object, claim->level);
        uint32_t *copy = (uint32_t *)OBJ_VRAM + claim->tile * SPRITE_TILE_SIDE;
        if (claim->picture)
            dma_copy(copy, claim->picture, DMA_WORDS | sprite_level_tiles(claim->level) * SPRITE_TILE_SIDE);
        if (claim->needs_cut)
            cut(copy + layout.skipped_tiles * SPRITE_TILE_SIDE, claim->object, &layout, column_bits, edges);
        write_entry(shown++, &layout, claim->tile + layout.skipped_tiles, claim->object->palette);
    }
    for (int i = shown; i < VOXEL_MAX_SHOWN; i++)
        OAM[(FIRST_ENTRY + i) * OAM_ENTRY_HALFWORDS] = OBJ_HIDDEN;
    return shown;
}
