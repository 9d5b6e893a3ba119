/* Finds out, quickly, what layers_area touches. Private to the library. */
#ifndef TOUCH_H
#define TOUCH_H

#include "placement.h"

#include <stdbool.h>

/* Forgets the last picture's objects. */
void touch_begin(void);

/* Adds layers_placed, which must be on screen, to the objects that touch_objects() knows. */
void touch_add(void);

bool touch_objects(void);

/* If layers_area shares a cell with the foreground, shrinks it to those cells and returns true. */
bool touch_foreground(void);

#endif
