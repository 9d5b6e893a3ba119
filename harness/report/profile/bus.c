#include "report/profile/bus.h"

#include "base/memory.h"
#include "base/text.h"
#include "machine/profile_dma.h"
#include "machine/profile_z80.h"
#include "report/output/text.h"

enum { MOST_DMA_ROWS = 8, MOST_HOLD_ROWS = 5, MOST_CALLERS = 3, WIDEST_COLUMN = 40 };

void gf_print_dma_load(FILE *file, const GfProfile *profile) {
    const GfFrameLoad *frames = profile->figures->frames, *fullest = gf_profile_fullest_frame(profile);
    if (!fullest->bus.dma_bytes)
        return;
    int64_t total = 0;
    for (ptrdiff_t i = 0; i < arrlen(frames); i++)
        total += frames[i].bus.dma_bytes;
    fprintf(file, "%-10s mean %s bytes, most %s in frame %s\n", "DMA",
            GF_GROUPED((total + arrlen(frames) - 1) / arrlen(frames)), GF_GROUPED(fullest->bus.dma_bytes),
            GF_GROUPED(fullest->frame));
}

/* Ends the line with the innermost callers. */
static void print_callers(FILE *file, const char *backtrace) {
    g_auto(GStrv) callers = g_strsplit(backtrace, " < ", MOST_CALLERS + 1);
    if (g_strv_length(callers) > MOST_CALLERS)
        g_clear_pointer(&callers[MOST_CALLERS], g_free);
    GF_AUTO char *text = g_strjoinv(" < ", callers);
    gf_print_plain(file, text, NULL);
    fputc('\n', file);
}

typedef struct {
    int source, destination;
} Widths;

static void widen(Widths *widths, const GfDma *dma) {
    GF_AUTO char *source = gf_dma_source_text(dma);
    GF_AUTO char *destination = gf_dma_destination_text(dma);
    widths->source = GF_MAX(widths->source, (int)GF_MIN(strlen(source), WIDEST_COLUMN));
    widths->destination = GF_MAX(widths->destination, (int)GF_MIN(strlen(destination), WIDEST_COLUMN));
}

#define DMA_ROW "%6s %8s %9s  %-*s  %-*s  "

static void print_dma_row(FILE *file, const GfDma *dma, Widths widths) {
    GF_AUTO char *source = gf_dma_source_text(dma);
    GF_AUTO char *destination = gf_dma_destination_text(dma);
    GF_AUTO char *row =
        gf_format(DMA_ROW, GF_GROUPED(dma->frame), GF_GROUPED(dma->scanline), GF_GROUPED(dma->bytes),
                  widths.source, source, widths.destination, destination);
    gf_print_plain(file, row, NULL);
    print_callers(file, dma->backtrace);
}

static GfDma *list_all(const GfProfile *profile) {
    GfDma *list = NULL;
    for (size_t i = 0; i < arrlenu(profile->figures->bus.dma); i++)
        arrput(list, gf_profile_dma(profile, i));
    return list;
}

void gf_print_dma(FILE *file, const GfProfile *profile, bool lists_all) {
    ptrdiff_t count = arrlen(profile->figures->bus.dma);
    if (count == 0)
        return;
    GfDmaRange fullest = gf_profile_dma_of_frame(profile, gf_profile_fullest_frame(profile)->frame);
    GfDma *list = lists_all ? list_all(profile) : gf_profile_largest_dma(profile, fullest);
    ptrdiff_t rows = lists_all ? count : GF_MIN(arrlen(list), MOST_DMA_ROWS);
    Widths widths = {strlen("DMA from"), strlen("to")};
    for (ptrdiff_t i = 0; i < rows; i++)
        widen(&widths, &list[i]);
    fprintf(file, "\n" DMA_ROW "caller\n", "frame", "scanline", "bytes", widths.source, "DMA from",
            widths.destination, "to");
    for (ptrdiff_t i = 0; i < rows; i++)
        print_dma_row(file, &list[i], widths);
    if (count > rows)
        fprintf(file, "and %s more in all frames; --dma lists them\n", GF_GROUPED(count - rows));
    arrfree(list);
}

#define HOLD_ROW "%14s %10s %9s  "

void gf_print_z80_holds(FILE *file, const GfProfile *profile) {
    const GfZ80Hold *holds = profile->z80_holds;
    if (holds)
        fprintf(file, "\n" HOLD_ROW "the Z80's bus is held by\n", "total", "holds", "max");
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(holds), MOST_HOLD_ROWS); i++) {
        fprintf(file, HOLD_ROW, GF_GROUPED(holds[i].total), GF_GROUPED(holds[i].holds),
                GF_GROUPED(holds[i].max));
        print_callers(file, holds[i].backtrace);
    }
    if (arrlen(holds) > MOST_HOLD_ROWS)
        fprintf(file, "and %s more; --json lists them\n", GF_GROUPED(arrlen(holds) - MOST_HOLD_ROWS));
}

static json_t *offset_json(const char *symbol, uint32_t offset) {
    return symbol ? json_integer(offset) : json_null();
}

json_t *gf_dma_json(const GfDma *dma) {
    return json_pack("{si si si si si ss so so so ss sI so so so so}", "frame", dma->frame, "scanline",
                     dma->scanline, "bytes", dma->bytes, "runs", dma->runs, "channel", dma->channel, "kind",
                     dma->kind, "source", dma->has_source ? json_integer(dma->source) : json_null(),
                     "source_symbol", gf_json_text(dma->source_symbol), "source_offset",
                     offset_json(dma->source_symbol, dma->source_offset), "target", dma->target,
                     "destination", (json_int_t)dma->destination, "destination_symbol",
                     gf_json_text(dma->destination_symbol), "destination_offset",
                     offset_json(dma->destination_symbol, dma->destination_offset), "caller",
                     gf_json_text(dma->caller), "backtrace", gf_json_text(dma->backtrace));
}

json_t *gf_z80_holds_json(const GfProfile *profile) {
    json_t *list = json_array();
    for (ptrdiff_t i = 0; i < arrlen(profile->z80_holds); i++) {
        const GfZ80Hold *hold = &profile->z80_holds[i];
        json_array_append_new(list, json_pack("{so so sI sI sI si}", "caller", gf_json_text(hold->caller),
                                              "backtrace", gf_json_text(hold->backtrace), "holds",
                                              (json_int_t)hold->holds, "total", (json_int_t)hold->total,
                                              "max", (json_int_t)hold->max, "max_frame", hold->max_frame));
    }
    return list;
}

void gf_write_bus_figures(FILE *file, const GfProfile *profile, int index) {
    GfFrameCycles frame = gf_profile_frame(profile, index);
    if (gf_profile_follows_dma(profile))
        fprintf(file, ", \"dma_bytes\": %d", frame.dma_bytes);
    if (gf_profile_follows_z80_bus(profile))
        fprintf(file, ", \"z80_held\": %d", frame.z80_held);
    if (profile->z80)
        fprintf(file, ", \"z80_busy\": %d", frame.z80_busy);
}
