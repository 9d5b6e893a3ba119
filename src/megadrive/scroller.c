/* The plane always holds the 21x15 strips from the one under the camera. That is all that the screen can
 * touch, and leaves one row of strips and eleven columns out of sight, where the next ones are written. */
#include "scroller.h"

#include "scroller_strips.h"
#include "vdp_ports.h"

enum { VIEW_WIDTH = 320, VIEW_HEIGHT = 224 };
enum { STRIP = 16, STRIPS_DOWN = 15, NO_STRIP = -1, JUMP = -2 };
enum { PLANE_WIDTH = PLANE_COLUMNS * 8, PLANE_HEIGHT = SCROLLER_PLANE_ROWS * 8 };
enum { PAIR_BYTES = 4 };
enum { SEND_SCROLL = 1, SEND_ROW = 2, SEND_COLUMN = 4, SEND_SCREEN = 8 };

/* An interrupt may flush at any moment, so the queue is written only while `ready` is 0. */
SCROLLER_INLINE void set_ready(Scroller *scroller, uint16_t send) {
    __asm__ volatile("" ::: "memory");
    scroller->ready = send;
    __asm__ volatile("" ::: "memory");
}

/* A strip's number is twice its block's, or one more: less that bit, it counts bytes of grid entries. */
SCROLLER_INLINE int16_t entry_offset(int16_t strip) {
    return strip & ~1;
}

/* A row's upper and lower cells are each cut in two at the plane's seam. Where the seam is out of sight, the
 * cut comes before the last block instead: one shape is quicker than two. It moves only with the
 * camera's x. */
SCROLLER_INLINE void cut_rows(Scroller *scroller) {
    enum { LONGEST = SCROLLER_ROW_CELLS - BLOCK_CELLS };
    ScrollerTransfer *transfers = scroller->row_transfers;
    uint16_t offset = scroller->x.plane & (PLANE_WIDTH - SCROLL_BLOCK_SIZE);
    IN_DATA_REGISTER(offset);
    offset /= 8 / CELL_BYTES;
    transfers[0].offset = offset;
    transfers[2].offset = offset + ROW_BYTES;

    uint16_t length = PLANE_COLUMNS - offset / CELL_BYTES;
    offset += LONGEST * CELL_BYTES;
    if (length > LONGEST)
        length = LONGEST;
    else
        offset = 0;
    transfers[1].offset = offset;
    transfers[3].offset = offset + ROW_BYTES;
    transfers[0].length = transfers[2].length = MD_REGISTER(MD_DMA_LENGTH_LOW, 0) + length;
    transfers[1].length = transfers[3].length = MD_REGISTER(MD_DMA_LENGTH_LOW, SCROLLER_ROW_CELLS) - length;
}

/* Queues the row of strips that lies `count` below the camera's. */
SCROLLER_INLINE void queue_row(Scroller *scroller, int16_t count, uint32_t cell_base) {
    uint16_t plane_strip = (scroller->y.plane / STRIP + count) & (PLANE_HEIGHT / STRIP - 1);
    IN_DATA_REGISTER(plane_strip);
    ScrollerTransfer *transfers = scroller->row_transfers;
    transfers[0].row = transfers[1].row = transfers[2].row = transfers[3].row =
        scroller->first_row + plane_strip;

    int16_t strip = scroller->y.strip + count;
    const int16_t *row = *(const int16_t *const *)at_offset(scroller->rows, entry_offset(strip) * 2);
    *(const int16_t **)at_offset(scroller->rows_in_plane, entry_offset(plane_strip) * 2) = row;
    uint32_t pairs = (uint32_t)scroller->pairs;
    if (strip & 1)
        pairs += SCROLL_BLOCK_PAIRS / 2 * PAIR_BYTES;
    copy_row(scroller->row_cells[0], at_offset(row, entry_offset(scroller->x.strip)), pairs, cell_base);
}

/* Queues the column of strips that lies `count` right of the camera's. It is as tall as the plane, and in the
 * plane's order, so each of its two columns of cells is one transfer. */
SCROLLER_INLINE void queue_column(Scroller *scroller, int16_t count, int slot, uint32_t cell_base) {
    uint8_t offset = (scroller->x.plane / (8 / CELL_BYTES) + count * 2 * CELL_BYTES) & (ROW_BYTES - 1);
    scroller->column_transfers[slot][0].offset = offset;
    scroller->column_transfers[slot][1].offset = offset + CELL_BYTES;

    int16_t strip = scroller->last_strip = scroller->x.strip + count;
    uint32_t pairs = (uint32_t)scroller->pairs;
    if (strip & 1)
        pairs += QUARTER_CELLS * CELL_BYTES;
    copy_column(scroller->column_cells[slot][0], scroller->rows_in_plane, entry_offset(strip), pairs,
                cell_base);
}

static void place_axis(ScrollerAxis *axis, int32_t camera) {
    axis->camera = camera;
    axis->plane = wrap(camera & -STRIP, axis->strips * STRIP);
    axis->strip = axis->plane / STRIP;
}

