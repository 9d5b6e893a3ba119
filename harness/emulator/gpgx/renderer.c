#include "emulator/gpgx/renderer.h"

#include <string.h>

#include "base/memory.h"
#include "console/megadrive/vdp.h"
#include "emulator/gpgx/live_cpu.h"

/* The core draws a plane in columns of two cells. A pixel of its line has this bit once a sprite is there. */
enum { COLUMN = 16, MARGIN = 32, SPRITE_MARK = 0x80, BACKDROP_PIXEL = 0x40, NARROWEST = 256 };

/* Plane B overwrites the line, and as much of the margins as its fine scroll takes it into. The marks that it
   leaves there make a sprite on the next line collide, so no more may be cleared. */
void gf_gpgx_clear_for_sprites(const GpgxRenderer *renderer, int line) {
    uint16_t scroll;
    memcpy(&scroll, renderer->vram + vdp_hscroll_address(renderer->registers, VDP_PLANE_B, line),
           sizeof scroll);
    int shift = scroll % COLUMN, before = shift ? COLUMN - shift : 0;
    memset(renderer->line - before, 0, before + renderer->picture->width + shift);
}

/* The survey. */

static void write_port(int port, uint16_t word) {
    gf_gpgx_cpu.pages[VDP_PORTS / GPGX_PAGE_SIZE].write16(VDP_PORTS + port, word);
}

static void set_register(int number, uint8_t value) {
    write_port(VDP_CONTROL_PORT, 0x8000 | number << 8 | value);
}

static GpgxPicture *find_picture(const GpgxRun *variables) {
    static const int size_and_borders[] = {720, 576, 720 * sizeof(uint16_t), 0, 0};
    uint8_t *found = gf_gpgx_find_only_copy(variables, size_and_borders, sizeof size_and_borders);
    return found ? (GpgxPicture *)(found - offsetof(GpgxPicture, bitmap_width)) : NULL;
}

/* It leaves the table of horizontal scroll at SCROLL_TABLE, with an entry for each line. */
enum { SCROLL_TABLE = 0x2400 };

static const uint8_t *find_registers(const GpgxRun *variables) {
    static const uint8_t values[] = {0xA7, 0x3C, 0x5A, VDP_MODE_3_HSCROLL, 0, SCROLL_TABLE >> 10, 0xC3, 2};
    enum { FIRST = VDP_MODE_3 - 3 };
    for (size_t i = 0; i < sizeof values; i++)
        set_register(FIRST + (int)i, values[i]);
    const uint8_t *found = gf_gpgx_find_only_copy(variables, values, sizeof values);
    return found ? found - FIRST : NULL;
}

/* It gives each of the first lines another fine scroll, and each plane its own. */
static const uint8_t *find_vram(const GpgxRun *variables) {
    uint16_t entries[2 * COLUMN];
    write_port(VDP_CONTROL_PORT, 0x4000 | SCROLL_TABLE);
    write_port(VDP_CONTROL_PORT, 0);
    for (int i = 0; i < 2 * COLUMN; i++) {
        entries[i] = i % 2 ? 0x150 + i / 2 : 0x2A7 + 3 * i;
        write_port(VDP_DATA_PORT, entries[i]);
    }
    const uint8_t *found = gf_gpgx_find_only_copy(variables, entries, sizeof entries);
    return found ? found - SCROLL_TABLE : NULL;
}

/* It is the only pointer that a change of the kind of vertical scroll changes. */
static bool find_planes(void ***pointers, GpgxRenderer *renderer) {
    GF_AUTO void **before = gf_alloc(arrlen(pointers) + 1, sizeof *before);
    for (ptrdiff_t i = 0; i < arrlen(pointers); i++)
        before[i] = *pointers[i];
    set_register(VDP_MODE_3, VDP_MODE_3_HSCROLL | VDP_MODE_3_VSCROLL_BY_COLUMN);
    int changed = 0;
    for (ptrdiff_t i = 0; i < arrlen(pointers); i++) {
        if (*pointers[i] == before[i])
            continue;
        changed++;
        renderer->draw_planes = (GpgxDrawPlanes *)pointers[i];
        renderer->draw_whole = (GpgxDrawPlanes)before[i];
        renderer->draw_by_column = *renderer->draw_planes;
    }
    return changed == 1;
}

/* The core draws its present line again when the display is switched early in it. */
static void draw_blank_line(void) {
    *gf_gpgx_cpu.clock = 0;
    set_register(VDP_MODE_2, VDP_MODE_2_MODE_5 | VDP_MODE_2_DISPLAY);
    set_register(VDP_MODE_2, VDP_MODE_2_MODE_5);
}

static bool converts_pixels(GpgxPicture *picture, int top) {
    enum { NO_COLOUR = 0x5A5A };
    static uint16_t row[VDP_WIDEST];
    row[0] = NO_COLOUR;
    picture->pixels = row;
    picture->pitch = 0;
    picture->top = top;
    draw_blank_line();
    return row[0] != NO_COLOUR;
}

/* For a core that has just drawn a blank line. */
static uint8_t *find_line(const GpgxRun *variables) {
    uint8_t blank[NARROWEST + 1] = {0};
    memset(blank, BACKDROP_PIXEL, NARROWEST);
    return gf_gpgx_find_only_copy(variables, blank, sizeof blank);
}

static bool leaves_same_marks(const GpgxRenderer *renderer, GpgxDrawPlanes draw, int line) {
    uint8_t drawn[MARGIN + VDP_WIDEST + MARGIN], *start = renderer->line - MARGIN;
    memset(start, SPRITE_MARK, sizeof drawn);
    draw(line);
    memcpy(drawn, start, sizeof drawn);
    memset(start, SPRITE_MARK, sizeof drawn);
    gf_gpgx_clear_for_sprites(renderer, line);
    for (size_t i = 0; i < sizeof drawn; i++)
        if ((drawn[i] ^ start[i]) & SPRITE_MARK)
            return false;
    return true;
}

static bool stand_in_agrees(const GpgxRenderer *renderer) {
    for (int line = 0; line < 2 * COLUMN; line++) {
        renderer->picture->width = line % 3 ? VDP_WIDEST : NARROWEST;
        if (!leaves_same_marks(renderer, renderer->draw_whole, line) ||
            !leaves_same_marks(renderer, renderer->draw_by_column, line))
            return false;
    }
    return true;
}

void gf_gpgx_find_renderer(const GpgxRun *variables, void ***code_pointers, GpgxRenderer *found) {
    set_register(VDP_MODE_2, VDP_MODE_2_MODE_5);
    GpgxRenderer guess = {.picture = find_picture(variables)};
    guess.registers = find_registers(variables);
    guess.vram = find_vram(variables);
    if (!guess.picture || !guess.registers || !guess.vram || !find_planes(code_pointers, &guess))
        return;
    /* The core powers on at the first line below the picture. */
    guess.picture->height++;
    if (!converts_pixels(guess.picture, 0) || converts_pixels(guess.picture, GPGX_TOP_OF_NO_PICTURE))
        return;
    guess.line = find_line(variables);
    if (guess.line && stand_in_agrees(&guess))
        *found = guess;
}
