/* Finding a ROM's symbol file, and handing it to its reader. */
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/text.h"
#include "profile/symbols/table.h"

/* From the ROM's folder; "%s" is its name less the extension. The richest formats come first. */
static const char *const elf_paths[] = {
    "%s.elf", "%s.ELF", "%s.out", "%s.gba.elf", "release/%s.out", "debug/%s.out", "build/%s.elf",
    "../build/%s.elf", "out/%s.out",
    /* cargo's ELF has no extension. The last two are for a ROM that was made beside it. */
    "target/thumbv4t-none-eabi/release/%s", "target/thumbv4t-none-eabi/debug/%s",
    "target/armv4t-none-eabi/release/%s", "target/armv4t-none-eabi/debug/%s",
    "../../thumbv4t-none-eabi/release/%s", "../../thumbv4t-none-eabi/debug/%s", NULL};
static const char *const text_paths[] = {"%s.noi",       "%s.NOI", "out/%s.noi", "../../out/%s.noi",
                                         "%s.sym",       "%s.SYM", "%s.map",     "%s.MAP",
                                         "build/%s.map", "%s.cdb", "out/%s.cdb", NULL};
/* MSXgl copies each ROM from out/ to emul/rom/, but its symbols only on request, so those may be stale. */
static const char *const msxgl_paths[] = {"../../out/%s.noi", NULL};
/* SGDK calls every ROM rom.bin, so this file can belong to no ROM of another name. */
static const char *const sgdk_paths[] = {"symbol.txt", "release/symbol.txt", "debug/symbol.txt", NULL};

static GfSymbols *new_table(const GfRom *rom, const char *path) {
    GfSymbols *symbols = gf_alloc(1, sizeof *symbols);
    symbols->rom = rom;
    symbols->path = gf_strdup(path);
    return symbols;
}

GfSymbols *gf_symbols_none(const GfRom *rom) {
    return new_table(rom, NULL);
}

static bool is_elf(const uint8_t *bytes, size_t size) {
    return size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0;
}

static bool refuse_text(const GfSymbols *symbols, size_t size, GfError *error) {
    if (size == 0)
        return gf_error(error, "%s is empty, and holds no symbols; build it again, or remove it",
                        symbols->path);
    return gf_error(
        error, "%s holds no symbols; goldframe reads ELF, and symbol.txt, .noi, .cdb, .map or .sym in UTF-8",
        symbols->path);
}

/* Level editors write .map files too, and anything may write .out. */
static bool may_be_another_kind_of_file(const char *path, size_t size) {
    return size > 0 && (gf_ends_with(path, ".map") || gf_ends_with(path, ".out"));
}

typedef enum { NAMED_BY_USER, FOUND_BY_SEARCH } Origin;

/* Takes over the bytes, which a zero follows. */
static bool read_symbols(GfSymbols *symbols, uint8_t *bytes, size_t size, Origin origin, GfError *error) {
    if (is_elf(bytes, size)) {
        symbols->bytes = bytes;
        return gf_read_elf_symbols(symbols, size, error);
    }
    GF_AUTO char *text = (char *)bytes;
    if (strlen(text) == size)
        gf_read_text_symbols(symbols, text + gf_bom_length(text));
    if (arrlen(symbols->all) > 0)
        return true;
    if (origin == FOUND_BY_SEARCH && may_be_another_kind_of_file(symbols->path, size))
        return false;
    return refuse_text(symbols, size, error);
}

static bool finish_table(GfSymbols *symbols, GfError *error) {
    gf_symbols_index(symbols);
    gf_symbols_find_routines(symbols);
    return symbols->elf ? true : gf_symbols_check_text(symbols, error);
}

/* NULL, with `error` left as it is, if a search has found something that is no symbol file at all. */
static GfSymbols *parse(const GfRom *rom, const char *path, uint8_t *bytes, size_t size, Origin origin,
                        GfError *error) {
    GfSymbols *symbols = new_table(rom, path);
    bool is_read = read_symbols(symbols, bytes, size, origin, error);
    if (is_read)
        is_read = finish_table(symbols, error);
    if (is_read)
        return symbols;
    gf_symbols_free(symbols);
    return NULL;
}

