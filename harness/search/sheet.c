#include "search/sheet.h"

#include <stb_easy_font.h>

#include "base/text.h"
#include "search/likeness.h"

enum { COLUMNS = 6, MOST_PLACES = 3 * COLUMNS, MARGIN = 6, LABEL_HEIGHT = 12, MOST_STROKES = 512 };
static const uint32_t paper = GF_OPAQUE | 0x303038, ink = GF_OPAQUE | 0xFFFFFF,
                      fault_ink = GF_OPAQUE | 0xFF8070;

/* Of the two that are most alike, the one that a later run reached. */
static ptrdiff_t least_distinct(const GfShot *places) {
    ptrdiff_t chosen = 0;
    double least = G_MAXDOUBLE;
    for (ptrdiff_t i = 0; i < arrlen(places); i++) {
        for (ptrdiff_t j = 0; j < i; j++) {
            double distance = gf_screens_distance(places[i].screen, places[j].screen);
            if (distance < least) {
                least = distance;
                chosen = places[i].run > places[j].run ? i : j;
            }
        }
    }
    return chosen;
}

void gf_sheet_keep_distinct(GfShot **places, GfShot shot) {
    ptrdiff_t at = 0;
    for (ptrdiff_t i = 0; i < arrlen(*places); i++) {
        if (gf_image_equal((*places)[i].screen, shot.screen)) {
            gf_image_free(shot.screen);
            return;
        }
        at += (*places)[i].frame <= shot.frame;
    }
    arrins(*places, at, shot);
    if (arrlen(*places) <= MOST_PLACES)
        return;
    ptrdiff_t dropped = least_distinct(*places);
    gf_image_free((*places)[dropped].screen);
    arrdel(*places, dropped);
}

typedef struct {
    int position; /* row by row */
    const GfImage *screen;
    char *label;
    uint32_t colour;
} Cell;

static void add_finding(Cell **cells, const GfFinding *finding, int number, int position) {
    bool is_fault = gf_finding_is_fault(finding);
    for (ptrdiff_t i = 0; i < arrlen(finding->shots); i++) {
        const GfShot *shot = &finding->shots[i];
        char *label =
            finding->kind == GF_FOUND_LEFT_OUT
                ? gf_format("frame %d: %s", shot->frame, finding->excuse)
                : gf_format("frame %d: %s, replay %d", shot->frame, gf_finding_kind_name(finding), number);
        arrput(*cells, ((Cell){position + (int)i, shot->screen, label, is_fault ? fault_ink : ink}));
    }
}

static Cell *lay_out(const GfShot *places, const GfFinding *findings) {
    Cell *cells = NULL;
    for (int i = 0; i < arrlen(places); i++) {
        char *label = gf_format("frame %d of run %d", places[i].frame, places[i].run);
        arrput(cells, ((Cell){i, places[i].screen, label, ink}));
    }
    for (int i = 0; i < arrlen(findings); i++) {
        int next = arrlen(cells) ? arrlast(cells).position + 1 : 0;
        int room = COLUMNS - next % COLUMNS;
        bool starts_row = i == 0 || arrlen(findings[i].shots) > room;
        add_finding(&cells, &findings[i], i + 1, starts_row ? next + room % COLUMNS : next);
    }
    return cells;
}

static void draw_label(GfImage *sheet, const Cell *cell, int x, int y) {
    /* The font gives each stroke as four corners. */
    static struct {
        float x, y, z;
        uint32_t colour;
    } corners[MOST_STROKES][4];
    int strokes = stb_easy_font_print((float)x, (float)y, cell->label, NULL, corners, sizeof corners);
    for (int i = 0; i < strokes; i++) {
        int left = (int)corners[i][0].x, top = (int)corners[i][0].y;
        GfRect stroke = {left, top, (int)corners[i][2].x - left, (int)corners[i][2].y - top};
        gf_image_fill(sheet, stroke, cell->colour);
    }
}

static void draw_screen(GfImage *sheet, const GfImage *screen, int x, int y) {
    for (int row = 0; row < screen->height; row++)
        memcpy(&sheet->pixels[(y + row) * sheet->width + x], &screen->pixels[(ptrdiff_t)row * screen->width],
               (size_t)screen->width * sizeof *screen->pixels);
}

GfImage *gf_sheet_draw(const GfShot *places, const GfFinding *findings) {
    Cell *cells = lay_out(places, findings);
    int width = 0, height = 0, columns = 0, rows = 0;
    for (ptrdiff_t i = 0; i < arrlen(cells); i++) {
        width = GF_MAX(width, cells[i].screen->width + MARGIN);
        height = GF_MAX(height, LABEL_HEIGHT + cells[i].screen->height + MARGIN);
        columns = GF_MAX(columns, cells[i].position % COLUMNS + 1);
        rows = cells[i].position / COLUMNS + 1;
    }
    GfImage *sheet = gf_image_new(MARGIN + columns * width, MARGIN + rows * height);
    gf_image_fill(sheet, (GfRect){0, 0, sheet->width, sheet->height}, paper);
    for (ptrdiff_t i = 0; i < arrlen(cells); i++) {
        int x = MARGIN + cells[i].position % COLUMNS * width;
        int y = MARGIN + cells[i].position / COLUMNS * height;
        draw_label(sheet, &cells[i], x, y);
        draw_screen(sheet, cells[i].screen, x, y + LABEL_HEIGHT);
        free(cells[i].label);
    }
    arrfree(cells);
    return sheet;
}
