#include "emulator/openmsx/checks.h"

#include <glib.h>
#include <string.h>

#include "base/bytes.h"
#include "console/msx/msx.h"

/* A fault's record has its cause, then the instruction, a value and another, and then the code there. */
enum { INSTRUCTION_OFFSET = 1, VALUE_OFFSET = 5, OTHER_OFFSET = 9, CODE_OFFSET = 13 };
/* The causes, and their two values. */
enum {
    ROM_WRITE = 'w',      /* address, stack pointer */
    STACK_OVERFLOW = 's', /* the address that it hit, whether that is the heap's */
    UNWRITTEN_READ = 'u', /* address */
    RACE = 'r',           /* port, the handler's instruction */
    TOO_FAST = 'f',
    PSG_DIRECTIONS = 'p',
    PPI_MODE = 'm',
    BIOS_ERROR = 'e',      /* which screen */
    BAD_BITS = 'b',        /* their position in gf_msx_bad_bits */
    EARLIER_BAD_BITS = 'B' /* the same, found some time after they were set */
};

/* The bytes above the variables that are watched for the stack. A larger frame can leap over them. */
enum { TRIPWIRE_SIZE = 64 };

/* Frees `addresses`, which is an stb_ds array. */
static void append_addresses(GString *facts, const char *key, uint32_t *addresses) {
    g_string_append_printf(facts, " %s {", key);
    for (ptrdiff_t i = 0; i < arrlen(addresses); i++)
        g_string_append_printf(facts, " %u", addresses[i]);
    g_string_append(facts, "}");
    arrfree(addresses);
}

static void append_rom_facts(GString *facts, const GfRom *rom, const char *mapper) {
    g_string_append_printf(facts, "entry %u padding_zeros %d unwritable {",
                           gf_msx_entry(rom->data, rom->size), GF_MSX_PADDING_ZEROS);
    GfRanges ranges = gf_msx_unwritable_ranges(mapper);
    for (size_t i = 0; i < ranges.count; i++)
        g_string_append_printf(facts, " %u %u", ranges.list[i].start, ranges.list[i].end);
    g_string_append_printf(facts, "} tripwire_size %d", TRIPWIRE_SIZE);
    bool has_mapper = mapper != NULL;
    append_addresses(facts, "padding_ends", gf_msx_padding_ends(rom->data, rom->size, has_mapper));
    append_addresses(facts, "large_frames",
                     gf_msx_large_frames(rom->data, rom->size, has_mapper, TRIPWIRE_SIZE));
}

static void append_ram_facts(GString *facts, const GfEmulatorDesc *desc) {
    GfMsxHeap heap = gf_msx_find_heap(desc->rom->data, desc->rom->size);
    GfRange free_ram;
    bool has_gap = !gf_ranges_find(desc->layout.sections, GF_MSX_SYSTEM_AREA - 1, &free_ram);
    uint32_t data_end = GF_MAX(has_gap ? free_ram.start : 0, heap.start);
    g_string_append_printf(facts, " data_end %u heap_start %u heap_pointer %u", data_end, heap.start,
                           heap.top_pointer);
}

static bool append_bios_facts(GString *facts, GfLink *link, GfError *error) {
    if (!gf_link_call(link, error, "get_bios", ""))
        return false;
    g_string_append(facts, " bios_errors {");
    for (int screen = 0; screen < GF_MSX_BIOS_ERRORS; screen++) {
        uint16_t address = gf_msx_find_bios_error(gf_link_reply(link).data, screen);
        if (address)
            g_string_append_printf(facts, " %d %u", screen, address);
    }
    g_string_append(facts, "}");
    return true;
}

static bool describe_game(GfLink *link, const GfEmulatorDesc *desc, GfError *error) {
    if (!gf_link_call(link, error, "get_mapper", ""))
        return false;
    GfByteView mapper = gf_link_reply(link);
    g_autoptr(GString) facts = g_string_new(NULL);
    append_rom_facts(facts, desc->rom, mapper.size ? (const char *)mapper.data : NULL);
    append_ram_facts(facts, desc);
    if (!append_bios_facts(facts, link, error))
        return false;
    g_string_append_printf(facts, " is_pal %d", desc->region == GF_PAL);
    g_string_append(facts, " bad_bits {");
    for (int i = 0; i < GF_MSX_BAD_BITS; i++)
        g_string_append_printf(facts, " %d %d %d", i, gf_msx_bad_bits[i].number, gf_msx_bad_bits[i].mask);
    g_string_append(facts, "}");
    return gf_link_call(link, error, "describe_game", "s", facts->str);
}

