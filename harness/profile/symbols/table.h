/* The inside of a symbol table, for the readers that fill it and the code that searches it. */
#pragma once

#include <glib.h>
#include <libelf.h>

#include "base/sorted.h"
#include "cpu/z80/sdcc.h"
#include "profile/source.h"

typedef struct {
    char *key;
    uint32_t value;
} GfNameEntry;

/* From here on an ARM ELF holds data, or code of one instruction set. */
typedef struct {
    uint32_t address, pointer_flags;
    bool is_data;
} GfContent;

typedef struct GfTypeTable GfTypeTable;
typedef struct GfDwarf GfDwarf;

typedef struct {
    bool is_ready;
    GfSourceFunction *functions;
    int *name_columns; /* where each function's name is in its line, for those that DWARF describes */
    GfInlinedCall *inlined_calls;
    GfInlinedRange *ranges; /* in order, and with no gaps from address 0 on */
} GfSourceIndex;

/* An inlined call for which the DWARF gives no entry. */
typedef struct {
    uint32_t position;
    GfAddressRange first_range;
    bool has_more_ranges;
} GfUnmarkedCall;

/* The lists and maps are stb_ds's. */
struct GfSymbols {
    const GfRom *rom;
    char *path;
    stbds_string_arena texts;

    /* What readers fill, in any order. A symbol's size is 0 where the file gives none. */
    GfSymbol *all;
    GfSection *sections;
    GfLineRow *lines;
    GfContent *contents;

    const GfSymbol **layout;
    GfNameEntry *by_name; /* a name without its file, to the first of its symbols in `all` */
    uint32_t *next_namesake;
    GfTypeTable *types; /* made on first use */

    bool is_sdcc;
    bool is_lto;          /* the ELF was linked with LTO */
    bool lists_statics;   /* it is nm's listing, with local functions: so it lacks none */
    GfSdccCopy sdcc_copy; /* the starts of _INITIALIZER and _INITIALIZED, or 0 */
    bool lines_ready;
    GfSourceIndex source;
    GStringChunk *paths;
    struct {
        const char *key, *value;
    } * sdcc_paths; /* a source file's name, to its path */

    uint8_t *bytes; /* of an ELF, kept until its DWARF is needed */
    Elf *elf;
    GfDwarf *dwarf;
};

#define GF_NO_NAMESAKE UINT32_MAX

/* From SGDK's linker script. */
#define GF_SGDK_CODE_END "_stext"
#define GF_SGDK_DATA_END "_bend"

static inline const GfCpu *gf_symbols_cpu(const GfSymbols *symbols) {
    return gf_main_cpu(symbols->rom->console);
}

#define GF_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* A copy that lasts as long as the table. */
const char *gf_symbols_keep(GfSymbols *symbols, const char *text);
/* The same of the full path of a file. Equal paths give one pointer. `folder` may be NULL. */
const char *gf_symbols_keep_path(GfSymbols *symbols, const char *folder, const char *name);
/* The path of a file that SDCC names, or the name itself if the file is not found. */
const char *gf_sdcc_source_path(GfSymbols *symbols, const char *name);
/* Adds a symbol that has the linker's name, which becomes the source's. */
void gf_symbols_add(GfSymbols *symbols, GfSymbol symbol);
/* A C++ or Rust name as the source has it, to free; NULL for any other name. */
char *gf_demangle(const char *name);
/* Cuts a C++ function's parameters and return type off in place, and gives the rest. */
char *gf_name_without_signature(char *name);
/* The name after "enemy.c:", or NULL if no file is in front. */
char *gf_name_after_file(const char *name);
/* Sorts what a reader added, and fills in the sizes that it left out. */
void gf_symbols_index(GfSymbols *symbols);
/* Gives each label of an indexed table the routine that holds it. */
void gf_symbols_find_routines(GfSymbols *symbols);
/* How many of the layout's symbols start at or below the address. */
size_t gf_symbols_count_up_to(const GfSymbols *symbols, uint32_t address);
/* The part of a cartridge that the CPU always sees. */
GfCode gf_rom_as_code(const GfRom *rom);

/* Or NULL. */
const GfSymbol *gf_symbols_first_named(GfSymbols *symbols, const char *name);
bool gf_symbols_are_sgdk(GfSymbols *symbols);
/* Fails if the one symbol of a name is a static, and the name may have meant a variable that was dropped. */
bool gf_symbols_check_namesake(GfSymbols *symbols, const GfSymbol *symbol, GfError *error);
/* Fails if the ROM's code shows that an indexed text file is another build's. */
bool gf_symbols_check_text(GfSymbols *symbols, GfError *error);
/* Says that the file is another build's, and what shows it. Returns false. */
bool gf_symbols_refuse_build(const GfSymbols *symbols, const char *evidence, GfError *error);

/* Reads `symbols->bytes`. An ELF of another build than the ROM is refused. */
bool gf_read_elf_symbols(GfSymbols *symbols, size_t size, GfError *error);
/* Reads nm's listing, .noi, .map or .sym, and passes over lines that are none of these. Cuts up `text`. */
void gf_read_text_symbols(GfSymbols *symbols, char *text);

/* Reads it on first use. */
const GfSourceIndex *gf_source_index(GfSymbols *symbols);
void gf_source_index_free(GfSourceIndex *index);
/* From ranges of which a later one hides an earlier one, to the index's. Both are stb_ds arrays. */
GfInlinedRange *gf_flatten_inlined_ranges(const GfInlinedRange *nested);
/* Works out the entries of an stb_ds array of calls from their code. The index must have its ranges.
   Gives the jumps that are to count as their callers', outer calls first, as an stb_ds array to free. */
GfInlinedRange *gf_add_unmarked_entries(GfSymbols *symbols, const GfUnmarkedCall *calls);
/* Adds the entries that only the line table has, and drops those at which no call begins. */
void gf_complete_inlined_entries(GfSymbols *symbols, GfSourceIndex *index);

void gf_type_table_free(GfTypeTable *table);
void gf_dwarf_free(GfDwarf *dwarf);

/* Also for those who are still making the index, once it has its ranges. */
static inline GfInlinedRange gf_index_range_at(const GfSourceIndex *index, uint32_t address) {
    return index->ranges[GF_COUNT_UP_TO(index->ranges, start, address) - 1];
}
