/* A ROM's symbols, under their source names. A ROM with no symbol file has an empty table. */
#pragma once

#include "console/rom.h"

#define GF_SYMBOL_FILE_LIMIT ((size_t)512 << 20)

typedef struct GfSymbols GfSymbols;

typedef enum {
    GF_SYMBOL_UNKNOWN, /* the file does not say whether it is code */
    GF_SYMBOL_CODE,
    GF_SYMBOL_DATA,
    GF_SYMBOL_CONSTANT /* a port, or a number that the linker worked out: it takes no memory */
} GfSymbolKind;

typedef struct GfSymbol {
    const char *name; /* "enemy.c:update" for a static whose name another file uses too */
    uint32_t address;
    uint32_t size; /* bytes; up to the next symbol where the file does not say */
    GfSymbolKind kind;
    const char *file;       /* of a static, or NULL */
    bool has_exact_size;    /* no function that the file leaves out can lie within `size` */
    bool is_clone;          /* a copy or part of a function, made by the compiler */
    bool is_cold;           /* the rarely run half of a function, which is jumped into and never called */
    bool is_part;           /* the rest of a function, which its first half calls */
    bool is_label;          /* local to an assembly file: a function only if something calls it */
    bool may_be_compiled;   /* the file does not tell it from a compiler's function */
    bool is_linker_mark;    /* the start or the end of a section, and no function */
    bool is_stub;           /* a veneer or trampoline: it only passes a call on */
    bool is_local;          /* to its file, or by LTO to the program */
    bool has_own_size;      /* the file gave `size` */
    uint32_t unused_bits;   /* of the linker's address, which the console does not decode */
    uint32_t pointer_flags; /* what a pointer to it adds to its address, if an ELF says: Thumb's bit */
    uint32_t code_size;     /* the part of `size` that is its own, if it is a function */
    const struct GfSymbol *routine; /* that holds it, if it is only a label that is jumped to; else NULL */
} GfSymbol;

typedef struct {
    const char *name;
    uint32_t address, size;
    bool is_stored;       /* the ROM holds its contents, wherever it runs */
    const uint8_t *bytes; /* those contents, if an ELF has them */
} GfSection;

/* Reads `path`, or if it is NULL looks where SDKs leave symbols. The ROM must outlive the table. */
GfSymbols *gf_symbols_load(const GfRom *rom, const char *path, GfError *error);
/* The same from a file's bytes, which it copies: ELF, or any of the text formats. */
GfSymbols *gf_symbols_parse(const GfRom *rom, const char *path, const uint8_t *bytes, size_t size,
                            GfError *error);
/* A table that names nothing. */
GfSymbols *gf_symbols_none(const GfRom *rom);
void gf_symbols_free(GfSymbols *symbols);
/* The file that was read, or NULL. */
const char *gf_symbols_path(const GfSymbols *symbols);
const GfRom *gf_symbols_rom(const GfSymbols *symbols);

/* The address of a place that lies behind no pointer: "symbol", "symbol+4", "0xFF0000" or "enemies[2].x". */
bool gf_symbols_resolve(GfSymbols *symbols, const char *text, uint32_t *address, GfError *error);
/* Appends the entry of a function and of each of its clones to an stb_ds array. `error` may be NULL, to ask
   cheaply whether there is one. */
bool gf_symbols_entries(GfSymbols *symbols, const char *function, uint32_t **entries, GfError *error);
/* Appends every symbol that a name stands for to an stb_ds array, or fails with the nearest name. */
bool gf_symbols_named(GfSymbols *symbols, const char *name, const GfSymbol ***found, GfError *error);
/* The function that holds an address, or NULL. */
const GfSymbol *gf_symbols_function_at(const GfSymbols *symbols, uint32_t address);

/* The symbol of any kind that holds an address, or NULL. */
const GfSymbol *gf_symbols_symbol_at(const GfSymbols *symbols, uint32_t address);

/* A function's code, or the stretch of a memory area that lies between two functions. */
typedef struct {
    const GfSymbol *symbol; /* or NULL */
    uint32_t start, size;   /* in the same bank as the address that was asked for */
    const GfSymbol *label; /* or NULL. If there is one, the range is only its part of the routine `symbol`. */
} GfCodeRange;

GfCodeRange gf_symbols_range_at(const GfSymbols *symbols, uint32_t address);

/* Where the linker put an address of a range that has a symbol. A trace names the bank of all banked code,
   but the banks that a program starts in are linked with none. */
static inline uint32_t gf_link_address(GfCodeRange range, uint32_t address) {
    return (range.label ? range.label : range.symbol)->address + (address - range.start);
}

/* The instruction at an address, by the ELF or the ROM. Fails where they do not tell. */
bool gf_symbols_decode(const GfSymbols *symbols, uint32_t address, GfInstruction *instruction);

typedef struct {
    uint32_t address; /* as a trace has it, and so has the instruction's target */
    GfInstruction instruction;
} GfRunStep;

/* Where a run's instructions were read: code at the CPU's addresses, and the bits of a pointer to it. */
typedef struct {
    GfCode code;
    uint32_t bank; /* what a trace adds to those */
    uint32_t pointer_flags;
} GfReading;

/* The instructions that a trace has shown to run one after another from `first`, and that begin before `end`,
   as an stb_ds array to free. That they do tells Thumb from ARM, and the size of a bank, with no symbols.
   NULL if the ROM does not hold them. `reading` may be NULL. */
GfRunStep *gf_symbols_read_run(const GfSymbols *symbols, uint32_t first, uint32_t end, GfReading *reading);
/* Whether a function is one that a compiler calls by itself, as for a multiplication or to copy a struct. */
bool gf_is_compiler_helper(const char *name);

/* Both are in the order of their addresses. The symbols are those that take memory, and do not overlap. */
const GfSymbol *const *gf_symbols_layout(const GfSymbols *symbols, size_t *count);
const GfSection *gf_symbols_sections(const GfSymbols *symbols, size_t *count);

typedef struct {
    const char *file; /* lasts as long as the table */
    int line;
    uint32_t bytes_left; /* of its code, from the address that was asked for; at least 1 */
} GfSourceLine;

/* The line that an address was compiled from; `file` is NULL if that is not known. */
GfSourceLine gf_symbols_line_at(GfSymbols *symbols, uint32_t address);

/* A function and a line of it. The texts last as long as the table. */
typedef struct {
    const char *function;
    const char *file; /* NULL if it is not known */
    int line;
} GfSourceFrame;

/* The functions that an instruction belongs to, as an stb_ds array to free: first the innermost that was
   inlined there, and last the one that the symbol names. For a caller, give its return address less 1. */
GfSourceFrame *gf_symbols_frames_at(GfSymbols *symbols, uint32_t address);
/* "strike (game.c:24)", or only "strike". The caller frees it. */
char *gf_source_frame_text(GfSourceFrame frame);
