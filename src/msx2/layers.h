/* SPDX-License-Identifier: MIT */
/* Copyright (c) the goldframe contributors */
/* Moves objects under a foreground in screen 5, with the V9938's command engine. Pages 0 and 1 take turns
 * on screen, page 2 holds the objects' images and page 3 the foreground. Behind everything is colour 0.
 * Uses no hardware sprites and all of video memory. Its state is global: there is one VDP, and the Z80 is
 * slow through pointers. */
#ifndef LAYERS_H
#define LAYERS_H

#include <stdint.h>

enum { LAYERS_MAX_OBJECTS = 64, LAYERS_SHEET_PAGE = 2, LAYERS_FOREGROUND_PAGE = 3 };

/* Pixels of the screen, both ends included. */
typedef struct {
    uint8_t top, bottom, left, right;
} LayerBox;

/* A window starts at every cell of the screen, and has a list of tight boxes that cover the foreground in it,
 * most often one. Windows overlap, so that one is enough for a small object. */
enum { LAYERS_CELL = 8, LAYERS_WINDOW = 28 };

/* In the list each box follows the engine's operation that draws it: HMMM if it is whole bytes with no clear
 * pixel, and else LMMM with TIMP. */
enum { LAYERS_LIST_END = 0, LAYERS_SOLID = 0xD0, LAYERS_MASKED = 0x98 };

/* The map of what is clear has cells of this many pixels. */
enum { LAYERS_FINE_CELL = 4 };

/* Page 2 holds each image twice, because the quick commands cannot shift by half a byte. */
typedef struct {
    uint8_t width, height;
    struct {
        uint8_t x, y;
    } at[2]; /* the copy at an even x, and the one at an odd x */
} LayerImage;

/* In packed data a count of 1 to 127 comes before that many bytes or, with LAYERS_RUN added, before one byte
 * to repeat. 0 ends it. */
enum { LAYERS_RUN = 0x80 };

/* What the converter, msx2_art, makes of a set of PNG files. */
typedef struct {
    uint16_t palette[16];
    const uint8_t *sheet, *foreground;  /* packed */
    const uint8_t *const *window_lists; /* row by row */
    /* For each fine cell, the side of the largest square that is clear from any even x in it. */
    const uint8_t *clearance;
    uint8_t margin; /* pixels of colour 0 around each image in page 2 */
} LayerArt;

typedef struct {
    const LayerImage *image; /* NULL hides the object */
    int16_t x, y;            /* its top left corner, on or off the screen */
} LayerObject;

/* The page that the next picture goes into. */
extern uint8_t layers_hidden_page;

/* Sets screen 5, loads the art and shows the foreground. Takes about a second. */
void layers_init(const LayerArt *art);

/* Each of these three draws the same picture into the hidden page: later objects over earlier ones, all
 * under the foreground. Objects past LAYERS_MAX_OBJECTS are left out. They return while the last command
 * runs.
 *
 * This one is the fastest. It gains most when an object keeps its place in the array from picture to
 * picture, and moves no more than the art's margin in two pictures. */
void layers_draw(const LayerObject *objects, uint8_t count);

/* Erases, draws with TIMP, and restores the foreground. */
void layers_draw_three_step(const LayerObject *objects, uint8_t count);

/* Erases, and draws with OR. Needs art converted with --or. */
void layers_draw_or(const LayerObject *objects, uint8_t count);

/* Waits for the engine and then for the next vertical blank, and shows the page just drawn. */
void layers_flip(void);

#endif
