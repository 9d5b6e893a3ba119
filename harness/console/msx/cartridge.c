#include "console/msx/cartridge.h"

#include <glib.h>
#include <string.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "cpu/z80/z80.h"

enum { KIB = 1024, PAGE_SIZE = 16 * KIB, HEADER_SIZE = 16, INIT_VECTOR = 2, SIGNATURE_SIZE = 8 };
enum { SMALLEST_BANK = 8 * KIB };

/* Where a cartridge's header is, or NULL. One that also fills page 0 has it 16 KB in. */
static const uint8_t *find_header(const uint8_t *data, size_t size) {
    for (size_t at = 0; at <= PAGE_SIZE && at + HEADER_SIZE <= size; at += PAGE_SIZE) {
        const uint8_t *header = data + at;
        /* Text that starts with "AB" has no zero among its vectors and their six spare bytes. */
        if (memcmp(header, "AB", 2) == 0 && memchr(header, 0, HEADER_SIZE))
            return header;
    }
    return NULL;
}

bool gf_msx_is_disk(const uint8_t *data, size_t size) {
    enum { SHORT_JUMP = 0xEB, LONG_JUMP = 0xE9 }; /* the 8086's, with which every boot sector starts */
    bool is_disk_sized = size == 360 * KIB || size == 720 * KIB || size == 320 * KIB || size == 640 * KIB;
    return is_disk_sized && (data[0] == SHORT_JUMP || data[0] == LONG_JUMP) && !find_header(data, size);
}

const char *gf_msx_signed_mapper(const uint8_t *data, size_t size) {
    static const char *const signatures[][2] = {
        {"ROM_ASC8", "ASCII8"}, {"ROM_AS16", "ASCII16"}, {"ROM_KON4", "Konami"},   {"ROM_KON5", "KonamiSCC"},
        {"ROM_NEO8", "NEO-8"},  {"ROM_NE16", "NEO-16"},  {"ASCII16X", "ASCII16-X"}};
    const uint8_t *header = find_header(data, size);
    if (!header || (size_t)(header - data) + HEADER_SIZE + SIGNATURE_SIZE > size)
        return NULL;
    for (size_t i = 0; i < GF_COUNT(signatures); i++)
        if (memcmp(header + HEADER_SIZE, signatures[i][0], SIGNATURE_SIZE) == 0)
            return signatures[i][1];
    return NULL;
}

bool gf_msx_is_new_mapper(const char *mapper) {
    return strcasecmp(mapper, "NEO-8") == 0 || strcasecmp(mapper, "NEO-16") == 0 ||
           strcasecmp(mapper, "ASCII16-X") == 0;
}

bool gf_msx_recognise(const uint8_t *data, size_t size) {
    return find_header(data, size) || gf_msx_is_disk(data, size);
}

uint16_t gf_msx_entry(const uint8_t *data, size_t size) {
    const uint8_t *header = find_header(data, size);
    return header ? gf_le16(header + INIT_VECTOR) : 0;
}

uint32_t gf_msx_rom_address(const uint8_t *data, size_t size) {
    const uint8_t *header = find_header(data, size);
    if (header != data)
        return 0;
    bool is_in_page_2 = size <= PAGE_SIZE && gf_le16(header + INIT_VECTOR) >= 2 * PAGE_SIZE;
    return is_in_page_2 ? 2 * PAGE_SIZE : PAGE_SIZE;
}

/* Only for code that lies where the ROM has it at power-on. */
uint32_t gf_msx_routine_size(const uint8_t *data, size_t size, uint32_t address, uint32_t most) {
    enum { RAM = 3 * PAGE_SIZE };
    if (!find_header(data, size))
        return most;
    uint32_t offset = address - gf_msx_rom_address(data, size);
    if (address >= RAM || offset >= size || most > size - offset)
        return most;
    return gf_z80_routine_size(data + offset, (uint16_t)address, most);
}

GfRanges gf_msx_unwritable_ranges(const char *mapper) {
    static GfRange plain[] = {{0, 0xC000}}, ascii[] = {{0, 0x6000}, {0x8000, 0xC000}};
    static GfRange ascii_with_battery[] = {{0, 0x6000}}, bios[] = {{0, 0x4000}},
                   below_mirrors[] = {{0, 0x1000}};
    static GfRange konami_scc[] = {{0, 0x5000}, {0x5800, 0x7000}, {0x7800, 0x9000}, {0xA000, 0xB000}};
    if (!mapper)
        return (GfRanges){plain, GF_COUNT(plain)};
    if (strcasecmp(mapper, "ASCII8") == 0 || strcasecmp(mapper, "ASCII16") == 0)
        return (GfRanges){ascii, GF_COUNT(ascii)};
    if (g_str_has_prefix(mapper, "ASCII8SRAM") || g_str_has_prefix(mapper, "ASCII16SRAM"))
        return (GfRanges){ascii_with_battery, GF_COUNT(ascii_with_battery)};
    if (strcasecmp(mapper, "KonamiSCC") == 0)
        return (GfRanges){konami_scc, GF_COUNT(konami_scc)};
    /* These have mirrors of their registers in most of the first page too. */
    if (gf_msx_is_new_mapper(mapper))
        return (GfRanges){below_mirrors, GF_COUNT(below_mirrors)};
    return (GfRanges){bios, GF_COUNT(bios)};
}

static size_t count_zeros_before(const uint8_t *data, size_t end) {
    size_t count = 0;
    while (count < end && data[end - count - 1] == 0)
        count++;
    return count;
}

static void add_once(uint32_t **addresses, uint32_t address) {
    for (ptrdiff_t i = 0; i < arrlen(*addresses); i++)
        if ((*addresses)[i] == address)
            return;
    arrput(*addresses, address);
}

