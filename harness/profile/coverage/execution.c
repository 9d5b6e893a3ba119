#include "profile/coverage/execution.h"

#include <string.h>

#include "base/memory.h"

enum { PAGE_SIZE = 1024, CACHED_PAGES = 256, LONGEST_RUN = 1 << GF_BANK_SHIFT };

/* A run adds 1 at its first address, and takes 1 away past its last. So it costs two stores whatever its
   length, and an address's count is the sum of the steps up to it. */
typedef struct {
    uint32_t number;
    int64_t steps[PAGE_SIZE];
} Page;

struct GfExecution {
    bool has_every_branch, is_running;
    uint32_t start; /* of the run that is under way */
    struct {
        uint32_t key;
        Page *value;
    } * pages;
    Page *cached[CACHED_PAGES];
};

GfExecution *gf_execution_new(bool has_every_branch) {
    GfExecution *execution = gf_alloc(1, sizeof *execution);
    execution->has_every_branch = has_every_branch;
    return execution;
}

static void drop_pages(GfExecution *execution) {
    for (ptrdiff_t i = 0; i < hmlen(execution->pages); i++)
        free(execution->pages[i].value);
    hmfree(execution->pages);
    memset(execution->cached, 0, sizeof execution->cached);
}

void gf_execution_free(GfExecution *execution) {
    if (!execution)
        return;
    drop_pages(execution);
    free(execution);
}

__attribute__((noinline)) static Page *find_page(GfExecution *execution, uint32_t number) {
    Page *page = hmget(execution->pages, number);
    if (page)
        return page;
    page = gf_alloc(1, sizeof *page);
    page->number = number;
    hmput(execution->pages, number, page);
    return page;
}

static inline void add_step(GfExecution *execution, uint32_t address, int64_t step) {
    uint32_t number = address / PAGE_SIZE;
    /* ROM and RAM both start at round addresses, which the high bits keep apart. */
    Page **cached = &execution->cached[(number ^ number >> 9) % CACHED_PAGES];
    if (!*cached || (*cached)->number != number)
        *cached = find_page(execution, number);
    (*cached)->steps[address % PAGE_SIZE] += step;
}

/* The run under way has reached `end`, and the next begins at `next`. */
static inline void end_run(GfExecution *execution, uint32_t end, uint32_t next) {
    uint32_t start = execution->start;
    /* A run stays in the bank in which it began. One that seems to go backwards has not run at all. */
    uint32_t length = (end - start) % LONGEST_RUN;
    if (execution->is_running && length < LONGEST_RUN / 2) {
        add_step(execution, start, 1);
        add_step(execution, start + length, -1);
    }
    execution->start = next;
    execution->is_running = true;
}

static inline void take_event(GfExecution *execution, const GfEvent *event) {
    switch (event->kind) {
    case GF_EVENT_JUMP:
        end_run(execution, event->from + 1, event->to);
        /* The turns of a loop that the tap has left out. */
        if (event->cycles) {
            add_step(execution, event->to, event->cycles);
            add_step(execution, event->from + 1, -(int64_t)event->cycles);
        }
        break;
    case GF_EVENT_RETURN:
        end_run(execution, event->from + 1, event->to);
        break;
    case GF_EVENT_CALL:
    case GF_EVENT_INTERRUPT:
        end_run(execution, event->from, event->to);
        break;
    case GF_EVENT_RESUME:
        /* Only a trace of every branch says which instruction returned. */
        if (execution->has_every_branch)
            end_run(execution, event->from ? event->from + 1 : execution->start, event->to);
        else
            end_run(execution, execution->start + 1, event->to);
        break;
    case GF_EVENT_START:
        end_run(execution, execution->start, event->to);
        break;
    case GF_EVENT_FRAME:
        if (execution->has_every_branch)
            end_run(execution, event->to, event->to);
        break;
    case GF_EVENT_WAIT:
        if (!execution->has_every_branch)
            end_run(execution, event->to + 1, event->to);
        break;
    case GF_EVENT_WAKE:
        if (!execution->has_every_branch)
            end_run(execution, execution->start, event->to);
        break;
    default:
        break;
    }
}

void gf_execution_feed(void *execution, const GfEvent *events, size_t count) {
    for (const GfEvent *event = events; event < events + count; event++)
        if (event->cpu == 0)
            take_event(execution, event);
}

static int by_number(const void *first, const void *second) {
    const Page *a = *(Page *const *)first, *b = *(Page *const *)second;
    return (a->number > b->number) - (a->number < b->number);
}

static GfCountedRange *take_ranges(GfExecution *execution) {
    size_t page_count = hmlenu(execution->pages);
    GF_AUTO Page **pages = gf_alloc(page_count, sizeof(Page *));
    for (size_t i = 0; i < page_count; i++)
        pages[i] = execution->pages[i].value;
    qsort(pages, page_count, sizeof(Page *), by_number);

    GfCountedRange *ranges = NULL, open = {0};
    for (size_t i = 0; i < page_count; i++) {
        for (uint32_t offset = 0; offset < PAGE_SIZE; offset++) {
            if (!pages[i]->steps[offset])
                continue;
            open.end = pages[i]->number * PAGE_SIZE + offset;
            if ((int64_t)open.count > 0)
                arrput(ranges, open);
            open = (GfCountedRange){open.end, .count = open.count + (uint64_t)pages[i]->steps[offset]};
        }
    }
    drop_pages(execution);
    return ranges;
}

static void add_range(GfExecution *execution, GfCountedRange range) {
    add_step(execution, range.start, (int64_t)range.count);
    add_step(execution, range.end, -(int64_t)range.count);
}

void gf_execution_add(GfExecution *execution, const GfCountedRange *ranges) {
    for (ptrdiff_t i = 0; i < arrlen(ranges); i++)
        add_range(execution, ranges[i]);
}

static void add_at_link_addresses(GfExecution *execution, const GfSymbols *symbols, GfCountedRange range) {
    for (uint32_t at = range.start, size; at < range.end; at += size) {
        GfCodeRange code = gf_symbols_range_at(symbols, at);
        size = GF_MIN(range.end - at, GF_MAX(code.size - (at - code.start), 1));
        if (!code.symbol)
            continue;
        uint32_t linked = gf_link_address(code, at);
        add_range(execution, (GfCountedRange){linked, linked + size, range.count});
    }
}

GfCountedRange *gf_execution_take(GfExecution *execution, const GfSymbols *symbols) {
    GfCountedRange *ranges = take_ranges(execution);
    if (!gf_main_cpu(gf_symbols_rom(symbols)->console)->is_banked)
        return ranges;
    for (ptrdiff_t i = 0; i < arrlen(ranges); i++)
        add_at_link_addresses(execution, symbols, ranges[i]);
    arrfree(ranges);
    return take_ranges(execution);
}

uint64_t gf_highest_count(const GfCountedRange *ranges, uint32_t start, uint32_t size) {
    size_t low = 0, high = arrlenu(ranges);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ranges[middle].end <= start)
            low = middle + 1;
        else
            high = middle;
    }
    uint64_t highest = 0;
    for (size_t i = low; size > 0 && i < arrlenu(ranges) && ranges[i].start < (uint64_t)start + size; i++)
        highest = GF_MAX(highest, ranges[i].count);
    return highest;
}
