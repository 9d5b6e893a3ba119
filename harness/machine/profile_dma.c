#include "machine/profile_dma.h"

#include "base/memory.h"
#include "base/text.h"

bool gf_profile_follows_dma(const GfProfile *profile) {
    return profile->follows_video && gf_machine_console(profile->machine)->has_dma;
}

bool gf_profile_dma_count(const GfProfile *profile, size_t *count, GfError *error) {
    *count = arrlenu(profile->figures->bus.dma);
    if (!gf_profile_is_ready(profile, error))
        return false;
    return gf_profile_has_video(profile, error);
}

/* A linker's mark, such as the end of the variables, says nothing of the heap or the stack that follows. */
static const char *symbol_at(const GfProfile *profile, uint32_t address, uint32_t *offset) {
    const GfSymbol *symbol = gf_symbols_symbol_at(profile->symbols, address);
    if (!symbol || symbol->is_linker_mark)
        return NULL;
    *offset = address - symbol->address;
    return symbol->name;
}

/* A frame begins with the vertical blank. */
static int scanline_at(const GfProfile *profile, uint32_t cycles) {
    int lines = gf_machine_console(profile->machine)->timing[gf_machine_region(profile->machine)].lines;
    return (int)(((int64_t)cycles * lines / profile->frame_cycles + profile->active_lines) % lines);
}

GfDma gf_profile_dma(const GfProfile *profile, size_t index) {
    static const char *const kinds[] = {
        [GF_DMA_TRANSFER] = "transfer", [GF_DMA_FILL] = "fill",        [GF_DMA_VRAM_COPY] = "copy",
        [GF_DMA_AT_VBLANK] = "vblank",  [GF_DMA_AT_HBLANK] = "hblank", [GF_DMA_FOR_SOUND] = "sound"};
    static const char *const targets[] = {[GF_DMA_TO_NOTHING] = "nothing",     [GF_DMA_TO_VRAM] = "VRAM",
                                          [GF_DMA_TO_CRAM] = "CRAM",           [GF_DMA_TO_VSRAM] = "VSRAM",
                                          [GF_DMA_TO_PALETTE] = "palette",     [GF_DMA_TO_OAM] = "OAM",
                                          [GF_DMA_TO_REGISTERS] = "registers", [GF_DMA_TO_RAM] = "RAM",
                                          [GF_DMA_TO_CARTRIDGE] = "cartridge"};
    const GfBusFigures *bus = &profile->figures->bus;
    if (index >= arrlenu(bus->dma))
        return (GfDma){0};
    const GfDmaRecord *record = &bus->dma[index];
    bool has_source = record->source != GF_NO_DMA_SOURCE;
    GfDma dma = {.frame = record->frame,
                 .scanline = scanline_at(profile, record->start),
                 .bytes = (int)record->run.bytes,
                 .runs = (int)record->runs,
                 .channel = record->run.channel,
                 .kind = kinds[record->run.kind],
                 .has_source = has_source,
                 .source = has_source ? record->source : 0,
                 .target = targets[record->run.target],
                 .destination = record->destination,
                 .caller = bus->callers[record->caller].text,
                 .backtrace = bus->callers[record->caller].backtrace};
    if (has_source && record->run.kind != GF_DMA_VRAM_COPY)
        dma.source_symbol = symbol_at(profile, dma.source, &dma.source_offset);
    if (record->run.target == GF_DMA_TO_RAM)
        dma.destination_symbol = symbol_at(profile, dma.destination, &dma.destination_offset);
    return dma;
}

const GfFrameLoad *gf_profile_fullest_frame(const GfProfile *profile) {
    const GfFrameLoad *frames = profile->figures->frames, *fullest = frames;
    for (ptrdiff_t i = 0; i < arrlen(frames); i++)
        if (frames[i].bus.dma_bytes > fullest->bus.dma_bytes)
            fullest = &frames[i];
    return fullest;
}

static size_t count_before(const GfDmaRecord *records, int frame) {
    size_t low = 0, high = arrlenu(records);
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (records[middle].frame < frame)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

GfDmaRange gf_profile_dma_of_frame(const GfProfile *profile, int frame) {
    const GfDmaRecord *records = profile->figures->bus.dma;
    return (GfDmaRange){count_before(records, frame), count_before(records, frame + 1)};
}

static int by_bytes(const void *first, const void *second, void *unused) {
    (void)unused;
    return ((const GfDma *)second)->bytes - ((const GfDma *)first)->bytes;
}

GfDma *gf_profile_largest_dma(const GfProfile *profile, GfDmaRange range) {
    GfDma *list = NULL;
    for (size_t i = range.first; i < range.end; i++)
        arrput(list, gf_profile_dma(profile, i));
    /* This sort keeps ties in their order. */
    g_qsort_with_data(list, (int)arrlen(list), sizeof *list, by_bytes, NULL);
    return list;
}

static char *address_text(uint32_t address, const char *symbol, uint32_t offset) {
    if (symbol)
        return offset ? gf_format("%s+%u", symbol, offset) : gf_strdup(symbol);
    return gf_format(address > 0xFFFFFF ? "0x%08X" : "0x%04X", address);
}

char *gf_dma_source_text(const GfDma *dma) {
    if (!dma->has_source)
        return gf_strdup("(fill)");
    GF_AUTO char *address = address_text(dma->source, dma->source_symbol, dma->source_offset);
    if (strcmp(dma->kind, "transfer") == 0)
        return gf_strdup(address);
    return gf_format("%s (%s)", address, dma->kind);
}

char *gf_dma_destination_text(const GfDma *dma) {
    GF_AUTO char *address = address_text(dma->destination, dma->destination_symbol, dma->destination_offset);
    return gf_format("%s %s", dma->target, address);
}