static bool send_entry_fill(GfLink *link, GfRamFill fill, GfError *error) {
    uint8_t bytes[GF_MSX_PAGE_SIZE];
    gf_ram_fill(fill, "ram", bytes, sizeof bytes);
    size_t size = fill.kind == GF_RAM_DEFAULT ? 0 : sizeof bytes;
    return gf_link_call(link, error, "set_entry_fill", "b", (GfByteView){bytes, size});
}

bool gf_openmsx_start_checks(GfLink *link, const GfEmulatorDesc *desc, GfByteView saved, GfError *error) {
    if (!describe_game(link, desc, error))
        return false;
    if (!send_entry_fill(link, desc->ram, error))
        return false;
    if (saved.size == 0)
        return gf_link_call(link, error, "await_cartridge", "");
    return gf_link_call(link, error, "load_checks", "b", saved);
}

static bool read_rom_write(GfMsxRamSearch *search, const uint8_t *details, GfFault *fault) {
    GfMsxRomWrite write = {.instruction = gf_le32(details + INSTRUCTION_OFFSET),
                           .address = gf_le16(details + VALUE_OFFSET),
                           .sp = gf_le16(details + OTHER_OFFSET)};
    memcpy(write.code, details + CODE_OFFSET, sizeof write.code);
    return gf_msx_judge_rom_write(search, &write, fault);
}

static GfFault earlier_bad_bits(uint32_t instruction, const GfMsxBadBits *bits) {
    GfFault fault = gf_msx_bad_register(instruction, bits);
    fault.is_late = true;
    g_strlcat(fault.detail, "; it was set before this point", sizeof fault.detail);
    return fault;
}

static GfFault fault_of(int cause, uint32_t instruction, uint32_t value, uint32_t other) {
    switch (cause) {
    case STACK_OVERFLOW:
        return gf_msx_stack_overflow(instruction, (uint16_t)value, other);
    case UNWRITTEN_READ:
        return gf_msx_uninitialised_read(instruction, (uint16_t)value);
    case RACE:
        return gf_msx_address_race(instruction, (int)value, other);
    case TOO_FAST:
        return gf_msx_too_fast_access(instruction);
    case PSG_DIRECTIONS:
        return gf_msx_bad_psg_directions(instruction);
    case PPI_MODE:
        return gf_msx_bad_ppi_mode(instruction);
    case BIOS_ERROR:
        return gf_msx_bios_error(instruction, (int)value);
    case BAD_BITS:
        return gf_msx_bad_register(instruction, &gf_msx_bad_bits[value]);
    default:
        g_assert(cause == EARLIER_BAD_BITS);
        return earlier_bad_bits(instruction, &gf_msx_bad_bits[value]);
    }
}

bool gf_openmsx_read_fault(GfMsxRamSearch *search, const uint8_t *details, GfFault *fault) {
    if (details[0] == ROM_WRITE)
        return read_rom_write(search, details, fault);
    if (details[0] == UNWRITTEN_READ && gf_msx_is_harmless_read(details + CODE_OFFSET))
        return false;
    *fault = fault_of(details[0], gf_le32(details + INSTRUCTION_OFFSET), gf_le32(details + VALUE_OFFSET),
                      gf_le32(details + OTHER_OFFSET));
    return true;
}

bool gf_openmsx_can_find(const GfEmulatorDesc *desc, GfFaultKind kind, GfError *why_not) {
    bool needs_entry = kind == GF_CRASH_STACK_OVERFLOW || kind == GF_HAZARD_ROM_WRITE ||
                       kind == GF_HAZARD_UNINITIALISED_READ;
    if (needs_entry && !gf_msx_entry(desc->rom->data, desc->rom->size))
        return gf_error(why_not, "only a cartridge with start-up code can be told from the firmware");
    return true;
}

bool gf_openmsx_poison(GfLink *link, const GfPoison *poison, GfError *error) {
    if (!poison->variant)
        return gf_link_call(link, error, "clear_poison", "");
    uint8_t masks[GF_MSX_PAGE_SIZE];
    for (uint32_t offset = 0; offset < sizeof masks; offset++) {
        uint32_t address = GF_MSX_RAM + offset;
        masks[offset] = gf_poison_covers(poison, address) ? gf_poison_byte(poison->variant, address, 0) : 0;
    }
    GfByteView instructions = {(const uint8_t *)poison->pcs, poison->pc_count * sizeof *poison->pcs};
    return gf_link_call(link, error, "set_poison", "bb", instructions, (GfByteView){masks, sizeof masks});
}

uint64_t gf_openmsx_suspect_reads(GfLink *link) {
    if (!gf_link_call(link, &(GfError){0}, "get_suspect_reads", ""))
        return 0;
    return gf_link_reply_number(link);
}
