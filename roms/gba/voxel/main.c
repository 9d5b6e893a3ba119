/* The demo that every version runs. The pad flies, and Select turns the sky's fade off and on.
 * The versions with VOXEL_OBJECTS have a course to fly. */
#include <stdbool.h>

#include "course.h"
#include "hardware.h"
#include "interrupt.h"
#include "pilot.h"
#include "screen.h"

extern const VoxelTerrain island;

VoxelCamera camera = {.x = 400 * VOXEL_UNIT,
                      .y = 400 * VOXEL_UNIT,
                      .height = 160 * VOXEL_UNIT,
                      .yaw = 0x3000,
                      .horizon = LEVEL_HORIZON};
/* For tests: the pictures shown so far, and a switch that leaves the camera to whoever writes it. */
volatile uint32_t pictures;
volatile bool remote_control;
volatile int game_lines; /* to spend before each picture, as a game's own work would */
#ifdef VOXEL_OBJECTS
volatile int remote_things; /* how many of the course's things are shown under remote control */
#endif

static void set_sky(bool faded) {
    uint16_t plain = island.palette[0];
    voxel_set_sky(faded ? RGB15(7, 14, 28) : plain, faded ? RGB15(24, 28, 31) : plain);
}

#ifdef VOXEL_OBJECTS
static void update_things(void) {
    static int count;
    int wanted = remote_control ? remote_things : COURSE_THINGS;
    if (wanted != count)
        voxel_set_objects(things, count = wanted);
    if (!remote_control)
        course_fly(&camera);
}
#endif

int main(void) {
    bool faded_sky = true;
    voxel_init(&island);
    set_sky(faded_sky);
#ifdef VOXEL_OBJECTS
    course_init(&island, &camera);
#endif
    interrupt_start();

    for (unsigned last_keys = 0;;) {
#ifdef VOXEL_OBJECTS
        update_things();
#endif
        for (int end = screen_line() + game_lines; game_lines && screen_line() < end;)
            continue;
        voxel_render(&camera);
        int frames = voxel_show();
        pictures++;
        unsigned keys = ~REG_KEYINPUT & KEY_ALL;
        if (keys & ~last_keys & KEY_SELECT)
            set_sky(faded_sky = !faded_sky);
        last_keys = keys;
        if (!remote_control)
            pilot_fly(&camera, &island, keys, frames);
    }
}
