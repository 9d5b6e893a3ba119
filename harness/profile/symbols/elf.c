/* An ELF's symbol table and sections, and the proof that the ROM was made from it. */
#include <gelf.h>
#include <string.h>

#include "base/text.h"
#include "profile/symbols/table.h"

/* No cartridge spans more, so a section that loads outside its code's window is in another memory. */
#define IMAGE_WINDOW ((uint64_t)32 << 20)

typedef struct {
    const char *name;
    uint64_t load_address;
    const uint8_t *bytes;
    size_t size;
} Stored;

/* Where the ROM holds a section, which for code and data copied to RAM is not where it runs. */
static uint64_t load_address(Elf *elf, const GElf_Shdr *section) {
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && section->sh_offset - segment.p_offset < segment.p_filesz)
            return segment.p_paddr + (section->sh_offset - segment.p_offset);
    return section->sh_addr;
}

/* The ELF's symbol table, or NULL. `names` gets the section that has their names. */
static Elf_Data *find_table(Elf *elf, size_t *names) {
    for (Elf_Scn *at = elf_nextscn(elf, NULL); at; at = elf_nextscn(elf, at)) {
        GElf_Shdr section;
        if (gelf_getshdr(at, &section) && section.sh_type == SHT_SYMTAB) {
            *names = section.sh_link;
            return elf_getdata(at, NULL);
        }
    }
    return NULL;
}

/* The address of the console's `patched_pointer`, or one that no ROM has. */
static uint64_t find_patched_pointer(const GfSymbols *symbols) {
    const char *wanted = symbols->rom->console->patched_pointer;
    size_t names;
    Elf_Data *table = wanted ? find_table(symbols->elf, &names) : NULL;
    GElf_Sym entry;
    for (int i = 0; table && gelf_getsym(table, i, &entry); i++)
        if (g_strcmp0(elf_strptr(symbols->elf, names, entry.st_name), wanted) == 0)
            return entry.st_value;
    return UINT32_MAX;
}

static bool rom_holds(const GfSymbols *symbols, const Stored *section, size_t offset) {
    const GfRom *rom = symbols->rom;
    if (offset > rom->size || section->size > rom->size - offset)
        return false;
    if (memcmp(rom->data + offset, section->bytes, section->size) == 0)
        return true;
    bool (*is_patched)(size_t) = rom->console->is_patched;
    uint64_t pointer = find_patched_pointer(symbols);
    for (size_t i = 0; i < section->size; i++) {
        if (rom->data[offset + i] == section->bytes[i] ||
            section->load_address + i - pointer < sizeof(uint32_t))
            continue;
        if (!is_patched || !is_patched(offset + i))
            return false;
    }
    return true;
}

bool gf_symbols_refuse_build(const GfSymbols *symbols, const char *evidence, GfError *error) {
    return gf_error(error,
                    "%s is from another build than %s: %s. Build both again, or name the ROM's own symbols "
                    "with --symbols",
                    symbols->path, symbols->rom->path, evidence);
}

/* The ROM is the stored sections, from the lowest on, as objcopy lays them out. */
static bool check_build(const GfSymbols *symbols, const Stored *stored, uint64_t code, GfError *error) {
    uint64_t base = code;
    for (ptrdiff_t i = 0; i < arrlen(stored); i++)
        if (stored[i].load_address / IMAGE_WINDOW == code / IMAGE_WINDOW)
            base = GF_MIN(base, stored[i].load_address);
    for (ptrdiff_t i = 0; i < arrlen(stored); i++) {
        uint64_t offset = stored[i].load_address - base;
        if (offset >= IMAGE_WINDOW || rom_holds(symbols, &stored[i], offset))
            continue;
        GF_AUTO char *evidence = gf_format("they differ in section %s", stored[i].name);
        return gf_symbols_refuse_build(symbols, evidence, error);
    }
    return true;
}

static bool read_sections(GfSymbols *symbols, size_t file_size, GfError *error) {
    size_t names = 0;
    elf_getshdrstrndx(symbols->elf, &names);
    Stored *stored = NULL;
    uint64_t code = UINT64_MAX;
    bool is_complete = true;
    for (Elf_Scn *at = elf_nextscn(symbols->elf, NULL); at && is_complete;
         at = elf_nextscn(symbols->elf, at)) {
        GElf_Shdr header;
        if (!gelf_getshdr(at, &header) || !(header.sh_flags & SHF_ALLOC) || header.sh_size == 0)
            continue;
        const char *name = elf_strptr(symbols->elf, names, header.sh_name);
        GfSection section = {gf_symbols_keep(symbols, name ? name : "?"),
                             (uint32_t)header.sh_addr & gf_symbols_cpu(symbols)->address_mask,
                             (uint32_t)header.sh_size, .is_stored = header.sh_type != SHT_NOBITS};
        arrput(symbols->sections, section);
        is_complete = !section.is_stored ||
                      (header.sh_offset <= file_size && header.sh_size <= file_size - header.sh_offset);
        if (!section.is_stored || !is_complete)
            continue;
        arrlast(symbols->sections).bytes = symbols->bytes + header.sh_offset;
        Stored entry = {section.name, load_address(symbols->elf, &header), symbols->bytes + header.sh_offset,
                        header.sh_size};
        arrput(stored, entry);
        if (code == UINT64_MAX && header.sh_flags & SHF_EXECINSTR)
            code = entry.load_address;
    }
    bool ok = true;
    if (!is_complete || code == UINT64_MAX)
        ok = gf_error(error, "%s is cut short or holds no code; link it again", symbols->path);
    else if (!symbols->rom->is_elf)
        ok = check_build(symbols, stored, code, error);
    arrfree(stored);
    return ok;
}

