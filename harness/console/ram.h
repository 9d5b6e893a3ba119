/* A console's RAM as plain data: how it powers on, and where a game keeps what. */
#pragma once

#include <goldframe/error.h>
#include <stddef.h>
#include <stdint.h>

/* The `ram` option. */
typedef struct {
    enum { GF_RAM_DEFAULT, GF_RAM_ZERO, GF_RAM_RANDOM } kind;
    uint64_t seed;
} GfRamFill;

/* Reads "zero", "random" or "random:SEED". NULL gives the default. */
bool gf_ram_fill_parse(const char *text, GfRamFill *fill, GfError *error);
/* Fills one memory for power-on; the default leaves it as the emulator made it. Memories with different
   names get different bytes. */
void gf_ram_fill(GfRamFill fill, const char *name, uint8_t *bytes, size_t size);

/* From `start` up to, and without, `end`. */
typedef struct {
    uint32_t start, end;
} GfRange;

static inline bool gf_range_holds(GfRange range, uint32_t address) {
    return address - range.start < range.end - range.start;
}

static inline bool gf_ranges_overlap(GfRange a, GfRange b) {
    return a.start < b.end && b.start < a.end;
}

/* Ranges in the order of their addresses. None overlaps another. */
typedef struct {
    GfRange *list;
    size_t count;
} GfRanges;

/* The range that holds the address, which makes it true, or else the gap between ranges that does. */
bool gf_ranges_find(GfRanges ranges, uint32_t address, GfRange *found);

/* What the symbols say of RAM, at the addresses that the game was linked for. Empty if there are none. */
typedef struct {
    GfRanges variables; /* those whose size the file gives */
    GfRanges sections;  /* those that hold data or code, and so no section that only reserves a stack */
    GfRange main;       /* the code of `main`, before which start-up runs; empty if it is not known */
    /* Whether the variable at an address is or holds an array, or may. Slow: ask only about a suspect. */
    bool (*is_array)(void *user, uint32_t address);
    /* The code of the function of this name, and of no clone of it; empty if there is none. */
    GfRange (*find_function)(void *user, const char *name);
    void *user;
} GfRamLayout;

static inline GfRange gf_ram_layout_function(const GfRamLayout *layout, const char *name) {
    return layout->find_function ? layout->find_function(layout->user, name) : (GfRange){0};
}

/* In place of a fault's instruction, where it is the video chip that reads what the game never wrote. */
#define GF_NO_INSTRUCTION UINT32_MAX

/* Makes a second run read other bytes from the RAM that the game has not written. */
typedef struct {
    int variant;         /* which other bytes, from 1 to GF_POISON_VARIANTS; 0 for the true ones */
    const uint32_t *pcs; /* the instructions whose reads get them */
    size_t pc_count;
    GfRange addresses; /* the bytes that they get; all, if this is zeroed */
} GfPoison;

/* No one value brings every fault to light. */
enum {
    GF_POISON_INVERTED =
        1,                /* no flag escapes it, but equal bytes stay equal and small numbers turn negative */
    GF_POISON_SCATTERED,  /* bytes differ from each other, and keep their signs */
    GF_POISON_OFF_BY_ONE, /* a number of a tile, say, still names one that the game has loaded */
    GF_POISON_VARIANTS = GF_POISON_OFF_BY_ONE
};

static inline bool gf_poison_covers(const GfPoison *poison, uint32_t address) {
    return poison->addresses.end == 0 || gf_range_holds(poison->addresses, address);
}

/* What a variant puts in place of an unwritten byte. It is never the byte itself. */
uint8_t gf_poison_byte(int variant, uint32_t address, uint8_t byte);
