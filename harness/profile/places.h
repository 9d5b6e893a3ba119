/* From a place as a test writes it to where it is: "lives", "lives+1", "0xFF0000", "enemies[2].x",
   "leader->target.x" or "*cursor". Answers are kept, since tests ask on every frame. */
#pragma once

#include "profile/types.h"

enum { GF_MOST_POINTERS = 8 };

/* What the symbols say of a place's size. */
typedef enum {
    GF_EXTENT_UNKNOWN, /* raw bytes, or a label */
    GF_EXTENT_AT_MOST, /* the next variable starts `size` bytes on */
    GF_EXTENT_EXACT    /* or 0, for an array of unknown length */
} GfExtent;

/* A pointer that must be read on the way to a place. */
typedef struct {
    uint32_t offset; /* added to what it holds */
    uint32_t size;
    uint32_t name_length; /* of the start of the place's text that names it */
} GfPointerStep;

typedef struct {
    uint32_t address; /* of the place, or of the first pointer */
    GfPointerStep pointers[GF_MOST_POINTERS];
    int pointer_count;
    uint32_t size;
    GfExtent extent;
    const GfDataType *type; /* ask gf_place_type */
} GfPlace;

/* It lasts until the next call. */
GfPlace *gf_symbols_place(GfSymbols *symbols, const char *text, GfError *error);
/* NULL if the symbols give none. The first call may take a while, as it reads all of the DWARF. */
const GfDataType *gf_place_type(GfSymbols *symbols, GfPlace *place);
/* Refuses a bit field, which has no address. */
bool gf_place_check_address(const GfPlace *place, const char *text, GfError *error);
/* The same, and a place that does not hold a value of `width` bytes, where the symbols tell. A place with an
   offset or an address stands for raw bytes, and takes any width. */
bool gf_place_check_width(GfSymbols *symbols, GfPlace *place, const char *text, uint32_t width,
                          GfError *error);
/* Its type, or else the one that its size stands for. Fails if even that is not sure. */
const GfDataType *gf_place_value_type(GfSymbols *symbols, GfPlace *place, const char *text, GfError *error);
