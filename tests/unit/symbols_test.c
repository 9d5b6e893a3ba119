/* Symbol files that are text, and damaged ones. Sound ELF files are in symbols.bats and marked_test.lua. */
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/random.h"
#include "made_up_rom.h"
#include "profile/footprint.h"
#include "profile/source.h"
#include "support.h"

static GfSymbols *symbols;

static void load(const char *console, const char *text) {
    gf_symbols_free(symbols);
    assert_ok(symbols = symbols_from_text(console, text));
}

static uint32_t address_of(const char *place) {
    uint32_t address = 0;
    assert_ok(gf_symbols_resolve(symbols, place, &address, &last_error));
    return address;
}

static const char *function_at(uint32_t address) {
    const GfSymbol *symbol = gf_symbols_function_at(symbols, address);
    return symbol ? symbol->name : "none";
}

#define assert_no_address(place, text) \
    assert_refused(gf_symbols_resolve(symbols, place, &(uint32_t){0}, &last_error), text)

static const char nm_listing[] =
    "\xEF\xBB\xBF"
    "00000200 T _stext\r\n00000200 T main\t/src/main.c:12\r\n\r\n"
    "00000300 t draw.constprop.0.isra.0\r\n00000340 t draw.cold\r\n"
    "00000400 T _ZN2bn4core6updateEv\r\n00000500 W _Z3maxIiET_S0_S0_\r\n"
    "00000600 t _ZN12_GLOBAL__N_14stepEi.lto_priv.0\r\n00000700 R table\r\n"
    "         U missing\r\ne0ff0010 B camera_x\r\ne0ff0020 b count.0\r\ne0ff0030 b count.1\r\n";

UNIT(nm_listings_give_source_names) {
    load("megadrive", nm_listing);
    assert_string_equal(function_at(0x2FF), "main");
    assert_string_equal(function_at(0x344), "draw");
    assert_string_equal(function_at(0x400), "bn::core::update");
    assert_string_equal(function_at(0x500), "max<int>");
    assert_string_equal(function_at(0x600), "step");
    assert_string_equal(function_at(0x700), "none");
    assert_int_equal(address_of("bn::core::update()"), 0x400);
    assert_int_equal(address_of("_ZN2bn4core6updateEv"), 0x400);

    uint32_t *entries = NULL;
    assert_ok(gf_symbols_entries(symbols, "draw", &entries, &last_error));
    assert_int_equal(arrlen(entries), 1);
    assert_refused(gf_symbols_entries(symbols, "camera_x", &entries, &last_error), "is a variable");
    assert_refused(gf_symbols_entries(symbols, "tiny_helper", &entries, &last_error), "noinline");
    assert_false(gf_symbols_entries(symbols, "tiny_helper", &entries, NULL));
    arrfree(entries);
}

UNIT(places_take_offsets_and_say_what_is_wrong) {
    load("megadrive", nm_listing);
    assert_int_equal(address_of("camera_x"), 0xFF0010);
    assert_int_equal(address_of("camera_x + 0x10"), 0xFF0020);
    assert_int_equal(address_of("camera_x-2"), 0xFF000E);
    assert_int_equal(address_of("0xE0FF0000+4"), 0xFF0004);
    assert_no_address("camra_x", "did you mean \"camera_x\"?");
    assert_no_address("count", "count (0xFF0020), count (0xFF0030)");
    assert_no_address("camera_x.low", "write an offset");
    assert_no_address("camera_x+", "no symbol");
    assert_no_address("", "no symbol");
}

UNIT(rust_names_are_read_in_both_schemes) {
    load("gba", "08000100 T _RNvNtCs1a2B_4core9panicking9panic_fmt\n"
                "08000140 T _ZN4game6update17h0123456789abcdefE\n");
    assert_string_equal(function_at(0x08000100), "core::panicking::panic_fmt");
    assert_string_equal(function_at(0x08000140), "game::update");
}