/* Any bank may come to any part of the cartridge's addresses. */
static void add_in_each_bank(uint32_t **addresses, size_t offset) {
    for (uint32_t bank = PAGE_SIZE; bank < 3 * PAGE_SIZE; bank += SMALLEST_BANK)
        add_once(addresses, bank + offset % SMALLEST_BANK);
}

static void add_bank_ends(const uint8_t *data, size_t size, uint32_t **ends) {
    for (size_t end = SMALLEST_BANK; end <= size; end += SMALLEST_BANK) {
        const uint8_t *tail = data + end - GF_MSX_PADDING_ZEROS;
        if (count_zeros_before(tail, GF_MSX_PADDING_ZEROS) == GF_MSX_PADDING_ZEROS)
            add_in_each_bank(ends, end - 1);
    }
}

/* Padding fills up to a round address. Shorter runs of zeros are mostly data. */
static void add_gap_ends(const uint8_t *data, size_t size, uint32_t **ends) {
    enum { ROUND = 256, SHORTEST_GAP = 1024 };
    uint32_t start = gf_msx_rom_address(data, size);
    for (size_t end = ROUND; end <= size && start + end <= GF_Z80_ADDRESSES; end += ROUND) {
        bool goes_on = end + ROUND <= size && count_zeros_before(data + end, ROUND) == ROUND;
        if (!goes_on && count_zeros_before(data, end) >= SHORTEST_GAP)
            add_once(ends, start + (uint32_t)end - 1);
    }
}

uint32_t *gf_msx_padding_ends(const uint8_t *data, size_t size, bool has_mapper) {
    uint32_t *ends = NULL;
    arrput(ends, PAGE_SIZE - 1); /* the BIOS's */
    add_bank_ends(data, size, &ends);
    if (!has_mapper)
        add_gap_ends(data, size, &ends);
    return ends;
}

/* For `ld hl, -n; add hl, sp; ld sp, hl` and the same through IY, how far on the last of them starts. Else 0.
   The code starts at the opcode of the first, after any prefix. */
static size_t match_frame(const uint8_t *code, int least_bytes) {
    enum { LOAD_PAIR = 0x21 };
    int bytes = GF_Z80_ADDRESSES - gf_le16(code + 1);
    if (code[0] != LOAD_PAIR || bytes < least_bytes || bytes > 2 * PAGE_SIZE)
        return 0;
    if (memcmp(code + 3, "\x39\xF9", 2) == 0)
        return 4;
    return memcmp(code + 3, "\xFD\x39\xFD\xF9", 4) == 0 ? 5 : 0;
}

uint32_t *gf_msx_large_frames(const uint8_t *data, size_t size, bool has_mapper, int least_bytes) {
    enum { LONGEST_MATCH = 7 };
    uint32_t *addresses = NULL;
    uint32_t start = gf_msx_rom_address(data, size);
    for (size_t offset = 0; offset + LONGEST_MATCH <= size; offset++) {
        size_t distance = match_frame(data + offset, least_bytes);
        if (!distance)
            continue;
        if (has_mapper)
            add_in_each_bank(&addresses, offset + distance);
        else if (start + offset + distance < GF_Z80_ADDRESSES)
            arrput(addresses, start + (uint32_t)(offset + distance));
    }
    return addresses;
}

GfMsxHeap gf_msx_find_heap(const uint8_t *data, size_t size) {
    /* di; ld sp, (HIMEM); ld hl, start; ld (top_pointer), hl */
    static const uint8_t start_up[] = {0xF3, 0xED, 0x7B, 0x4A, 0xFC, 0x21};
    enum { STORE_HL = 0x22, REST = 5, RAM = 2 * PAGE_SIZE };
    size_t searched = GF_MIN(size, (size_t)2 * PAGE_SIZE);
    const uint8_t *found = memmem(data, searched, start_up, sizeof start_up);
    if (!found || (size_t)(found - data) + sizeof start_up + REST > size)
        return (GfMsxHeap){0};
    const uint8_t *rest = found + sizeof start_up;
    GfMsxHeap heap = {.start = gf_le16(rest), .top_pointer = gf_le16(rest + 3)};
    bool fits = rest[2] == STORE_HL && heap.top_pointer >= RAM && heap.top_pointer < heap.start;
    return fits ? heap : (GfMsxHeap){0};
}

const char *gf_msx_describe_other_file(const uint8_t *data, size_t size, const char *extension) {
#define AND_RUN_THE_DISK                                                                                \
    ", and run the .dsk file with the option \"machine\" set to an openMSX machine with a drive whose " \
    "ROMs you have, such as Philips_NMS_8250"
    static const char tape_header[] = "\x1F\xA6\xDE\xBA\xCC\x13\x7D\x74";
    bool has_tape_header = size >= strlen(tape_header) && memcmp(data, tape_header, strlen(tape_header)) == 0;
    if (has_tape_header || g_strcmp0(extension, ".cas") == 0)
        return "an MSX cassette, which goldframe cannot play. Put its files on a disk image with an "
               "AUTOEXEC.BAS "
               "that loads them" AND_RUN_THE_DISK;
    if (g_strcmp0(extension, ".com") == 0)
        return "an MSX-DOS program, not a ROM. Put it on a disk image with MSX-DOS and an AUTOEXEC.BAT that "
               "names it" AND_RUN_THE_DISK;
    if (g_strcmp0(extension, ".bas") == 0)
        return "a BASIC program, not a ROM. For an MSX, put it on a disk image as "
               "AUTOEXEC.BAS" AND_RUN_THE_DISK;
    return NULL;
}
