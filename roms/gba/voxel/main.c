/* The demo that every version runs. The pad flies, and Select turns the sky's fade off and on. */
#include <stdbool.h>

#include "hardware.h"
#include "pilot.h"

extern const VoxelTerrain island;

VoxelCamera camera = {.x = 400 * VOXEL_UNIT,
                      .y = 400 * VOXEL_UNIT,
                      .height = 130 * VOXEL_UNIT,
                      .yaw = 0x5000,
                      .horizon = LEVEL_HORIZON};
/* For tests: the pictures shown so far, and a switch that leaves the camera to whoever writes it. */
volatile uint32_t pictures;
volatile bool remote_control;

IWRAM_CODE static void serve_interrupt(void) {
    REG_IF = IRQ_VBLANK;
    BIOS_IRQ_FLAGS |= IRQ_VBLANK;
    voxel_vblank();
}

static void set_sky(bool faded) {
    uint16_t plain = island.palette[0];
    voxel_set_sky(faded ? RGB15(7, 14, 28) : plain, faded ? RGB15(24, 28, 31) : plain);
}

int main(void) {
    bool faded_sky = true;
    voxel_init(&island);
    set_sky(faded_sky);
    BIOS_IRQ_HANDLER = serve_interrupt;
    REG_DISPSTAT = DISPSTAT_VBLANK_IRQ;
    REG_IE = IRQ_VBLANK;
    REG_IME = 1;

    for (unsigned last_keys = 0;;) {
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