UNIT(a_rust_method_has_one_name_in_both_schemes) {
    load("gba", "08000100 T _RNvMCs1a2B_4gameNtB2_6Player6update\n"
                "08000140 T _ZN4game6Player4draw17h0123456789abcdefE\n"
                "08000180 T _RNvXCs1a2B_4gameNtB2_6PlayerNtB2_5Actor3act\n");
    assert_string_equal(function_at(0x08000100), "game::Player::update");
    assert_string_equal(function_at(0x08000140), "game::Player::draw");
    assert_string_equal(function_at(0x08000180), "<game::Player as game::Actor>::act");
}

UNIT(cpp_names_are_read_demangled_too_and_offered_in_full) {
    load("gba",
         "08000100 T game::draw(short, short)\r\n08000140 W int game::most<int>(int, int)\ta.cpp:3\n"
         "08000180 W game::Pool<game::Vec, 4>::at(int)\n03000000 b game::(anonymous namespace)::lives\n");
    assert_string_equal(function_at(0x08000104), "game::draw");
    assert_string_equal(function_at(0x08000144), "game::most<int>");
    assert_int_equal(address_of("game::lives"), 0x03000000);
    assert_no_address("draw", "did you mean \"game::draw\"?");
    assert_no_address("game::most", "did you mean \"game::most<int>\"?");
    assert_no_address("Pool::at", "did you mean \"game::Pool<game::Vec, 4>::at\"?");
}

static const char noi[] =
    "DEF l__CODE 0x100\nDEF l__DATA 0x8\nDEF l__SEG5 0x20\nDEF b_far 0x5\nDEF Fa$port$0_0$0 0x98\n"
    "DEF s__CODE 0x6010\nDEF _main 0x6010\nDEF G$main$0$0 0x6010\nDEF C$a.c$7$0_0$1 0x6010\n"
    "DEF C$a.c$8$1_0$1 0x6014\nDEF XG$main$0$0 0x601F\nDEF Fa$step$0$0 0x6020\nDEF Fb$step$0$0 0x6030\n"
    "DEF s__DATA 0xC000\nDEF _lives 0xC000\nDEF La.main$turn$1_0$2 0xC004\nDEF s__SEG5 0x58000\n"
    "DEF _far 0x58000\nLOAD game.ihx\n";

UNIT(noi_files_give_statics_lines_and_banks) {
    load("msx", noi);
    assert_int_equal(address_of("lives"), 0xC000);
    assert_int_equal(address_of("_lives"), 0xC000);
    assert_int_equal(address_of("turn"), 0xC004);
    assert_int_equal(address_of("b.c:step"), 0x6030);
    assert_no_address("step", "a.c:step (0x6020), b.c:step (0x6030)");
    assert_string_equal(function_at(0x6025), "a.c:step");
    assert_string_equal(function_at(0x6110), "none");
    assert_string_equal(function_at(0x100), "none");
    assert_string_equal(function_at(0x58004), "far");
    assert_string_equal(function_at(0x16012), "main");
    assert_string_equal(function_at(0x68004), "none");
    assert_int_equal(gf_symbols_line_at(symbols, 0x6015).line, 8);
    assert_null(gf_symbols_line_at(symbols, 0x6021).file);
}

UNIT(a_static_that_the_file_leaves_out_is_no_part_of_the_function_before_it) {
    static const char code[] = "AB\x10\x40\0\0\0\0\0\0\0\0\0\0\0\0"
                               "\x28\x01\xC9\x3C\xC9"     /* 4010 draw: jr z,4013; ret; inc a; ret */
                               "\x3C\x3C\x18\xFC"         /* 4015 a static loop */
                               "\x19\xE9\x3C\x3C\x3C\xC9" /* 4019 pick: add hl,de; jp (hl); its cases */
                               "\xE1\xF1\xE9"             /* 401F drop: pop hl; pop af; jp (hl) */
                               "\x3C\x3C\x3C\xC9";        /* 4022 a static */
    static const char text[] = "DEF s__CODE 0x4010\nDEF l__CODE 0x16\n"
                               "DEF _draw 0x4010\nDEF _pick 0x4019\nDEF _drop 0x401F\n";
    load("msx", text);
    static GfRom rom;
    rom = (GfRom){.data = (uint8_t *)code, .size = sizeof code, .console = gf_symbols_rom(symbols)->console};
    gf_symbols_free(symbols);
    assert_ok(symbols = gf_symbols_parse(&rom, "game.noi", (const uint8_t *)text, strlen(text), &last_error));
    assert_string_equal(function_at(0x4014), "draw");
    assert_string_equal(function_at(0x4015), "none");
    assert_string_equal(function_at(0x401E), "pick");
    assert_string_equal(function_at(0x4021), "drop");
    assert_string_equal(function_at(0x4022), "none");
}

