/* The stars, the planet and the dashboard's displays. */
#include "game.h"
#include "space.h"

#include <stddef.h>

enum { SCORE_X = 38, SCORE_Y = 195, DIGIT_PITCH = 10, SPARES_X = 179, SPARES_Y = 196, SPARE_PITCH = 15 };

/* Stars lie at three depths, each half as fast as the last. */
enum { DEPTHS = 3, STAR_SPACING_X = 97, STAR_SPACING_Y = 14 };

Star stars[STAR_COUNT];

void scenery_start(void) {
    static const uint8_t colors[DEPTHS] = {SPACE_RGB_777, SPACE_RGB_267, SPACE_RGB_445};
    for (uint8_t i = 0; i < STAR_COUNT; i++) {
        stars[i].x = i * i * STAR_SPACING_X + 30;
        stars[i].y = FIELD_TOP + 8 + i * STAR_SPACING_Y;
        stars[i].color = colors[i % DEPTHS];
    }
    objects[PLANET].image = &space_images[SPACE_PLANET];
    objects[PLANET].x = 156;
    objects[PLANET].y = 16;
    for (uint8_t i = 0; i < SCORE_DIGITS; i++) {
        objects[FIRST_DIGIT + i].x = SCORE_X + i * DIGIT_PITCH;
        objects[FIRST_DIGIT + i].y = SCORE_Y;
    }
    for (uint8_t i = 0; i < MAX_SPARES; i++) {
        objects[FIRST_SPARE + i].x = SPARES_X + i * SPARE_PITCH;
        objects[FIRST_SPARE + i].y = SPARES_Y;
    }
}

void scenery_update(void) {
    for (Star *star = stars; star != stars + STAR_COUNT;) {
        star++->x -= ticks;
        star++->x -= half_ticks;
        star++->x -= quarter_ticks;
    }
}

void score_clear(void) {
    for (uint8_t i = 0; i < SCORE_DIGITS; i++) {
        objects[FIRST_DIGIT + i].image = &space_images[SPACE_DIGITS];
    }
}

/* The score is kept in the digits' images, which follow one another from 0 to 9. */
void score_add_ten(void) {
    for (LayerObject *digit = &objects[FIRST_DIGIT + SCORE_DIGITS - 2]; digit >= &objects[FIRST_DIGIT];
         digit--) {
        if (digit->image != &space_images[SPACE_DIGITS + 9]) {
            digit->image++;
            return;
        }
        digit->image = &space_images[SPACE_DIGITS];
    }
}

void show_spares(uint8_t count) {
    for (uint8_t i = 0; i < MAX_SPARES; i++) {
        objects[FIRST_SPARE + i].image = i < count ? &space_images[SPACE_SPARE] : NULL;
    }
}

const LayerImage *blast_image(uint8_t ticks_left) {
    return &space_images[SPACE_BLAST + 2 - (ticks_left >> 3)];
}
