/* A ship that flies a pixel a tick, among as many other objects as a test asks for. */
#include "pace.h"
#include "space.h"

LayerObject objects[LAYERS_MAX_OBJECTS];
volatile uint8_t object_count = 1;
uint16_t distance;

void main(void) {
    static Pace pace;

    layers_init(&space);
    for (uint8_t i = 0; i < LAYERS_MAX_OBJECTS; i++) {
        objects[i].image = &space_images[i ? SPACE_SAUCER : SPACE_SHIP];
        objects[i].y = i * 37 % 160;
    }
    pace_start(&pace);
    for (;;) {
        distance += pace_ticks(&pace);
        for (uint8_t i = 0; i < object_count; i++) {
            objects[i].x = (uint8_t)(distance + i * 53);
        }
        layers_draw(objects, object_count);
        layers_flip();
    }
}
