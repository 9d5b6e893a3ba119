/* The paths of a ROM's source files. */
#include "base/path.h"
#include "base/text.h"
#include "profile/symbols/table.h"

const char *gf_symbols_keep_path(GfSymbols *symbols, const char *folder, const char *name) {
    GF_AUTO char *base = g_canonicalize_filename(folder ? folder : ".", NULL);
    GF_AUTO char *path = g_canonicalize_filename(name, base);
    if (!symbols->paths)
        symbols->paths = g_string_chunk_new(4096);
    return g_string_chunk_insert_const(symbols->paths, path);
}

/* From the symbol file's folder, which is the project's own or one for its output. */
static const char *find_sdcc_source(GfSymbols *symbols, const char *name) {
    static const char *const folders[] = {".", "src", "..", "../src", "../..", "../../src"};
    GF_AUTO char *start = gf_path_folder(symbols->path);
    for (size_t i = 0; i < GF_COUNT(folders); i++) {
        GF_AUTO char *folder = gf_path_join(start, folders[i]);
        GF_AUTO char *path = gf_path_join(folder, name);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return gf_symbols_keep_path(symbols, folder, name);
    }
    return name;
}

const char *gf_sdcc_source_path(GfSymbols *symbols, const char *name) {
    const char *path = shget(symbols->sdcc_paths, name);
    if (!path) {
        path = find_sdcc_source(symbols, name);
        shput(symbols->sdcc_paths, name, path);
    }
    return path;
}