GfSymbols *gf_symbols_parse(const GfRom *rom, const char *path, const uint8_t *bytes, size_t size,
                            GfError *error) {
    return parse(rom, path, memcpy(gf_alloc(size + 1, 1), bytes, size), size, NAMED_BY_USER, error);
}

static GfSymbols *read_file(const GfRom *rom, const char *path, Origin origin, GfError *error) {
    size_t size;
    uint8_t *bytes = gf_read_file(path, GF_SYMBOL_FILE_LIMIT, &size, error);
    return bytes ? parse(rom, path, bytes, size, origin, error) : NULL;
}

/* The first file that serves. The first that is there and does not serve leaves its reason in `refusal`. */
static GfSymbols *search(const GfRom *rom, const char *const *patterns, GfError *refusal) {
    GF_AUTO char *folder = gf_path_folder(rom->path);
    GF_AUTO char *stem = gf_path_stem(rom->path);
    for (; *patterns; patterns++) {
        GF_AUTO char *name = gf_format(*patterns, stem);
        GF_AUTO char *path = gf_path_join(folder, name);
        if (!g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK) || gf_is_folder(path))
            continue;
        GfError reason = {.status = GF_OK};
        GfSymbols *symbols = read_file(rom, path, FOUND_BY_SEARCH, &reason);
        if (symbols)
            return symbols;
        if (refusal->status == GF_OK)
            *refusal = reason;
    }
    return NULL;
}

static bool is_msxgl_copy(const GfRom *rom) {
    if (strcmp(rom->console->id, "msx") != 0)
        return false;
    GF_AUTO char *folder = gf_path_folder(rom->path);
    GF_AUTO char *path = gf_format("%s/../../out/%s", folder, gf_path_name(rom->path));
    size_t size;
    GF_AUTO uint8_t *original = gf_read_file(path, rom->size, &size, &(GfError){0});
    return original && size == rom->size && memcmp(original, rom->data, size) == 0;
}

GfSymbols *gf_symbols_load(const GfRom *rom, const char *path, GfError *error) {
    if (path || rom->is_elf)
        return read_file(rom, path ? path : rom->path, NAMED_BY_USER, error);
    GfError refusal = {.status = GF_OK};
    GfSymbols *symbols = search(rom, is_msxgl_copy(rom) ? msxgl_paths : elf_paths, &refusal);
    /* The text files beside a stale ELF are as stale, and might not show it. */
    if (!symbols && refusal.status == GF_OK) {
        symbols = search(rom, text_paths, &refusal);
        if (!symbols && strncasecmp(gf_path_name(rom->path), "rom.", 4) == 0)
            symbols = search(rom, sgdk_paths, &refusal);
    }
    if (symbols)
        return symbols;
    if (refusal.status == GF_OK)
        return gf_symbols_none(rom);
    *error = refusal;
    return NULL;
}

void gf_symbols_free(GfSymbols *symbols) {
    if (!symbols)
        return;
    gf_source_index_free(&symbols->source);
    shfree(symbols->sdcc_paths);
    g_clear_pointer(&symbols->paths, g_string_chunk_free);
    gf_dwarf_free(symbols->dwarf);
    elf_end(symbols->elf);
    free(symbols->bytes);
    gf_type_table_free(symbols->types);
    arrfree(symbols->next_namesake);
    shfree(symbols->by_name);
    arrfree(symbols->layout);
    arrfree(symbols->contents);
    arrfree(symbols->lines);
    arrfree(symbols->sections);
    arrfree(symbols->all);
    stbds_strreset(&symbols->texts);
    free(symbols->path);
    free(symbols);
}

const char *gf_symbols_path(const GfSymbols *symbols) {
    return symbols->path;
}

const GfRom *gf_symbols_rom(const GfSymbols *symbols) {
    return symbols->rom;
}