/* Columns, unlike rows, are never cut by the plane's seam, so a screen of them is the quickest to send. */
static __attribute__((noinline)) void queue_screen(Scroller *scroller, int32_t x, int32_t y) {
    place_axis(&scroller->x, x);
    place_axis(&scroller->y, y);
    cut_rows(scroller);
    for (unsigned i = 0, block = scroller->y.strip >> 1; i < SCROLL_BLOCKS_DOWN; i++, block++)
        scroller->rows_in_plane[block % SCROLL_BLOCKS_DOWN] = scroller->rows[block];
    for (int i = 0; i < SCROLLER_STRIPS_ACROSS; i++) {
        if (scroller->cell_base)
            queue_column(scroller, i, i, scroller->cell_base);
        else
            queue_column(scroller, i, i, 0);
    }
    set_ready(scroller, SEND_SCROLL | SEND_SCREEN);
}

/* Follows the camera into the next strip either way. Gives how far past the camera's strip the one that comes
 * into view lies, which is 0 or `last`, or else NO_STRIP or JUMP. */
SCROLLER_INLINE int16_t step_axis(ScrollerAxis *axis, int32_t camera, int16_t last) {
    int32_t distance = (uint32_t)(camera | (STRIP - 1)) - (uint32_t)(axis->camera | (STRIP - 1));
    axis->camera = camera;
    if (distance == 0)
        return NO_STRIP;
    /* A game that wraps its own camera seems to cross the whole world the other way. */
    if (distance == -STRIP || distance == axis->lap) {
        axis->plane -= STRIP;
        if (--axis->strip < 0)
            axis->strip += axis->strips;
        return 0;
    }
    if (distance != STRIP && distance != -axis->lap)
        return JUMP;
    axis->plane += STRIP;
    if (++axis->strip == axis->strips)
        axis->strip = 0;
    return last;
}

SCROLLER_INLINE void queue_strips(Scroller *scroller, int32_t x, int32_t y, uint32_t cell_base) {
    int16_t across = step_axis(&scroller->x, x, SCROLLER_STRIPS_ACROSS - 1);
    int16_t down = step_axis(&scroller->y, y, STRIPS_DOWN - 1);
    if (across == JUMP || down == JUMP) {
        queue_screen(scroller, scroller->x.camera, scroller->y.camera);
        return;
    }
    uint16_t send = SEND_SCROLL;
    if (down != NO_STRIP) {
        queue_row(scroller, down, cell_base);
        send |= SEND_ROW;
    }
    if (across != NO_STRIP) {
        cut_rows(scroller);
        queue_column(scroller, across, 0, cell_base);
        send |= SEND_COLUMN;
    }
    set_ready(scroller, send);
}

/* These two are apart from scroller_move, so that a frame with no new tiles does not pay to save their
 * registers. With no base to add, a pair of cells is copied in one instruction instead of three. */
static __attribute__((noinline)) void queue_plain_strips(Scroller *scroller, int32_t x, int32_t y) {
    queue_strips(scroller, x, y, 0);
}

static __attribute__((noinline)) void queue_based_strips(Scroller *scroller, int32_t x, int32_t y) {
    queue_strips(scroller, x, y, scroller->cell_base);
}

SCROLLER_INLINE int same_strip(const ScrollerAxis *axis, int32_t camera) {
    register uint32_t strip PINNED("a1") = STRIP; /* the one register that is still free */
    IN_ADDRESS_REGISTER(strip);
    return (uint32_t)(camera ^ axis->camera) < strip;
}

void scroller_move(Scroller *scroller, int32_t x, int32_t y) {
    x = stop_at_edges(x, &scroller->x.limit);
    y = stop_at_edges(y, &scroller->y.limit);
    if (x == scroller->x.camera && y == scroller->y.camera)
        return;
    if (same_strip(&scroller->x, x) && same_strip(&scroller->y, y)) {
        scroller->x.camera = x;
        scroller->y.camera = y;
        set_ready(scroller, scroller->ready | SEND_SCROLL);
        return;
    }
    uint16_t waiting = scroller->ready;
    set_ready(scroller, 0);
    if (waiting > SEND_SCROLL) /* The queue has room for one column and one row, and may hold them. */
        queue_screen(scroller, x, y);
    else if (scroller->cell_base)
        queue_based_strips(scroller, x, y);
    else
        queue_plain_strips(scroller, x, y);
}

/* Sega's manual wants the command that starts a transfer to come straight from RAM, which C cannot promise.
 * A transfer leaves its source at the next word and its length at 0, so the next needs only a length. */
SCROLLER_INLINE const ScrollerSetup *send_transfers(ControlPort *control, const ScrollerSetup *words,
                                                    int count) {
    __asm__ volatile("move.l (%0)+, (%1)\n\tmove.l (%0)+, (%1)\n\tmove.w (%0)+, (%1)"
                     : "+a"(words)
                     : "a"(control));
#pragma GCC unroll 42
    for (int i = 0; i < count; i++)
        __asm__ volatile("move.w (%0)+, (%1)\n\tmove.l (%0)+, (%1)" : "+a"(words) : "a"(control));
    return words;
}

