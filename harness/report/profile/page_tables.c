#include "report/profile/page_tables.h"

#include "base/memory.h"
#include "base/text.h"
#include "machine/profile_dma.h"
#include "machine/profile_z80.h"

enum { MOST_DMA_IN_FRAME = 250, MOST_DMA_TOTALS = 200 };

static void put_words(GByteArray *bytes, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t word = GUINT32_TO_LE(words[i]);
        g_byte_array_append(bytes, (const guint8 *)&word, sizeof word);
    }
}

#define PUT_ROW(bytes, ...) put_words(bytes, (uint32_t[]){__VA_ARGS__}, GF_COUNT(((uint32_t[]){__VA_ARGS__})))

json_t *gf_page_slices(const GfSlice *slices) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (ptrdiff_t i = 0; i < arrlen(slices); i++)
        PUT_ROW(bytes, slices[i].function, slices[i].depth, slices[i].start, slices[i].cycles);
    return gf_json_base64(bytes->data, bytes->len);
}

json_t *gf_page_frame_figures(const GfProfile *profile) {
    const struct {
        const char *name;
        bool is_measured;
    } columns[] = {{"lag", true},
                   {"console_lag", true},
                   {"busy", true},
                   {"console_busy", true},
                   {"engine", profile->figures->commands != NULL},
                   {"dma_bytes", profile->figures->bus.dma != NULL},
                   {"z80_held", profile->z80_holds != NULL},
                   {"z80_busy", profile->z80 != NULL}};
    json_t *figures = json_object();
    for (size_t column = 0; column < GF_COUNT(columns); column++) {
        if (!columns[column].is_measured)
            continue;
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        for (ptrdiff_t i = 0; i < arrlen(profile->figures->frames); i++) {
            const GfFrameLoad *frame = &profile->figures->frames[i];
            const uint32_t row[] = {frame->lag,          gf_lags_on_console(frame),
                                    frame->busy,         frame->console_busy,
                                    frame->engine,       frame->bus.dma_bytes,
                                    frame->bus.z80_held, profile->z80 ? profile->z80->busy[i] : 0};
            put_words(bytes, &row[column], 1);
        }
        json_object_set_new(figures, columns[column].name, gf_json_base64(bytes->data, bytes->len));
    }
    return figures;
}

json_t *gf_page_top_functions(const GfProfile *profile) {
    const GfFrameLoad *frames = profile->figures->frames;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (const GfFrameLoad *frame = frames; frame < frames + arrlen(frames); frame++)
        for (int i = 0; i < GF_TOP_FUNCTIONS; i++)
            PUT_ROW(bytes, frame->top[i].index, frame->top[i].cycles);
    return gf_json_base64(bytes->data, bytes->len);
}

json_t *gf_page_ticks(const GfProfile *profile) {
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (ptrdiff_t i = 0; i < arrlen(profile->figures->ticks); i++) {
        const GfTick *tick = &profile->figures->ticks[i];
        uint64_t start = gf_profile_start_in_frame(profile, tick);
        PUT_ROW(bytes, tick->frame, tick->frames, start, GF_MIN(tick->busy, UINT32_MAX),
                GF_MIN(tick->console_busy, UINT32_MAX));
    }
    return gf_json_base64(bytes->data, bytes->len);
}

static uint32_t position_of(GfPageTexts *texts, const char *text) {
    json_t *known = json_object_get(texts->positions, text);
    if (known)
        return (uint32_t)json_integer_value(known);
    uint32_t position = (uint32_t)json_array_size(texts->list);
    json_object_set_new_nocheck(texts->positions, text, json_integer(position));
    json_array_append_new(texts->list, gf_json_text(text));
    return position;
}

json_t *gf_page_dma_of_frame(const GfProfile *profile, int frame, GfPageTexts *texts) {
    GfDmaRange range = gf_profile_dma_of_frame(profile, frame);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (size_t i = range.first; i < GF_MIN(range.end, range.first + MOST_DMA_IN_FRAME); i++) {
        GfDma dma = gf_profile_dma(profile, i);
        GF_AUTO char *source = gf_dma_source_text(&dma);
        GF_AUTO char *destination = gf_dma_destination_text(&dma);
        PUT_ROW(bytes, profile->figures->bus.dma[i].start, dma.scanline, dma.bytes,
                position_of(texts, source), position_of(texts, destination),
                position_of(texts, dma.backtrace));
    }
    return gf_json_base64(bytes->data, bytes->len);
}

/* Equal texts of a profile's DMAs are equal pointers. */
typedef struct {
    const char *source, *kind, *target, *backtrace;
} Route;

typedef struct {
    Route key;
    int64_t count, bytes;
    GfDma largest;
} Total;

static int by_bytes(const void *first, const void *second, void *unused) {
    (void)unused;
    const Total *a = first, *b = second;
    return (a->bytes < b->bytes) - (a->bytes > b->bytes);
}

static json_t *total_json(const Total *total) {
    GfDma dma = total->largest;
    dma.source_offset = 0;
    GF_AUTO char *source = gf_dma_source_text(&dma);
    return json_pack("{so ss so sI sI si si}", "source", gf_json_text(source), "target", dma.target,
                     "backtrace", gf_json_text(dma.backtrace), "count", (json_int_t)total->count, "bytes",
                     (json_int_t)total->bytes, "max", dma.bytes, "max_frame", dma.frame);
}

json_t *gf_page_dma_totals(const GfProfile *profile) {
    Total *totals = NULL;
    for (size_t i = 0; i < arrlenu(profile->figures->bus.dma); i++) {
        GfDma dma = gf_profile_dma(profile, i);
        Route route = {dma.source_symbol, dma.kind, dma.target, dma.backtrace};
        if (hmgeti(totals, route) < 0)
            hmputs(totals, (Total){.key = route});
        Total *total = hmgetp(totals, route);
        total->count++;
        total->bytes += dma.bytes;
        if (dma.bytes > total->largest.bytes)
            total->largest = dma;
    }
    /* The map is only freed after this, which needs no order. */
    g_qsort_with_data(totals, (int)hmlen(totals), sizeof *totals, by_bytes, NULL);
    json_t *list = json_array();
    for (ptrdiff_t i = 0; i < GF_MIN(hmlen(totals), MOST_DMA_TOTALS); i++)
        json_array_append_new(list, total_json(&totals[i]));
    hmfree(totals);
    return list;
}
