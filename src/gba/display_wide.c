/* 240 columns in mode 4. Video memory takes no single bytes, so columns are drawn into a strip in IWRAM,
 * which is then copied in words. A picture stays for two frames at least. */
#define VOXEL_WIDE 1
#include "column_pair.h"
#include "screen.h"

enum { STRIPS = SCREEN_WIDTH / COLUMN_STRIDE, FRAMES = 2 };

typedef struct {
    uint32_t words[COLUMN_STRIDE / sizeof(uint32_t)];
} StripRow;

static Ray ray;
static StripRow strip[SCREEN_HEIGHT + COLUMN_OVERSHOOT];
static uint8_t strip_skyline[COLUMN_STRIDE];
/* The tallest column of each strip of each page. The rows above it are sky already. */
static uint8_t peaks[2][STRIPS];

void voxel_init(const VoxelTerrain *terrain) {
    ray.terrain = *terrain;
    screen_init(&(ScreenDesc){.mode = 4, .min_frames = FRAMES}, terrain);
    screen_turn_over();
}

/* A function of its own, so that each row has the registers to move in one load and one store. */
IWRAM_CODE static void copy_strip(StripRow *to, int rows) {
    _Static_assert(SCREEN_HEIGHT % 4 == 0, "rows are copied in fours");
    for (const StripRow *from = strip; rows > 0; rows -= 4) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++, to += STRIPS)
            *to = *from++;
    }
}

IWRAM_CODE static void draw_strips(StripRow *page, uint8_t *page_peaks, Probe *probes) {
    RaySweep sweep = ray_aim(&ray, ray.camera.yaw, SCREEN_WIDTH, SCREEN_WIDTH);
    ScreenPace pace = screen_pace(FRAMES);
    bool may_merge = voxel_columns_may_merge;
    for (int i = 0; i < STRIPS; i++) {
        int peak = 0;
        for (int x = 0; x < COLUMN_STRIDE; x += 2) {
            int column = i * COLUMN_STRIDE + x;
            bool merged = may_merge && screen_is_late(pace, column, SCREEN_WIDTH);
            column_pair_draw(&ray, sweep, &probes, column, merged, (uint8_t *)strip + x, 1,
                             strip_skyline + x);
            for (int side = x; side < x + 2; side++)
                if (strip_skyline[side] > peak)
                    peak = strip_skyline[side];
        }
        copy_strip(page + i, peak > page_peaks[i] ? peak : page_peaks[i]);
        page_peaks[i] = (uint8_t)peak;
    }
}

void voxel_render(const VoxelCamera *camera) {
    ray.camera = *camera;
    int page = screen_begin(camera->horizon);
    draw_strips(screen_page(page), peaks[page], screen_probes(camera, 0));
}
