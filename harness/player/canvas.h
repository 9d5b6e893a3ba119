/* A window, and drawing in it. Colours are 0xRRGGBB. */
#pragma once

#include <SDL.h>
#include <goldframe/image.h>

enum { GF_CANVAS_PICTURES = 32, GF_TEXT_HEIGHT = 12 };

typedef struct {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_Texture *textures[GF_CANVAS_PICTURES];
} GfCanvas;

/* Starts SDL. The size shrinks to fit the desktop. Close the canvas even if this fails. */
bool gf_canvas_open(GfCanvas *canvas, int width, int height, GfError *error);
void gf_canvas_close(GfCanvas *canvas);

/* Clears the window, and gives its area. */
SDL_Rect gf_canvas_begin(GfCanvas *canvas, uint32_t colour);
void gf_canvas_fill(GfCanvas *canvas, SDL_Rect area, uint32_t colour);
/* One line, cut at the area's width. */
void gf_canvas_text(GfCanvas *canvas, SDL_Rect area, uint32_t colour, const char *text);
/* How many bytes of the text make a line of that width: up to its newline, or else to a space. */
size_t gf_canvas_line_length(const char *text, int width);
/* Draws a picture at the area's top left, as large as fits, and gives where. Each picture that is on the
   window needs a `slot` of its own, below GF_CANVAS_PICTURES. */
SDL_Rect gf_canvas_picture(GfCanvas *canvas, int slot, const GfImage *picture, SDL_Rect area);
void gf_canvas_end(GfCanvas *canvas, const char *title);