static const char sdcc_map[] =
    "ASxxxx Linker V03.00 + NoICE + sdld,  page 1.\n"
    "     00000020  l__CODE\n     00004010  s__CODE\n"
    "Area                                    Addr        Size        Decimal Bytes\n"
    "_CODE                               00004010    00000020 =          32. bytes (REL,CON)\n"
    "      Value  Global                              Global Defined In Module\n"
    "     00004010  _main                              add\n"
    "C:   00004020  _draw                              main\n";

static const char ld_map[] =
    "Discarded input sections\n .text.unused   0x00000000       0x10 main.o\n"
    "Linker script and memory map\n\n"
    ".text           0x08000000      0x200\n *(.text*)\n"
    " .text.startup.main\n                0x08000000       0x40 main.o\n"
    "                0x08000000                main\n"
    " .text.helper   0x08000040       0x20 main.o\n"
    " .text          0x08000060       0x20 game.o\n"
    "                0x08000060                Game::run(int, char const*)\n"
    " .text.boot     0x08000080       0x40 start.o\n"
    "                0x08000090                reset\n"
    "                0x080000a0                copy\n"
    "                0x08000200                __text_end = .\n"
    ".bss            0x03000000       0x10 load address 0x08000200\n"
    "                0x03000004                score\n"
    ".debug_info     0x00000000      0x999\n                0x00000010                stray\n";

UNIT(maps_of_both_linkers_are_read) {
    load("msx", sdcc_map);
    assert_string_equal(function_at(0x401F), "main");
    assert_string_equal(function_at(0x402F), "draw");
    assert_string_equal(function_at(0x4030), "none");

    load("gba", ld_map);
    assert_string_equal(function_at(0x08000010), "main");
    assert_string_equal(function_at(0x08000044), "helper");
    assert_string_equal(function_at(0x08000064), "Game::run");
    assert_int_equal(address_of("score"), 0x03000004);
    assert_string_equal(function_at(0x080000A4), "copy");
    assert_no_address("boot", "no symbol");
    assert_no_address("unused", "no symbol");
    assert_no_address("stray", "no symbol");
}

UNIT(sym_files_of_assemblers_are_read) {
    load("gba", "; no$gba\n08000100 .thumb\n08000100 main\n03000000 score\n");
    assert_string_equal(function_at(0x08000102), "main");
    load("msx", "main: EQU 04010h\nmain.loop: equ 0x00004014\ndraw equ $4020\nscore = 49152\n02:8000 far\n");
    assert_string_equal(function_at(0x4016), "main");
    assert_int_equal(address_of("main.loop"), 0x4014);
    assert_int_equal(address_of("draw"), 0x4020);
    assert_int_equal(address_of("score"), 0xC000);
    assert_int_equal(address_of("far"), 0x28000);
}

UNIT(a_file_with_no_symbols_is_refused) {
    assert_refused(symbols_from_text("gba", "Dear diary,\ntoday I wrote a game.\n"), "holds no symbols");
    assert_refused(symbols_from_text("gba", ""), "holds no symbols");
    assert_refused(symbols_from_text("gba", "\177ELF and no more"), "damaged");
}

