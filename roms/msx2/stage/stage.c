/* Draws whatever a test writes into its variables, so that every method gets the very same scenes. */
#include "stars.h"
#include "vdp.h"

#ifdef ALL_COLORS
#include "colors.h"
#define ART colors
#else
#include "space.h"
#define ART space
#endif

enum { FAST, THREE_STEP, OR };

/* One more than the library takes, so that a test can offer too many. */
LayerObject objects[LAYERS_MAX_OBJECTS + 1];
Star stars[STARS_MAX];
uint8_t object_count, star_count, method;

/* The ROM sets this when it has shown a picture. A test clears it to ask for the next. */
volatile uint8_t shown;

void compose(void) {
    /* This only reads a pixel. In the log of commands it marks the start of planning, for the benchmark. */
    static const VdpCommand mark = {.operation = VDP_POINT};
    vdp_run(&mark);
    if (method == FAST) {
        layers_draw(objects, object_count);
    } else if (method == THREE_STEP) {
        layers_draw_three_step(objects, object_count);
    } else {
        layers_draw_or(objects, object_count);
    }
    vdp_wait_engine();
}

void main(void) {
    layers_init(&ART);
    for (;;) {
        shown = 1;
        while (shown) {
            vdp_wait_blank();
        }
        stars_erase();
        compose();
        stars_draw(stars, star_count);
        layers_flip();
    }
}
