#include "debugger/gdb/symbol_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libelf.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/pack.h"
#include "base/path.h"
#include "base/text.h"
#include "debugger/gdb/dwarf.h"

typedef struct {
    Elf *elf;
    GByteArray *names;  /* of sections and symbols alike */
    Elf32_Sym *symbols; /* an stb_ds array */
} Writer;

static bool is_elf(const char *path) {
    char magic[SELFMAG];
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool is_read = read(file, magic, sizeof magic) == sizeof magic;
    close(file);
    return is_read && memcmp(magic, ELFMAG, SELFMAG) == 0;
}

static uint32_t add_name(Writer *writer, const char *name) {
    uint32_t offset = writer->names->len;
    gf_pack(writer->names, name, strlen(name) + 1);
    return offset;
}

/* libelf keeps the pointer to the contents. */
static Elf_Scn *add_section(Writer *writer, Elf32_Shdr header, Elf_Type type, void *contents, size_t size) {
    Elf_Scn *section = gf_allocated(elf_newscn(writer->elf));
    *elf32_getshdr(section) = header;
    Elf_Data *data = gf_allocated(elf_newdata(section));
    *data =
        (Elf_Data){.d_buf = contents, .d_type = type, .d_version = EV_CURRENT, .d_size = size, .d_align = 1};
    return section;
}

static void add_bytes(Writer *writer, const char *name, const GByteArray *bytes) {
    Elf32_Shdr header = {.sh_name = add_name(writer, name), .sh_type = SHT_PROGBITS};
    if (bytes->len > 0)
        add_section(writer, header, ELF_T_BYTE, bytes->data, bytes->len);
}

/* Symbols of one kind, in a section that holds no bytes: gdb reads those from the console. */
static void add_run(Writer *writer, const GfSymbol *const *run, size_t count, bool is_code) {
    Elf32_Shdr header = {.sh_name = add_name(writer, is_code ? ".text" : ".bss"),
                         .sh_type = SHT_NOBITS,
                         .sh_flags = SHF_ALLOC | (is_code ? SHF_EXECINSTR : SHF_WRITE),
                         .sh_addr = run[0]->address};
    uint32_t size = run[count - 1]->address + run[count - 1]->size - run[0]->address;
    Elf_Scn *section = add_section(writer, header, ELF_T_BYTE, NULL, size);
    for (size_t i = 0; i < count; i++) {
        Elf32_Sym symbol = {.st_name = add_name(writer, run[i]->name),
                            .st_value = run[i]->address,
                            .st_size = run[i]->size,
                            .st_info = ELF32_ST_INFO(STB_GLOBAL, is_code ? STT_FUNC : STT_OBJECT),
                            .st_shndx = (Elf32_Section)elf_ndxscn(section)};
        arrput(writer->symbols, symbol);
    }
}

static void add_symbols(Writer *writer, GfSymbols *symbols) {
    size_t count;
    const GfSymbol *const *layout = gf_symbols_layout(symbols, &count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool is_code = gf_is_code_symbol(symbols, layout[first]);
        while (end < count && gf_is_code_symbol(symbols, layout[end]) == is_code)
            end++;
        add_run(writer, layout + first, end - first, is_code);
    }
}

/* Gives the index of the section of names. */
static size_t add_tables(Writer *writer) {
    Elf32_Shdr symbols = {.sh_name = add_name(writer, ".symtab"),
                          .sh_type = SHT_SYMTAB,
                          .sh_info = 1, /* the first that is global */
                          .sh_entsize = sizeof(Elf32_Sym)};
    Elf32_Shdr names = {.sh_name = add_name(writer, ".strtab"), .sh_type = SHT_STRTAB};
    symbols.sh_link = (Elf32_Word)elf_ndxscn(
        add_section(writer, names, ELF_T_BYTE, writer->names->data, writer->names->len));
    add_section(writer, symbols, ELF_T_SYM, writer->symbols, arrlenu(writer->symbols) * sizeof(Elf32_Sym));
    return symbols.sh_link;
}

static bool write_elf(int file, GfSymbols *symbols, const GfGdbTarget *target) {
    elf_version(EV_CURRENT);
    g_autoptr(GByteArray) names = g_byte_array_new();
    Writer writer = {.elf = gf_allocated(elf_begin(file, ELF_C_WRITE, NULL)), .names = names};
    Elf32_Ehdr *header = gf_allocated(elf32_newehdr(writer.elf));
    header->e_ident[EI_DATA] = target->cpu->big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    header->e_type = ET_EXEC;
    header->e_machine = (Elf32_Half)target->elf_machine;
    header->e_version = EV_CURRENT;
    add_name(&writer, "");
    arrput(writer.symbols, (Elf32_Sym){0});
    add_symbols(&writer, symbols);
    GfMadeDwarf dwarf = gf_make_dwarf(symbols, target);
    add_bytes(&writer, ".debug_abbrev", dwarf.abbrev);
    add_bytes(&writer, ".debug_info", dwarf.info);
    add_bytes(&writer, ".debug_line", dwarf.line);
    add_bytes(&writer, ".debug_frame", dwarf.frame);
    header->e_shstrndx = (Elf32_Half)add_tables(&writer);
    bool is_written = elf_update(writer.elf, ELF_C_WRITE) >= 0;
    elf_end(writer.elf);
    gf_made_dwarf_free(&dwarf);
    arrfree(writer.symbols);
    return is_written;
}

char *gf_gdb_symbol_file(GfSymbols *symbols, const GfGdbTarget *target, const char *folder, GfError *error) {
    const char *own = gf_symbols_path(symbols);
    if (own && is_elf(own))
        return gf_path_resolve(own);
    GF_AUTO char *path = gf_path_join(folder, "symbols.elf");
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) {
        gf_error(error, "cannot write %s: %s", path, strerror(errno));
        return NULL;
    }
    bool is_written = write_elf(file, symbols, target);
    close(file);
    if (is_written)
        return gf_path_resolve(path);
    gf_error(error, "cannot write %s: %s", path, elf_errmsg(-1));
    return NULL;
}
