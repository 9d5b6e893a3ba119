/* The plane always holds the 21x15 strips from the one under the camera. That is all that the screen can
 * touch, and leaves one row of strips and eleven columns out of sight, where the next ones are written. */
#include "scroller.h"

#include "scroller_strips.h"
#include "vdp_ports.h"

enum { VIEW_WIDTH = 320, VIEW_HEIGHT = 224 };
enum { STRIP = 16, STRIPS_DOWN = 15 };
enum { PLANE_WIDTH = SCROLLER_PLANE_COLUMNS * 8, PLANE_HEIGHT = SCROLLER_PLANE_ROWS * 8 };
enum { CELL_BYTES = 2, ROW_BYTES = SCROLLER_PLANE_COLUMNS * CELL_BYTES };
enum { SEND_SCROLL = 1, SEND_ROW = 2, SEND_COLUMN = 4, SEND_SCREEN = 8 };

/* Keeps the compiler from moving the queue's contents across a write to `ready`, or past a DMA's start. */
#define MEMORY_BARRIER() __asm__ volatile("" ::: "memory")

/* A plane starts on an 8 KB boundary, so an offset in it never carries out of the command's address field. */
SCROLLER_INLINE uint32_t transfer_command(const Scroller *scroller, uint16_t offset) {
    return scroller->plane_command | (uint32_t)offset << 16;
}

SCROLLER_INLINE uint16_t in_plane(const ScrollerAxis *axis, uint32_t position) {
    return (uint16_t)position + axis->shift;
}

/* The world's strip that lies `count` past the camera's. */
SCROLLER_INLINE int16_t strip_ahead(const ScrollerAxis *axis, int16_t count) {
    int16_t strip = axis->strip + count;
    while (strip >= axis->strips)
        strip -= axis->strips;
    return strip;
}

/* Queues the row of strips that lies `count` below the camera's. */
SCROLLER_INLINE void queue_row(Scroller *scroller, int16_t count) {
    const ScrollerAxis *x = &scroller->x, *y = &scroller->y;
    int16_t strip = strip_ahead(y, count);
    uint16_t top = in_plane(y, y->start + count * STRIP) % PLANE_HEIGHT;
    scroller->row_command = transfer_command(scroller, top * (ROW_BYTES / 8));
    copy_row(scroller->row_cells[0], in_plane(x, x->start) % PLANE_WIDTH / SCROLL_BLOCK_SIZE,
             scroller->rows[strip >> 1] + (x->strip >> 1),
             strip & 1 ? scroller->pairs + SCROLL_BLOCK_PAIRS / 2 : scroller->pairs, scroller->cell_base);
}

/* Queues the column of strips that lies `count` right of the camera's, in one of the queue's slots. */
SCROLLER_INLINE void queue_column(Scroller *scroller, int16_t count, int slot) {
    const ScrollerAxis *x = &scroller->x, *y = &scroller->y;
    int16_t strip = strip_ahead(x, count);
    uint16_t left = in_plane(x, x->start + count * STRIP) % PLANE_WIDTH;
    uint32_t command = transfer_command(scroller, left / (8 / CELL_BYTES));
    scroller->column = strip * 2;
    scroller->column_commands[slot][0] = command;
    scroller->column_commands[slot][1] = command + ((uint32_t)CELL_BYTES << 16);
    copy_column(scroller->column_cells[slot][0], in_plane(y, y->start) % PLANE_HEIGHT / SCROLL_BLOCK_SIZE,
                scroller->rows + (y->strip >> 1), strip >> 1,
                strip & 1 ? scroller->pairs + 1 : scroller->pairs, scroller->cell_base);
}

SCROLLER_INLINE int32_t stop_at_edges(const ScrollerAxis *axis, int32_t camera) {
    if (__builtin_expect((uint32_t)camera <= axis->limit, 1))
        return camera;
    return camera < 0 ? 0 : (int32_t)axis->limit;
}

/* The remainder that is never negative. By hand, as the 68000 divides only where the quotient fits a word. */
static uint16_t wrap(int32_t value, uint16_t size) {
    uint32_t rest = value < 0 ? ~(uint32_t)value : (uint32_t)value;
    uint32_t multiple = size;
    while (multiple <= rest >> 1)
        multiple <<= 1;
    for (; multiple >= size; multiple >>= 1) {
        if (rest >= multiple)
            rest -= multiple;
    }
    return value < 0 ? size - 1 - rest : rest;
}

