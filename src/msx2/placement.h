/* What the compositors share: where each object lies on each page, and copies of rectangles. Private to the
 * library. Arguments and results are globals, which SDCC reaches in half the time of a struct's fields. */
#ifndef PLACEMENT_H
#define PLACEMENT_H

#include "layers.h"
#include "vdp.h"

/* Pixels of the screen, both ends included. */
typedef struct {
    uint8_t top, bottom, left, right;
} Box;

enum { LAST_X = SCREEN_WIDTH - 1, LAST_Y = SCREEN_HEIGHT - 1 };

/* As `top`, this makes a box that is empty and overlaps nothing. */
enum { NOWHERE = 0xFF };

/* The part of an object that is on screen. Equal placements draw equal pixels. */
typedef struct {
    Box box;
    uint8_t to_sheet_x, to_sheet_y; /* added, modulo 256, to a point of the screen; x is even */
} Placement;

typedef struct {
    Placement objects[LAYERS_MAX_OBJECTS];
    uint8_t count; /* those after it are NOWHERE */
} PageContents;

extern const uint8_t *layers_clearance;
extern uint8_t layers_margin;
extern PageContents layers_pages[2];

extern Placement layers_placed;
extern Box layers_area;
extern VdpCommand layers_command;

/* Whether a Box overlaps layers_area. */
#define OVERLAPS_AREA(box)                                                 \
    ((box).top <= layers_area.bottom && (box).bottom >= layers_area.top && \
     (box).left <= layers_area.right && (box).right >= layers_area.left)

/* Clips an object to the screen, into layers_placed. */
void layers_place(const LayerObject *source);

/* The first placement, `from` or after it, that overlaps layers_area. There must be one. */
const Placement *layers_find_overlap(const Placement *from);

/* Shrinks layers_area to what it shares with a box that overlaps it. */
void layers_intersect(const Box *box);

/* Copy to the rectangle layers_area of the hidden page: from the image of layers_placed, or the foreground.
 */
void layers_copy_image(uint8_t operation);
void layers_copy_foreground(uint8_t operation);

#endif