UNIT(each_of_50000_symbols_is_found_by_name_and_by_address) {
    enum { COUNT = 50000, ROM = 0x08000000, STRIDE = 7919 };
    GF_AUTO char *text = gf_alloc(COUNT, 32);
    for (int i = 0, length = 0; i < COUNT; i++)
        length += sprintf(text + length, "%08x T f%d\n", ROM + 16 * (i * STRIDE % COUNT), i * STRIDE % COUNT);
    load("gba", text);
    for (uint32_t i = 0; i < COUNT; i++) {
        char name[16];
        sprintf(name, "f%u", i);
        assert_int_equal(address_of(name), ROM + 16 * i);
        assert_string_equal(function_at(ROM + 16 * i + 15), name);
    }
}

UNIT(damaged_files_give_ranges_that_hold_their_addresses) {
    const char *const files[] = {nm_listing, noi, sdcc_map, ld_map};
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        GF_AUTO char *text = gf_strdup(files[round % GF_COUNT(files)]);
        int length = (int)strlen(text);
        for (int i = 0; i < 8; i++)
            text[gf_random_below(&seed, length)] = text[gf_random_below(&seed, length)];
        GfSymbols *damaged = symbols_from_text(round % 3 ? "msx" : "gba", text);
        size_t count = 0;
        const GfSymbol *const *layout = damaged ? gf_symbols_layout(damaged, &count) : NULL;
        for (size_t i = 0; i < count; i++) {
            uint32_t address = layout[i]->address + (uint32_t)gf_random_below(&seed, 64);
            GfCodeRange range = gf_symbols_range_at(damaged, address);
            assert_true(address - range.start < range.size);
            assert_true(i == 0 || layout[i]->address - layout[i - 1]->address >= layout[i - 1]->size);
        }
        gf_symbols_free(damaged);
    }
}

UNIT(a_damaged_elf_is_refused_or_read_safely) {
    size_t size;
    GfRom *rom = gf_rom_load(GF_ROM_DIR "/marked_gba.gba", NULL, &last_error);
    GF_AUTO uint8_t *elf = gf_read_file(GF_ROM_DIR "/marked_gba.elf", GF_MIB, &size, &last_error);
    assert_ok(rom && elf);
    uint64_t seed = 1;
    int refused = 0, resolved = 0;
    for (int round = 0; round < 1500; round++) {
        GF_AUTO uint8_t *bytes = gf_memdup(elf, size);
        for (int i = 0; i < 12; i++)
            bytes[gf_random_below(&seed, (int)size)] = (uint8_t)gf_random(&seed);
        GfSymbols *damaged = gf_symbols_parse(rom, "game.elf", bytes, size, &last_error);
        refused += !damaged;
        if (!damaged)
            continue;
        resolved += gf_symbols_resolve(damaged, "enemies[3].score.points[2]", &(uint32_t){0}, &last_error);
        gf_symbols_is_inlined(damaged, "count_tick");
        gf_symbols_line_at(damaged,
                           rom->console->areas->start + (uint32_t)gf_random_below(&seed, (int)rom->size));
        gf_footprints_free(gf_footprints(damaged));
        gf_symbols_free(damaged);
    }
    assert_true(refused > 0 && resolved > 0);
    gf_rom_free(rom);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nm_listings_give_source_names),
        cmocka_unit_test(places_take_offsets_and_say_what_is_wrong),
        cmocka_unit_test(rust_names_are_read_in_both_schemes),
        cmocka_unit_test(a_rust_method_has_one_name_in_both_schemes),
        cmocka_unit_test(cpp_names_are_read_demangled_too_and_offered_in_full),
        cmocka_unit_test(noi_files_give_statics_lines_and_banks),
        cmocka_unit_test(a_static_that_the_file_leaves_out_is_no_part_of_the_function_before_it),
        cmocka_unit_test(maps_of_both_linkers_are_read),
        cmocka_unit_test(sym_files_of_assemblers_are_read),
        cmocka_unit_test(a_file_with_no_symbols_is_refused),
        cmocka_unit_test(each_of_50000_symbols_is_found_by_name_and_by_address),
        cmocka_unit_test(damaged_files_give_ranges_that_hold_their_addresses),
        cmocka_unit_test(a_damaged_elf_is_refused_or_read_safely),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    gf_symbols_free(symbols);
    return failures;
}
