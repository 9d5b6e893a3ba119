/* Several statements of optimised code may begin at one instruction, and each may change a variable. GCC
   numbers them as "views", and only the view of the entry itself has an argument's own value. */
#include <gelf.h>
#include <string.h>

#include "base/bytes.h"

#include "profile/symbols/expression.h"
#include "profile/symbols/type_table.h"

typedef struct {
    GfExpression expression;
    bool may_be_skewed;
    bool is_constant;
    uint64_t constant;
} Location;

struct GfParameterLocations {
    Location *list; /* an stb_ds array */
    GfExpressionScope scope;
    Dwarf_Frame *frame; /* owns the steps of the scope's call frame */
};

/* An instruction, at the linker's address, and one of its views. */
typedef struct {
    Dwarf_Addr address;
    Dwarf_Word view;
} Point;

static bool is_before(Point a, Point b) {
    return a.address < b.address || (a.address == b.address && a.view < b.view);
}

/* Two numbers for each entry of a list of locations: the views at its ends. */
typedef struct {
    const uint8_t *next, *end;
} Views;

static Views section_named(Elf *elf, const char *wanted) {
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return (Views){0};
    for (Elf_Scn *section = elf_nextscn(elf, NULL); section; section = elf_nextscn(elf, section)) {
        GElf_Shdr header;
        const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        const Elf_Data *data = name && strcmp(name, wanted) == 0 ? elf_getdata(section, NULL) : NULL;
        if (data && data->d_buf)
            return (Views){data->d_buf, (const uint8_t *)data->d_buf + data->d_size};
    }
    return (Views){0};
}

static Views views_of(GfSymbols *symbols, Dwarf_Die *parameter) {
    Dwarf_Word offset;
    Dwarf_Half version;
    if (!gf_dwarf_number(parameter, DW_AT_GNU_locviews, &offset))
        return (Views){0};
    if (dwarf_cu_info(parameter->cu, &version, NULL, NULL, NULL, NULL, NULL, NULL) != 0)
        return (Views){0};
    Views views = section_named(symbols->elf, version >= 5 ? ".debug_loclists" : ".debug_loc");
    if (!views.next || offset > (Dwarf_Word)(views.end - views.next))
        return (Views){0};
    views.next += offset;
    return views;
}

/* It is in LEB128, and 0 where there are none. */
static Dwarf_Word next_view(Views *views) {
    enum { MORE = 0x80, BITS = 7, MOST_BITS = 32 };
    Dwarf_Word view = 0;
    for (int shift = 0; views->next != views->end && shift < MOST_BITS; shift += BITS) {
        uint8_t byte = *views->next++;
        view |= (Dwarf_Word)(byte & ~MORE) << shift;
        if (!(byte & MORE))
            break;
    }
    return view;
}

/* Without `has_view`, it is the first location to start at the instruction, or else the one that spans it. */
static GfExpression expression_at(GfSymbols *symbols, Dwarf_Die *die, unsigned name, Point point,
                                  bool has_view) {
    Dwarf_Attribute list;
    if (!dwarf_attr(die, name, &list))
        return (GfExpression){0};
    Views views = name == DW_AT_location ? views_of(symbols, die) : (Views){0};
    has_view = has_view && views.next;
    Dwarf_Addr base;
    Point start, end;
    Dwarf_Op *steps;
    size_t count;
    for (ptrdiff_t at = 0;
         (at = dwarf_getlocations(&list, at, &base, &start.address, &end.address, &steps, &count)) > 0;) {
        start.view = next_view(&views);
        end.view = next_view(&views);
        bool spans =
            start.address == point.address || (start.address < point.address && point.address < end.address);
        if (has_view ? !is_before(point, start) && is_before(point, end) : spans)
            return (GfExpression){steps, count};
    }
    return (GfExpression){0};
}