static void place_axis(ScrollerAxis *axis) {
    axis->start = axis->camera & -STRIP;
    uint16_t in_world = wrap(axis->start, axis->strips * STRIP);
    axis->shift = in_world - axis->start;
    axis->strip = in_world / STRIP;
}

SCROLLER_INLINE void publish(Scroller *scroller, uint16_t send) {
    MEMORY_BARRIER();
    scroller->ready = send;
}

/* Columns, unlike rows, are never cut by the plane's seam, so a screen of them is the quickest to send. */
static __attribute__((noinline)) void queue_screen(Scroller *scroller) {
    place_axis(&scroller->x);
    place_axis(&scroller->y);
    for (int i = 0; i < SCROLLER_STRIPS_ACROSS; i++)
        queue_column(scroller, i, i);
    publish(scroller, SEND_SCROLL | SEND_SCREEN);
}

typedef enum { BACK = -1, SAME_STRIP, ON, JUMP } Step;

SCROLLER_INLINE Step step_axis(ScrollerAxis *axis) {
    int32_t offset = axis->camera - axis->start;
    if ((uint32_t)offset < STRIP)
        return SAME_STRIP;
    if (__builtin_expect((uint32_t)offset + STRIP >= 3 * STRIP, 0)) {
        /* A game that wraps its own camera seems to cross the whole world. */
        int32_t lap = offset < 0 ? -axis->strips * STRIP : axis->strips * STRIP;
        axis->start += lap;
        axis->shift -= lap;
        offset -= lap;
        if ((uint32_t)offset + STRIP >= 3 * STRIP || (uint32_t)offset < STRIP)
            return JUMP;
    }
    if (offset < 0) {
        axis->start -= STRIP;
        if (--axis->strip < 0)
            axis->strip += axis->strips;
        return BACK;
    }
    axis->start += STRIP;
    if (++axis->strip == axis->strips)
        axis->strip = 0;
    return ON;
}

/* Apart from scroller_move, so that a frame with no new tiles does not pay to save the registers used here.
 */
static __attribute__((noinline)) void queue_strips(Scroller *scroller) {
    Step across = step_axis(&scroller->x), down = step_axis(&scroller->y);
    if (across == JUMP || down == JUMP) {
        queue_screen(scroller);
        return;
    }
    uint16_t send = SEND_SCROLL;
    if (down != SAME_STRIP) {
        queue_row(scroller, down == ON ? STRIPS_DOWN - 1 : 0);
        send |= SEND_ROW;
    }
    if (across != SAME_STRIP) {
        queue_column(scroller, across == ON ? SCROLLER_STRIPS_ACROSS - 1 : 0, 0);
        send |= SEND_COLUMN;
    }
    publish(scroller, send);
}

void scroller_move(Scroller *scroller, int32_t x, int32_t y) {
    x = stop_at_edges(&scroller->x, x);
    y = stop_at_edges(&scroller->y, y);
    if (x == scroller->x.camera && y == scroller->y.camera)
        return;
    uint16_t waiting = scroller->ready;
    scroller->ready = 0;
    MEMORY_BARRIER();

    scroller->x.camera = x;
    scroller->y.camera = y;
    if (((x - scroller->x.start) | (y - scroller->y.start)) < STRIP)
        publish(scroller, waiting | SEND_SCROLL);
    else if (waiting <= SEND_SCROLL)
        queue_strips(scroller);
    else /* The queue has room for one column and one row, and may hold them already. */
        queue_screen(scroller);
}

SCROLLER_INLINE void send_setup(volatile uint32_t *control, const uint32_t *setup) {
    *control = setup[0];
    *control = setup[1];
    *control = setup[2];
}

/* A transfer leaves its source at the next word and its length at 0, so the next needs only a length.
 * Sega's manual wants the command that starts one to be read from RAM, which is why they are all queued. */
SCROLLER_INLINE void send_columns(volatile uint32_t *control, const Scroller *scroller, int16_t count) {
    volatile uint16_t *control_word = (volatile uint16_t *)control;
    const uint32_t *command = (const uint32_t *)scroller->column_commands;
    send_setup(control, scroller->column_setup);
    *control = *command++;
    while (--count) {
        *control_word = MD_REGISTER(MD_DMA_LENGTH_LOW, SCROLLER_PLANE_ROWS);
        *control = *command++;
    }
    *control_word = MD_REGISTER(MD_INCREMENT, CELL_BYTES);
}

