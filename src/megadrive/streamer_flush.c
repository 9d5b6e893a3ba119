/* Plays a streamer's queue to the VDP. */
#include "scroll_helpers.h"
#include "streamer.h"
#include "vdp_ports.h"

enum { BLOCK_ROW_BYTES = STREAM_BLOCK_SIZE * CELL_BYTES, SCROLL_ENTRY_BYTES = 4 /* a word for each plane */ };

/* Each load's source counts from the map's first tile, whose address only the linker knows. It is added a
 * byte at a time, with the carry passed from one register's word to the next. Sega's manual wants the word
 * that starts a transfer to come straight from RAM. C can say neither. */
SCROLLER_INLINE void send_loads(ControlPort *control, const StreamerLoads *run, uint16_t middle,
                                uint16_t high) {
    const StreamLoad *load = run->first;
    uint16_t left = run->count - 1, in_ram;
    uint32_t source;
    __asm__ volatile("1: move.l (%[load])+, (%[control])\n\t"
                     "move.l (%[load])+, %[source]\n\t"
                     "add.b %[middle], %[source]\n\t"
                     "swap %[source]\n\t"
                     "addx.b %[high], %[source]\n\t"
                     "move.l %[source], (%[control])\n\t"
                     "move.w (%[load])+, (%[control])\n\t"
                     "move.w (%[load])+, (%[ram])\n\t"
                     "move.w (%[ram]), (%[control])\n\t"
                     "dbra %[left], 1b"
                     : [load] "+a"(load), [left] "+d"(left), [source] "=&d"(source)
                     : [control] "a"(control), [ram] "a"(&in_ram), [middle] "d"(middle), [high] "d"(high)
                     : "cc", "memory");
}

SCROLLER_INLINE void aim(ControlPort *control, const Streamer *streamer, uint16_t address) {
    control->word = address;
    control->word = streamer->plane_mode;
}

/* With its count hidden from GCC, each of these loops ends in one dbra. */
SCROLLER_INLINE StreamGridRow send_row_blocks(ControlPort *data, StreamGridRow entry, int16_t offset,
                                              int16_t count) {
    for (int16_t left = count; --left != -1;) {
        IN_DATA_REGISTER(left);
        IN_ADDRESS_REGISTER(entry);
        const void *block = *entry++;
        IN_ADDRESS_REGISTER(block);
        const WordPair *pair = at_offset(block, offset);
        /* GCC takes a volatile store through a data register, at a fifth more. */
        __asm__ volatile("move.l (%0)+, (%1)\n\tmove.l (%0), (%1)" : "+a"(pair) : "a"(data));
    }
    return entry;
}

SCROLLER_INLINE void send_row(ControlPort *control, ControlPort *data, const Streamer *streamer,
                              const StreamerStrip *strip) {
    int16_t offset = strip->offset, past_seam = strip->count - strip->turn;
    StreamGridRow entry =
        send_row_blocks(data, strip->source, offset, past_seam > 0 ? strip->turn : strip->count);
    if (past_seam <= 0)
        return;
    aim(control, streamer, strip->address & -ROW_BYTES);
    send_row_blocks(data, entry, offset, past_seam);
}

SCROLLER_INLINE void send_column_blocks(ControlPort *data, const StreamGridRow *row, int16_t entry_offset,
                                        int16_t offset, int16_t count) {
    for (int16_t left = count; --left != -1;) {
        IN_DATA_REGISTER(left);
        IN_ADDRESS_REGISTER(row);
        const void *block = *(StreamGridRow)at_offset(*row++, entry_offset);
        IN_ADDRESS_REGISTER(block);
        __asm__ volatile("move.w (%0, %2.w), (%1)\n\tmove.w 8(%0, %2.w), (%1)\n\t"
                         "move.w 16(%0, %2.w), (%1)\n\tmove.w 24(%0, %2.w), (%1)"
                         :
                         : "a"(block), "a"(data), "d"(offset));
    }
}

/* In the plane's order, so that one command serves. */
SCROLLER_INLINE void send_column(ControlPort *data, const StreamerStrip *strip) {
    const StreamGridRow *rows = strip->source;
    int16_t entry_offset = strip->entry_offset, offset = strip->offset, turn = strip->turn;
    send_column_blocks(data, at_offset(rows, turn * sizeof *rows), entry_offset, offset,
                       STREAM_BLOCKS_DOWN - turn);
    send_column_blocks(data, rows, entry_offset, offset, turn);
}

