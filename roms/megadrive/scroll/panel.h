/* The figures at the foot of the screen, on the window plane. */
#ifndef PANEL_H
#define PANEL_H

#include <stdint.h>

/* Loads the panel's tiles and colours, and draws its labels. */
void panel_init(void);

/* Works out the digits. Touches no hardware. */
void panel_set(uint16_t offset, uint16_t y, uint16_t column);

/* Writes the digits, if they changed. Call it in the vertical blank. */
void panel_flush(void);

#endif
