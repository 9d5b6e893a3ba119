#include "console/rom.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "console/msx/cartridge.h"
#include "console/rom_formats.h"

static bool starts_with(const GfRom *rom, const char *magic) {
    return rom->size >= strlen(magic) && memcmp(rom->data, magic, strlen(magic)) == 0;
}

/* What goes before an item of a list such as "a, b or c". */
static const char *list_separator(bool is_first, bool is_last) {
    if (is_first)
        return "";
    return is_last ? " or" : ",";
}

static bool refuse_unknown(const GfRom *rom, GfError *error) {
    static const struct {
        const char *magic, *what;
    } mistakes[] = {
        {"\x89PNG", "a PNG picture, not a ROM"},
        {"7z\xBC\xAF", "a 7z archive; unpack it, or use .zip"},
        {"Rar!", "a RAR archive; unpack it, or use .zip"},
        {"\x1F\x8B", "a gzip archive; unpack it, or use .zip"},
    };
    for (size_t i = 0; i < GF_COUNT(mistakes); i++)
        if (starts_with(rom, mistakes[i].magic))
            return gf_error(error, "this is %s", mistakes[i].what);
    const char *msx_file = gf_msx_describe_other_file(rom->data, rom->size, rom->extension);
    if (msx_file)
        return gf_error(error, "this is %s", msx_file);
    gf_error(error, "this is not a ROM that goldframe knows: it has no header of");
    for (const GfConsole *const *console = gf_consoles; *console; console++)
        gf_error_append(error, "%s the %s", list_separator(console == gf_consoles, !console[1]),
                        (*console)->name);
    return gf_error_append(error, ". For a ROM with no header name its --emulator, and for another console a "
                                  "libretro --core");
}

bool gf_rom_unwrap(GfRom *rom, const GfConsole *fallback, GfError *error) {
    if (rom->size == 0)
        return gf_error(error, "the file is empty; did its build fail?");
    if (starts_with(rom, "\177ELF"))
        return gf_rom_from_elf(rom, error);
    if (starts_with(rom, "PK\3\4") || starts_with(rom, "PK\5\6")) {
        if (!gf_rom_unzip(rom, fallback != NULL, error))
            return false;
    } else {
        gf_rom_identify(rom);
    }
    if (!rom->console)
        rom->console = fallback;
    if (!rom->console)
        return refuse_unknown(rom, error);
    return true;
}

static bool read_rom(GfRom *rom, const GfConsole *fallback, GfError *error) {
    rom->data = gf_read_file(rom->path, GF_ROM_LIMIT, &rom->size, error);
    if (!rom->data)
        return gf_error_append(error, "%s",
                               gf_is_file(rom->path) ? "" : "; build the ROM, or check its path");
    if (!gf_rom_unwrap(rom, fallback, error))
        return gf_error_prefix(error, "%s", rom->path);
    return true;
}

GfRom *gf_rom_load(const char *path, const GfConsole *fallback, GfError *error) {
    GfRom *rom = gf_alloc(1, sizeof *rom);
    rom->path = gf_strdup(path);
    gf_rom_set_extension(rom, path);
    if (read_rom(rom, fallback, error))
        return rom;
    gf_rom_free(rom);
    return NULL;
}

void gf_rom_free(GfRom *rom) {
    if (!rom)
        return;
    free(rom->path);
    free(rom->extension);
    free(rom->data);
    free(rom);
}
