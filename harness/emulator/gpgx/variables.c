#include "emulator/gpgx/variables.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

#include "base/memory.h"
#include "emulator/gpgx/live_cpu.h"

static void add_run(GpgxRun **runs, uint8_t *start, uint8_t *end) {
    if (arrlen(*runs) && arrlast(*runs).end == start)
        arrlast(*runs).end = end;
    else
        arrput(*runs, ((GpgxRun){start, end}));
}

static bool lies_inside(const uint8_t *start, const uint8_t *end, const void *block, size_t size) {
    return (uintptr_t)start >= (uintptr_t)block && (uintptr_t)end <= (uintptr_t)block + size;
}

static void list_segment(const GfSegment *segment, size_t rom_size, GpgxRun **runs) {
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *first = segment->start + segment->file_size, *end = segment->start + segment->size;
    uint8_t *page = first - (uintptr_t)first % page_size;
    GF_AUTO unsigned char *resident = gf_alloc((end - page) / page_size + 1, 1);
    bool is_known = mincore(page, end - page, resident) == 0;
    for (size_t i = 0; page < end; page += page_size, i++) {
        bool is_rom = lies_inside(page, page + page_size, gf_gpgx_cpu.pages[0].base, rom_size);
        if (!is_rom && (!is_known || resident[i] & 1))
            add_run(runs, GF_MAX(page, first), GF_MIN(page + page_size, end));
    }
}

GpgxRun *gf_gpgx_list_variables(const GfCore *core, size_t rom_size) {
    GpgxRun *runs = NULL;
    for (ptrdiff_t i = 0; i < arrlen(core->segments); i++)
        if (core->segments[i].writable)
            list_segment(&core->segments[i], rom_size, &runs);
    return runs;
}

static bool is_in_map(void **word) {
    return lies_inside((uint8_t *)word, (uint8_t *)(word + 1), gf_gpgx_cpu.pages,
                       GPGX_PAGES * sizeof(GpgxPage));
}

void ***gf_gpgx_list_code_pointers(const GfCore *core, const GpgxRun *variables) {
    /* The first test is a quick one: no part of a core lies further than this from another. */
    const uintptr_t reach = 1 << 28, lowest = (uintptr_t)core->run - reach;
    void ***pointers = NULL;
    for (const GpgxRun *run = variables; run < variables + arrlen(variables); run++) {
        void **word = (void **)(run->start + -(uintptr_t)run->start % sizeof *word);
        for (; (uint8_t *)(word + 1) <= run->end; word++)
            if ((uintptr_t)*word - lowest < 2 * reach && !is_in_map(word) && gf_core_holds_code(core, *word))
                arrput(pointers, word);
    }
    return pointers;
}

/* wmemchr looks for four bytes many times as fast as memmem does. */
static uint8_t *find_in_run(GpgxRun run, const void *bytes, size_t size) {
    wchar_t first;
    memcpy(&first, bytes, sizeof first);
    uint8_t *at = run.start + -(uintptr_t)run.start % sizeof first;
    for (; at + size <= run.end; at += sizeof first) {
        at = (uint8_t *)wmemchr((wchar_t *)at, first, (run.end - size - at) / sizeof first + 1);
        if (!at || memcmp(at, bytes, size) == 0)
            return at;
    }
    return NULL;
}

void *gf_gpgx_find_only_copy(const GpgxRun *variables, const void *bytes, size_t size) {
    uint8_t *only = NULL;
    for (const GpgxRun *run = variables; run < variables + arrlen(variables); run++) {
        uint8_t *copy = find_in_run(*run, bytes, size);
        if (!copy)
            continue;
        if (only || find_in_run((GpgxRun){copy + 1, run->end}, bytes, size))
            return NULL;
        only = copy;
    }
    return only;
}