/* The plane's seam lies between two blocks. */
SCROLLER_INLINE void send_band_column(ControlPort *control, ControlPort *data, const Streamer *streamer,
                                      const StreamerStrip *strip) {
    const StreamGridRow *row = strip->source;
    int16_t offset = strip->offset, left = strip->count, left_at_seam = left - strip->turn;
    for (;;) {
        const uint16_t *block = *(StreamGridRow)at_offset(*row++, strip->entry_offset);
        do {
            data->word = *(const uint16_t *)at_offset(block, offset);
            if (!--left)
                return;
            offset += BLOCK_ROW_BYTES;
        } while (offset < STREAM_BLOCK_SIZE * BLOCK_ROW_BYTES);
        offset &= BLOCK_ROW_BYTES - 1;
        if (left == left_at_seam)
            aim(control, streamer, streamer->plane_address + (strip->address & (ROW_BYTES - 1)));
    }
}

SCROLLER_INLINE void send_cached_cells(ControlPort *data, const StreamerStrip *strip) {
    const uint16_t *cell = strip->source;
    for (int16_t left = strip->count; --left != -1;) {
        IN_DATA_REGISTER(left);
        data->word = *cell++;
    }
}

static __attribute__((noinline)) void send_line_scroll(const Streamer *streamer) {
    uint32_t word_address = (uint32_t)streamer->line_scroll >> 1;
    uint32_t command = streamer->hscroll_command | MD_START_DMA;
    uint16_t in_ram = command;
    MD_CONTROL = MD_REGISTER(MD_INCREMENT, SCROLL_ENTRY_BYTES);
    MD_CONTROL = MD_REGISTER(MD_DMA_LENGTH_LOW, STREAMER_SCREEN_LINES);
    MD_CONTROL = MD_REGISTER(MD_DMA_SOURCE_LOW, word_address & 0xFF);
    MD_CONTROL = MD_REGISTER(MD_DMA_SOURCE_MIDDLE, word_address >> 8 & 0xFF);
    MD_CONTROL = MD_REGISTER(MD_DMA_SOURCE_HIGH, word_address >> 16 & 0x7F);
    MD_CONTROL = command >> 16;
    __asm__ volatile("move.w (%0), (%1)" : : "a"(&in_ram), "a"(&MD_CONTROL) : "memory");
    MD_CONTROL = MD_REGISTER(MD_INCREMENT, CELL_BYTES);
}

void streamer_flush(Streamer *streamer) {
    if (!streamer->ready)
        return;
    __asm__ volatile("" ::: "memory");
    ControlPort *control = (ControlPort *)&MD_CONTROL_LONG;
    IN_ADDRESS_REGISTER(control);
    ControlPort *data = control - 1;
    IN_ADDRESS_REGISTER(data);

    /* A transfer leaves its length at 0, so the high byte is set once for them all. */
    control->pair =
        (uint32_t)MD_REGISTER(MD_INCREMENT, CELL_BYTES) << 16 | MD_REGISTER(MD_DMA_LENGTH_HIGH, 0);
    control->pair = streamer->vscroll_command;
    data->word = streamer->y.plane;
    if (streamer->by_line) {
        send_line_scroll(streamer);
    } else {
        control->pair = streamer->hscroll_command;
        data->word = -streamer->bands[0].x.plane;
    }

    for (const StreamerLoads *run = streamer->loads; run < streamer->loads_end; run++)
        send_loads(control, run, streamer->tiles_middle, streamer->tiles_high);
    for (const StreamerStrip *strip = streamer->strips; strip < streamer->strips_end; strip++) {
        if (strip->kind == STREAMER_ROW) {
            control->word = MD_REGISTER(MD_INCREMENT, CELL_BYTES);
            aim(control, streamer, strip->address);
            send_row(control, data, streamer, strip);
            continue;
        }
        control->word = strip->kind == STREAMER_CACHED ? strip->turn : MD_REGISTER(MD_INCREMENT, ROW_BYTES);
        aim(control, streamer, strip->address);
        if (strip->kind == STREAMER_COLUMN)
            send_column(data, strip);
        else if (strip->kind == STREAMER_BAND_COLUMN)
            send_band_column(control, data, streamer, strip);
        else
            send_cached_cells(data, strip);
    }
    control->word = MD_REGISTER(MD_INCREMENT, CELL_BYTES);
    __asm__ volatile("" ::: "memory");
    streamer->ready = 0;
}