/* GCC writes a negative number as a signed one, and a float as its bytes. */
static bool read_constant(GfSymbols *symbols, Dwarf_Die *parameter, uint64_t *constant) {
    Dwarf_Attribute attribute;
    Dwarf_Block block;
    if (gf_dwarf_number(parameter, DW_AT_const_value, constant))
        return true;
    if (dwarf_formblock(dwarf_attr(parameter, DW_AT_const_value, &attribute), &block) != 0)
        return false;
    if (block.length > sizeof *constant)
        return false;
    *constant = gf_number_in(block.data, (uint32_t)block.length, gf_symbols_cpu(symbols)->big_endian);
    return true;
}

/* Only optimised code has lists of locations, or entries of its own for inlined calls. */
static bool is_tracked(Dwarf_Die *inlined_call, Dwarf_Die *parameter) {
    Dwarf_Word list;
    return dwarf_hasattr(inlined_call, DW_AT_entry_pc) || gf_dwarf_number(parameter, DW_AT_location, &list);
}

static void find_scope(GfSymbols *symbols, const GfSymbol *holder, Point point, GfParameterLocations *found) {
    Dwarf_Die function;
    if (gf_dwarf_function_die(symbols, holder->address, &function)) {
        found->scope.frame_base = expression_at(symbols, &function, DW_AT_frame_base, point, false);
        bool is_variadic;
        Dwarf_Die *parameters = gf_dwarf_parameters(&function, &is_variadic);
        found->scope.has_skewed_arguments =
            is_variadic || arrlenu(parameters) > GF_STACK_SKEW / sizeof(uint32_t);
        arrfree(parameters);
    }
    found->scope.is_function_entry = point.address == (holder->address | holder->unused_bits);
    Dwarf_CFI *table = dwarf_getcfi(gf_dwarf_session(symbols));
    if (!table || dwarf_cfi_addrframe(table, point.address, &found->frame) != 0)
        return;
    Dwarf_Op *steps;
    size_t count;
    if (dwarf_frame_cfa(found->frame, &steps, &count) == 0)
        found->scope.call_frame = (GfExpression){steps, count};
}

GfParameterLocations *gf_locate_parameters(GfSymbols *symbols, GfEntry entry) {
    const GfSymbol *holder = gf_symbols_function_at(symbols, entry.address);
    Dwarf_Die function;
    if (!holder || !gf_dwarf_entry_die(symbols, entry, &function))
        return NULL;
    Point point = {.address = entry.address | holder->unused_bits};
    /* DWARF gives the view of one entry, and unrolling may have made more. */
    Dwarf_Addr described;
    bool has_view = dwarf_entrypc(&function, &described) == 0 && described == point.address &&
                    gf_dwarf_number(&function, DW_AT_GNU_entry_view, &point.view);

    GfParameterLocations *found = gf_alloc(1, sizeof *found);
    find_scope(symbols, holder, point, found);
    Dwarf_Die *parameters = gf_dwarf_parameters(&function, &(bool){0});
    for (ptrdiff_t i = 0; i < arrlen(parameters); i++) {
        Location location = {.expression =
                                 expression_at(symbols, &parameters[i], DW_AT_location, point, has_view)};
        location.may_be_skewed = gf_symbols_cpu(symbols) == &gf_cpu_m68000 &&
                                 entry.kind == GF_ENTRY_INLINED && is_tracked(&function, &parameters[i]);
        location.is_constant = read_constant(symbols, &parameters[i], &location.constant);
        arrput(found->list, location);
    }
    arrfree(parameters);
    return found;
}

void gf_parameter_locations_free(GfParameterLocations *locations) {
    if (!locations)
        return;
    arrfree(locations->list);
    free(locations->frame);
    free(locations);
}

bool gf_read_parameter(const GfParameterLocations *locations, size_t index, uint32_t size,
                       const GfCpuState *state, uint64_t *bits) {
    const Location *location = &locations->list[index];
    if (location->is_constant) {
        *bits = location->constant;
        return true;
    }
    GfExpressionScope scope = locations->scope;
    scope.may_be_skewed = location->may_be_skewed;
    return gf_evaluate_location(location->expression, &scope, state, size, bits);
}
