#include "stream_span.h"

#include "scroll_helpers.h"

enum { BLOCK = STREAM_BLOCK_SIZE };

SCROLLER_INLINE void read_row(StreamGridRow entry, int16_t offset, int16_t blocks, WordPair *pairs) {
    for (int16_t left = blocks; --left != -1;) {
        IN_DATA_REGISTER(left);
        const WordPair *pair = at_offset(*entry++, offset);
        *pairs++ = pair[0];
        *pairs++ = pair[1];
    }
}

SCROLLER_INLINE void read_column(const StreamGridRow *row, int16_t entry_offset, int16_t offset,
                                 int16_t blocks, uint16_t *words) {
    for (int16_t left = blocks; --left != -1;) {
        IN_DATA_REGISTER(left);
        const uint16_t *word = at_offset(*(StreamGridRow)at_offset(*row++, entry_offset), offset);
        *words++ = word[0];
        *words++ = word[BLOCK];
        *words++ = word[2 * BLOCK];
        *words++ = word[3 * BLOCK];
    }
}

const uint16_t *stream_span_read(const StreamGridRow *grid, const StreamSpan *span,
                                 StreamSpanBuffer *buffer) {
    const StreamGridRow *row = at_offset(grid, grid_offset(span->y));
    uint16_t across = span->x & (BLOCK - 1), down = span->y & (BLOCK - 1);
    uint16_t skipped = span->is_row ? across : down;
    int16_t blocks = (uint16_t)(skipped + span->count + BLOCK - 1) / BLOCK;
    if (span->is_row)
        read_row(at_offset(*row, grid_offset(span->x)), down * BLOCK * CELL_BYTES, blocks,
                 (WordPair *)buffer->words);
    else
        read_column(row, grid_offset(span->x), across * CELL_BYTES, blocks, buffer->words);
    return buffer->words + skipped;
}
