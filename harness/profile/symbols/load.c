/* Finding a ROM's symbol file, and handing it to its reader. */
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/text.h"
#include "profile/symbols/table.h"

/* From the ROM's folder; "%s" is its name less the extension. The richest formats come first. */
static const char *const elf_paths[] = {
    "%s.elf",       "%s.ELF",       "%s.out",          "%s.gba.elf", "release/%s.out",
    "debug/%s.out", "build/%s.elf", "../build/%s.elf", "out/%s.out", NULL};
static const char *const text_paths[] = {"%s.noi", "%s.NOI", "out/%s.noi", "../../out/%s.noi", "%s.sym",
                                         "%s.SYM", "%s.map", "%s.MAP",     "build/%s.map",     NULL};
/* SGDK calls every ROM rom.bin, so this file can belong to no ROM of another name. */
static const char *const sgdk_paths[] = {"symbol.txt", "release/symbol.txt", "debug/symbol.txt", NULL};

static GfSymbols *new_table(const GfRom *rom, const char *path) {
    GfSymbols *symbols = gf_alloc(1, sizeof *symbols);
    symbols->rom = rom;
    symbols->path = gf_strdup(path);
    sh_new_arena(symbols->places);
    return symbols;
}

static bool is_elf(const uint8_t *bytes, size_t size) {
    return size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0;
}

static bool read_text(GfSymbols *symbols, char *text, size_t size, GfError *error) {
    if (strlen(text) == size)
        gf_read_text_symbols(symbols, text + gf_bom_length(text));
    if (arrlen(symbols->all) > 0)
        return true;
    if (size == 0)
        return gf_error(error, "%s is empty, and holds no symbols; build it again, or remove it",
                        symbols->path);
    return gf_error(error,
                    "%s holds no symbols; goldframe reads ELF, and symbol.txt, .noi, .map or .sym in UTF-8",
                    symbols->path);
}

/* Takes over the bytes, which a zero follows. */
static bool read_symbols(GfSymbols *symbols, uint8_t *bytes, size_t size, GfError *error) {
    if (is_elf(bytes, size)) {
        symbols->bytes = bytes;
        if (!gf_read_elf_symbols(symbols, size, error))
            return false;
        gf_symbols_index(symbols);
        return true;
    }
    GF_AUTO char *text = (char *)bytes;
    if (!read_text(symbols, text, size, error))
        return false;
    gf_symbols_index(symbols);
    return gf_symbols_check_text(symbols, error);
}

static GfSymbols *parse(const GfRom *rom, const char *path, uint8_t *bytes, size_t size, GfError *error) {
    GfSymbols *symbols = new_table(rom, path);
    if (read_symbols(symbols, bytes, size, error))
        return symbols;
    gf_symbols_free(symbols);
    return NULL;
}

GfSymbols *gf_symbols_parse(const GfRom *rom, const char *path, const uint8_t *bytes, size_t size,
                            GfError *error) {
    return parse(rom, path, memcpy(gf_alloc(size + 1, 1), bytes, size), size, error);
}

/* Level editors write .map files too, and anything may write .out. */
static bool may_be_another_kind_of_file(const char *path, const uint8_t *bytes, size_t size) {
    if (size == 0 || is_elf(bytes, size))
        return false;
    return gf_ends_with(path, ".map") || gf_ends_with(path, ".out");
}

/* NULL, with `error` left as it is, if there is no file or it is no symbol file at all. */
static GfSymbols *try_file(const GfRom *rom, const char *path, GfError *error) {
    bool exists = g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
    if (!exists || gf_is_folder(path))
        return NULL;
    size_t size;
    uint8_t *bytes = gf_read_file(path, GF_SYMBOL_FILE_LIMIT, &size, error);
    if (!bytes)
        return NULL;
    bool may_be_other = may_be_another_kind_of_file(path, bytes, size);
    GfSymbols *symbols = new_table(rom, path);
    GfError reason;
    if (read_symbols(symbols, bytes, size, &reason))
        return symbols;
    if (!may_be_other || symbols->all)
        *error = reason;
    gf_symbols_free(symbols);
    return NULL;
}

/* The first file that serves. The first that is there and does not serve leaves its reason in `refusal`. */
static GfSymbols *search(const GfRom *rom, const char *const *patterns, GfError *refusal) {
    GF_AUTO char *folder = gf_path_folder(rom->path);
    GF_AUTO char *stem = gf_path_stem(rom->path);
    for (; *patterns; patterns++) {
        GF_AUTO char *name = gf_format(*patterns, stem);
        GF_AUTO char *path = gf_path_join(folder, name);
        GfError reason = {.status = GF_OK};
        GfSymbols *symbols = try_file(rom, path, &reason);
        if (symbols)
            return symbols;
        if (refusal->status == GF_OK)
            *refusal = reason;
    }
    return NULL;
}

GfSymbols *gf_symbols_load(const GfRom *rom, const char *path, GfError *error) {
    if (path || rom->is_elf) {
        size_t size;
        path = path ? path : rom->path;
        uint8_t *bytes = gf_read_file(path, GF_SYMBOL_FILE_LIMIT, &size, error);
        return bytes ? parse(rom, path, bytes, size, error) : NULL;
    }
    GfError refusal = {.status = GF_OK};
    GfSymbols *symbols = search(rom, elf_paths, &refusal);
    /* The text files beside a stale ELF are as stale, and might not show it. */
    if (!symbols && refusal.status == GF_OK) {
        symbols = search(rom, text_paths, &refusal);
        if (!symbols && strncasecmp(gf_path_name(rom->path), "rom.", 4) == 0)
            symbols = search(rom, sgdk_paths, &refusal);
    }
    if (symbols)
        return symbols;
    if (refusal.status == GF_OK)
        return new_table(rom, NULL);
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
    shfree(symbols->places);
    arrfree(symbols->next_namesake);
    shfree(symbols->by_name);
    arrfree(symbols->layout);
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
