#include "panel.h"

#include "megadrive.h"

/* The panel's two rows, and under them the digits 0 to 9. */
extern const FlatMap panel_picture;

enum { COLUMNS = SCREEN_WIDTH / 8, ROWS = 2, TOP_ROW = SCREEN_HEIGHT / 8 - ROWS, WINDOW_BELOW = 0x80 };
enum { FIGURES = 3, DIGITS = 5, WINDOW_COLUMNS = 64 };

#define WINDOW_CELL(column, row) MD_WRITE_VRAM(VRAM_WINDOW + ((row)*WINDOW_COLUMNS + (column)) * 2)

static uint16_t values[FIGURES];
static uint16_t cells[FIGURES][DIGITS];
static bool changed;

static void set_figure(int figure, uint16_t value) {
    static const uint16_t powers[DIGITS] = {10000, 1000, 100, 10, 1};
    const uint16_t *digit_cells = panel_picture.cells + ROWS * COLUMNS;
    values[figure] = value;
    for (int i = 0; i < DIGITS; i++) {
        const uint16_t *digit = digit_cells;
        for (; value >= powers[i]; value -= powers[i])
            digit++;
        cells[figure][i] = *digit;
    }
    changed = true;
}

void panel_init(void) {
    video_load(&panel_picture.art, 0);
    for (int row = 0; row < ROWS; row++) {
        MD_CONTROL_LONG = WINDOW_CELL(0, TOP_ROW + row);
        for (int column = 0; column < COLUMNS; column++)
            MD_DATA = panel_picture.cells[row * COLUMNS + column];
    }
    MD_CONTROL = MD_REGISTER(MD_WINDOW_Y, WINDOW_BELOW | TOP_ROW);
    for (int figure = 0; figure < FIGURES; figure++)
        set_figure(figure, 0);
}

void panel_set(uint16_t offset, uint16_t y, uint16_t column) {
    const uint16_t wanted[FIGURES] = {offset, y, column};
    for (int figure = 0; figure < FIGURES; figure++) {
        if (wanted[figure] != values[figure])
            set_figure(figure, wanted[figure]);
    }
}

void panel_flush(void) {
    static const uint32_t places[FIGURES] = {
        WINDOW_CELL(8, TOP_ROW + 1),
        WINDOW_CELL(18, TOP_ROW + 1),
        WINDOW_CELL(33, TOP_ROW + 1),
    };
    if (!changed)
        return;
    changed = false;
#pragma GCC unroll 3
    for (int figure = 0; figure < FIGURES; figure++) {
        MD_CONTROL_LONG = places[figure];
#pragma GCC unroll 5
        for (int i = 0; i < DIGITS; i++)
            MD_DATA = cells[figure][i];
    }
}