static GfSymbolKind kind_of(Elf *elf, const GElf_Sym *entry) {
    GElf_Shdr section;
    if (entry->st_shndx >= SHN_LORESERVE || !gelf_getshdr(elf_getscn(elf, entry->st_shndx), &section) ||
        !(section.sh_flags & SHF_ALLOC))
        return GF_SYMBOL_CONSTANT;
    if (GELF_ST_TYPE(entry->st_info) == STT_FUNC)
        return GF_SYMBOL_CODE;
    if (entry->st_value - section.sh_addr >= section.sh_size)
        return GF_SYMBOL_CONSTANT;
    if (GELF_ST_TYPE(entry->st_info) == STT_OBJECT || !(section.sh_flags & SHF_EXECINSTR))
        return GF_SYMBOL_DATA;
    return GF_SYMBOL_UNKNOWN;
}

/* ARM's "$a", "$t" and "$d" mark where ARM code, Thumb code and data begin. */
static void note_content(GfSymbols *symbols, const char *name, const GElf_Sym *entry) {
    const GfCpu *cpu = gf_symbols_cpu(symbols);
    GfContent content = {(uint32_t)entry->st_value & cpu->address_mask,
                         name[1] == 't' ? cpu->code_pointer_flags : 0, name[1] == 'd'};
    if (kind_of(symbols->elf, entry) != GF_SYMBOL_CONSTANT)
        arrput(symbols->contents, content);
}

static void read_table(GfSymbols *symbols, Elf_Data *table, size_t names) {
    const char *file = NULL;
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(table, i, &entry); i++) {
        const char *name = elf_strptr(symbols->elf, names, entry.st_name);
        int type = GELF_ST_TYPE(entry.st_info);
        /* ".L" starts the compiler's own labels. */
        if (!name || type == STT_SECTION || entry.st_shndx == SHN_UNDEF || name[0] == '.')
            continue;
        if (name[0] == '$') {
            note_content(symbols, name, &entry);
            continue;
        }
        if (type == STT_FILE) {
            file = name[0] && name[0] != '<' ? gf_symbols_keep(symbols, name) : NULL;
            continue;
        }
        bool is_local = GELF_ST_BIND(entry.st_info) == STB_LOCAL;
        GfSymbol symbol = {.name = name,
                           .address = (uint32_t)entry.st_value,
                           .size = (uint32_t)entry.st_size,
                           .kind = kind_of(symbols->elf, &entry),
                           .file = is_local ? file : NULL,
                           .is_local = is_local,
                           .has_exact_size = entry.st_size != 0};
        symbol.is_label = type == STT_NOTYPE && is_local;
        if (type == STT_FUNC)
            symbol.pointer_flags = symbol.address & gf_symbols_cpu(symbols)->code_pointer_flags;
        symbol.address &= ~symbol.pointer_flags;
        /* LTO makes globals local, and their file has no name. */
        if (is_local && !file && symbol.size && GELF_ST_VISIBILITY(entry.st_other) == STV_DEFAULT)
            symbols->is_lto = true;
        gf_symbols_add(symbols, symbol);
    }
}

bool gf_read_elf_symbols(GfSymbols *symbols, size_t size, GfError *error) {
    elf_version(EV_CURRENT);
    symbols->elf = elf_memory((char *)symbols->bytes, size);
    GElf_Ehdr header;
    if (!symbols->elf || !gelf_getehdr(symbols->elf, &header))
        return gf_error(error, "%s is a damaged ELF file (%s); link it again", symbols->path, elf_errmsg(-1));
    const GfConsole *console = symbols->rom->console;
    int machine = gf_symbols_cpu(symbols)->elf_machine;
    if (machine != EM_NONE && header.e_machine != machine)
        return gf_error(error, "%s is not a program for the %s; name the ROM's own symbols with --symbols",
                        symbols->path, console->name);
    if (!read_sections(symbols, size, error))
        return false;
    size_t names;
    Elf_Data *table = find_table(symbols->elf, &names);
    if (table)
        read_table(symbols, table, names);
    return true;
}
