/* Mode 5, with the tables' loop in IWRAM, once for each of 64 angles. A picture takes several frames, and
 * those in between show the last one again, slid and enlarged by the hardware as if the camera had kept
 * moving. The 160x128 page lies on its side: each of its rows is one column of the picture. */
#include "clamp.h"
#include "copy_dma.h"
#include "screen.h"
#include "table_walk.h"

enum {
    COLUMNS = 128,
    IN_VIEW = 105, /* the rest are a margin to slide into */
    MARGIN = (COLUMNS - IN_VIEW) * AFFINE_ONE / 2,
    ANGLES = 64,
    ANGLE_STEP = 4 * QUARTER_TURN / ANGLES,
    DEPTH_STEP = 2,
    FRAMES = 3,
    YAW_PER_COLUMN = 199, /* in the middle of the view: 65,536 / (pi * IN_VIEW) */
    SCENERY_DEPTH = 96,   /* the depth for which enlarging passes for flying */
    MAX_ZOOM = AFFINE_ONE / 8,
};

/* How to show a picture: where it starts, and what each frame of its age adds. */
typedef struct {
    int horizon;
    int slide, slide_rate; /* in 1/256 of a column */
    int zoom_rate;         /* in 1/256 */
} Motion;

static Ray ray;
static TableEye eye;
static Motion next_motion, shown_motion;
static volatile int frames_per_picture = 1;

ALWAYS_INLINE void fill_rows(void *column, int from, int to, uint8_t index) {
    uint16_t colour = PALETTE[index], *bottom = (uint16_t *)column + SCREEN_HEIGHT - 1;
    do
        bottom[-from] = colour;
    while (++from < to);
}

/* Mode 5 has no clear colour, so the sky is drawn too. */
IWRAM_CODE static void draw_sky(uint16_t *column, const uint16_t *sky, int rows) {
    if (rows > 0) /* a count of 0 would be the largest */
        dma_copy(column, sky, (uint32_t)rows);
}

ALWAYS_INLINE void draw_at(uint16_t yaw, uint16_t *column, const uint16_t *sky) {
    Ray aim;
    RaySweep sweep = ray_aim(&aim, yaw, COLUMNS, IN_VIEW);
    for (int x = 0; x < COLUMNS; x++, column += SCREEN_HEIGHT) {
        draw_sky(column, sky, SCREEN_HEIGHT - table_walk(&eye, &aim, DEPTH_STEP, fill_rows, column));
        ray_next(&aim, sweep);
    }
}

/* The copies, numbered in octal. Each has its rotation as constants. */
#define EIGHT_ANGLES(DO, n) DO(n##0) DO(n##1) DO(n##2) DO(n##3) DO(n##4) DO(n##5) DO(n##6) DO(n##7)
#define HALF_TURN(DO, a, b, c, d) \
    EIGHT_ANGLES(DO, a) EIGHT_ANGLES(DO, b) EIGHT_ANGLES(DO, c) EIGHT_ANGLES(DO, d)
#define EVERY_ANGLE(DO) HALF_TURN(DO, 00, 01, 02, 03) HALF_TURN(DO, 04, 05, 06, 07)
#define DEFINE_COPY(angle)                                                     \
    IWRAM_CODE static void draw_##angle(uint16_t *page, const uint16_t *sky) { \
        draw_at(ANGLE_STEP *(angle), page, sky);                               \
    }
#define LIST_COPY(angle) draw_##angle,

EVERY_ANGLE(DEFINE_COPY)
static void (*const copies[ANGLES])(uint16_t *, const uint16_t *) = {EVERY_ANGLE(LIST_COPY)};

static void place_picture(int age) {
    if (age == 0)
        shown_motion = next_motion;
    else
        frames_per_picture = age;
    const Motion *motion = &shown_motion;
    /* Flying backwards starts large and shrinks, since the page has nothing to show above or below itself. */
    int zoom = motion->zoom_rate * (motion->zoom_rate < 0 ? age - 2 : age);
    int row_step = AFFINE_ONE - clamp(zoom, 0, MAX_ZOOM);
    int column_step = row_step * IN_VIEW / SCREEN_WIDTH;
    int slide = clamp(motion->slide + motion->slide_rate * age, -MARGIN, MARGIN);
    REG_BG2PA = REG_BG2PD = 0;
    REG_BG2PB = (uint16_t)row_step;
    REG_BG2PC = (uint16_t)column_step;
    REG_BG2X = (uint32_t)(motion->horizon * (AFFINE_ONE - row_step));
    REG_BG2Y = (uint32_t)(COLUMNS * AFFINE_ONE / 2 + slide - column_step * (SCREEN_WIDTH - 1) / 2);
}

void voxel_init(const VoxelTerrain *terrain) {
    ray.terrain = *terrain;
    screen_init(&(ScreenDesc){.mode = 5, .min_frames = FRAMES, .place = place_picture}, terrain);
}

/* Supposes that the camera will go on as it did between the last two pictures. */
static Motion predict(const VoxelCamera *last, const VoxelCamera *camera, uint16_t drawn_yaw, int frames) {
    enum { LEAP = 64 * VOXEL_UNIT };
    int32_t forward = (clamp(camera->x - last->x, -LEAP, LEAP) * cosine(camera->yaw) +
                       clamp(camera->y - last->y, -LEAP, LEAP) * sine(camera->yaw)) >>
                      SINE_BITS;
    return (Motion){
        .horizon = clamp(camera->horizon, 0, SCREEN_HEIGHT),
        .slide = (int16_t)(camera->yaw - drawn_yaw) * AFFINE_ONE / YAW_PER_COLUMN,
        .slide_rate = (int16_t)(camera->yaw - last->yaw) * AFFINE_ONE / (YAW_PER_COLUMN * frames),
        .zoom_rate = forward * AFFINE_ONE / (SCENERY_DEPTH * VOXEL_UNIT * frames),
    };
}

void voxel_render(const VoxelCamera *camera) {
    unsigned angle = (camera->yaw + ANGLE_STEP / 2U) / ANGLE_STEP % ANGLES;
    next_motion = predict(&ray.camera, camera, (uint16_t)(angle * ANGLE_STEP), frames_per_picture);
    ray.camera = *camera;
    eye = table_eye(&ray);
    int page = screen_begin(camera->horizon);
    copies[angle](screen_page(page), screen_sky());
}
