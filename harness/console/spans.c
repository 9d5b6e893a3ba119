/* Lists of spans. */
#include "base/memory.h"
#include "console/input.h"

enum { INPUT_BITS = sizeof(GfInput) * 8 };

void gf_spans_extend(GfSpan **flat, GfSpan span) {
    if (span.last < span.first || gf_input_equal(span.input, (GfInput){0}))
        return;
    GfSpan *end = arrlen(*flat) ? &arrlast(*flat) : NULL;
    if (end && end->last + 1 == span.first && gf_input_equal(end->input, span.input))
        end->last = span.last;
    else
        arrput(*flat, span);
}

/* The frame from which a span counts (+1), or no longer does (-1). */
typedef struct {
    int frame, change;
    const GfInput *input;
} Edge;

static int by_frame(const void *a, const void *b) {
    return ((const Edge *)a)->frame - ((const Edge *)b)->frame;
}

static void apply_edge(const Edge *edge, int spans_holding[INPUT_BITS], GfInput *held) {
    const uint8_t *changed = (const uint8_t *)edge->input;
    uint8_t *bytes = (uint8_t *)held;
    for (size_t byte = 0; byte < sizeof *held; byte++) {
        for (unsigned bits = changed[byte]; bits; bits &= bits - 1) {
            int bit = __builtin_ctz(bits);
            spans_holding[byte * 8 + bit] += edge->change;
            bytes[byte] = (uint8_t)((bytes[byte] & ~(1 << bit)) | (spans_holding[byte * 8 + bit] > 0) << bit);
        }
    }
}

GfSpan *gf_spans_flatten(const GfSpan *spans) {
    size_t count = 2 * arrlenu(spans);
    GF_AUTO Edge *edges = gf_alloc(count, sizeof *edges);
    for (size_t i = 0; i < arrlenu(spans); i++) {
        edges[2 * i] = (Edge){spans[i].first, +1, &spans[i].input};
        edges[2 * i + 1] = (Edge){spans[i].last + 1, -1, &spans[i].input};
    }
    qsort(edges, count, sizeof *edges, by_frame);
    GfSpan *flat = NULL;
    int spans_holding[INPUT_BITS] = {0};
    GfInput held = {0};
    for (size_t i = 0; i + 1 < count; i++) {
        apply_edge(&edges[i], spans_holding, &held);
        gf_spans_extend(&flat, (GfSpan){held, edges[i].frame, edges[i + 1].frame - 1});
    }
    return flat;
}

GfInput gf_spans_at(const GfSpan *flat, int frame, int *last) {
    size_t low = 0, high = arrlenu(flat);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (flat[middle].last < frame)
            low = middle + 1;
        else
            high = middle;
    }
    if (low < arrlenu(flat) && flat[low].first <= frame) {
        *last = flat[low].last;
        return flat[low].input;
    }
    *last = low < arrlenu(flat) ? flat[low].first - 1 : INT32_MAX;
    return (GfInput){0};
}