void scroller_flush(Scroller *scroller) {
    uint16_t send = scroller->ready;
    if (!send)
        return;
    scroller->ready = 0;
    MEMORY_BARRIER();

    volatile uint32_t *control = &MD_CONTROL_LONG;
    IN_ADDRESS_REGISTER(control);
    volatile uint16_t *data = (volatile uint16_t *)(control - 1);
    *control = scroller->hscroll_command;
    *data = -in_plane(&scroller->x, scroller->x.camera);
    *control = scroller->vscroll_command;
    *data = in_plane(&scroller->y, scroller->y.camera);
    if (send == SEND_SCROLL)
        return;

    if (send & SEND_ROW) {
        send_setup(control, scroller->row_setup);
        *control = scroller->row_command;
    }
    if (send & SEND_COLUMN)
        send_columns(control, scroller, 2);
    else if (send & SEND_SCREEN)
        send_columns(control, scroller, 2 * SCROLLER_STRIPS_ACROSS);
}

/* The six register writes that come before a transfer, two to a long. */
static void prepare_setup(uint32_t *setup, const void *source, uint16_t words, uint16_t increment) {
    uint32_t word_address = (uint32_t)source >> 1;
    const uint16_t writes[] = {
        MD_REGISTER(MD_INCREMENT, increment),
        MD_REGISTER(MD_DMA_LENGTH_LOW, words),
        MD_REGISTER(MD_DMA_LENGTH_HIGH, 0),
        MD_REGISTER(MD_DMA_SOURCE_LOW, word_address & 0xFF),
        MD_REGISTER(MD_DMA_SOURCE_MIDDLE, word_address >> 8 & 0xFF),
        MD_REGISTER(MD_DMA_SOURCE_HIGH, word_address >> 16 & 0x7F),
    };
    for (int i = 0; i < 3; i++)
        setup[i] = (uint32_t)writes[2 * i] << 16 | writes[2 * i + 1];
}

static void prepare_axis(ScrollerAxis *axis, uint16_t size, uint16_t view, int wraps) {
    axis->strips = (size + SCROLL_BLOCK_SIZE - 1U) / SCROLL_BLOCK_SIZE * (SCROLL_BLOCK_SIZE / STRIP);
    if (wraps)
        axis->limit = 0xFFFFFFFF;
    else
        axis->limit = size > view ? size - view : 0;
}

void scroller_init(Scroller *scroller, const ScrollerDesc *desc, int32_t x, int32_t y) {
    scroller->ready = 0;
    MEMORY_BARRIER();
    scroller->pairs = desc->map->pairs;
    scroller->rows = desc->map->rows;
    scroller->cell_base = (uint32_t)desc->tile_base << 16 | desc->tile_base;
    prepare_axis(&scroller->x, desc->map->width, VIEW_WIDTH, desc->wrap & SCROLLER_WRAP_X);
    prepare_axis(&scroller->y, desc->map->height, VIEW_HEIGHT, desc->wrap & SCROLLER_WRAP_Y);

    /* Both scroll tables hold plane A's word, then plane B's. */
    uint16_t scroll_offset = desc->plane == SCROLLER_PLANE_A ? 0 : 2;
    scroller->hscroll_command = MD_WRITE_VRAM(desc->hscroll_table + scroll_offset);
    scroller->vscroll_command = MD_WRITE_VSRAM(scroll_offset);
    scroller->plane_command = MD_WRITE_VRAM(desc->plane_table) | MD_START_DMA;
    prepare_setup(scroller->row_setup, scroller->row_cells, 2 * SCROLLER_PLANE_COLUMNS, CELL_BYTES);
    prepare_setup(scroller->column_setup, scroller->column_cells, SCROLLER_PLANE_ROWS, ROW_BYTES);

    /* A row's cells beside the screen go out with it, and should not be whatever the RAM held. */
    for (int i = 0; i < SCROLLER_PLANE_COLUMNS / 2; i++)
        scroller->row_cells[0][i] = scroller->row_cells[1][i] = scroller->cell_base;
    scroller->x.camera = stop_at_edges(&scroller->x, x);
    scroller->y.camera = stop_at_edges(&scroller->y, y);
    queue_screen(scroller);
}