SCROLLER_INLINE uint16_t scroll_of(const ScrollerAxis *axis) {
    return axis->plane + ((uint16_t)axis->camera & (STRIP - 1));
}

void scroller_flush(Scroller *scroller) {
    uint16_t send = scroller->ready;
    if (!send)
        return;
    set_ready(scroller, 0);

    ControlPort *control = (ControlPort *)&MD_CONTROL_LONG;
    IN_ADDRESS_REGISTER(control);
    volatile uint16_t *data = &control[-1].word;
    control->pair = scroller->hscroll_command;
    *data = -scroll_of(&scroller->x);
    control->pair = scroller->vscroll_command;
    *data = scroll_of(&scroller->y);

    if (send == SEND_SCROLL)
        return;

    /* The columns' words follow the row's, so one register serves for both. */
    const ScrollerSetup *columns =
        send & SEND_ROW ? send_transfers(control, &scroller->row_setup, 4) : &scroller->column_setup;
    if (send < SEND_COLUMN)
        return;
    if (send < SEND_SCREEN)
        send_transfers(control, columns, 2);
    else
        send_transfers(control, columns, 2 * SCROLLER_STRIPS_ACROSS);
    control->word = MD_REGISTER(MD_INCREMENT, CELL_BYTES);
}

uint16_t scroller_last_column(const Scroller *scroller) {
    return wrap(scroller->last_strip, scroller->x.strips) * 2;
}

static void prepare_setup(ScrollerSetup *setup, const void *source, uint16_t increment) {
    uint32_t word_address = (uint32_t)source >> 1;
    setup->increment = MD_REGISTER(MD_INCREMENT, increment);
    setup->length_high = MD_REGISTER(MD_DMA_LENGTH_HIGH, 0);
    setup->source[0] = MD_REGISTER(MD_DMA_SOURCE_LOW, word_address & 0xFF);
    setup->source[1] = MD_REGISTER(MD_DMA_SOURCE_MIDDLE, word_address >> 8 & 0xFF);
    setup->source[2] = MD_REGISTER(MD_DMA_SOURCE_HIGH, word_address >> 16 & 0x7F);
}

static void prepare_transfers(Scroller *scroller, uint16_t plane_table) {
    prepare_setup(&scroller->row_setup, scroller->row_cells, CELL_BYTES);
    prepare_setup(&scroller->column_setup, scroller->column_cells, ROW_BYTES);

    /* A plane starts on an 8 KB boundary, so an offset in it never carries out of the command's
     * first byte. */
    uint32_t command = MD_WRITE_VRAM(plane_table) | MD_START_DMA;
    scroller->first_row = command >> 24;
    for (int i = 0; i < 4; i++)
        scroller->row_transfers[i].mode = command;
    for (int i = 0; i < 2 * SCROLLER_STRIPS_ACROSS; i++) {
        ScrollerTransfer *transfer = &scroller->column_transfers[i >> 1][i & 1];
        transfer->length = MD_REGISTER(MD_DMA_LENGTH_LOW, SCROLLER_PLANE_ROWS);
        transfer->row = scroller->first_row;
        transfer->mode = command;
    }
}

static void prepare_axis(ScrollerAxis *axis, uint16_t size, uint16_t view, int wraps) {
    axis->strips = (size + SCROLL_BLOCK_SIZE - 1U) / SCROLL_BLOCK_SIZE * (SCROLL_BLOCK_SIZE / STRIP);
    axis->lap = (axis->strips - 1) * STRIP;
    axis->limit = limit_of(wraps, size, view);
}

void scroller_init(Scroller *scroller, const ScrollerDesc *desc, int32_t x, int32_t y) {
    set_ready(scroller, 0);
    scroller->pairs = desc->map->pairs;
    scroller->rows = desc->map->rows;
    scroller->cell_base = (uint32_t)desc->tile_base << 16 | desc->tile_base;
    prepare_axis(&scroller->x, desc->map->width, VIEW_WIDTH, desc->wrap & SCROLLER_WRAP_X);
    prepare_axis(&scroller->y, desc->map->height, VIEW_HEIGHT, desc->wrap & SCROLLER_WRAP_Y);
    prepare_transfers(scroller, desc->plane_table);

    /* Both scroll tables hold plane A's word, then plane B's. */
    uint16_t scroll_offset = desc->plane == SCROLLER_PLANE_A ? 0 : 2;
    scroller->hscroll_command = MD_WRITE_VRAM(desc->hscroll_table + scroll_offset);
    scroller->vscroll_command = MD_WRITE_VSRAM(scroll_offset);
    queue_screen(scroller, stop_at_edges(x, &scroller->x.limit), stop_at_edges(y, &scroller->y.limit));
}
