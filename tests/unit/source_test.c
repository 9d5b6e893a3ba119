/* Lines, inlined calls and instructions, held against GNU binutils. */
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "profile/source.h"
#include "support.h"

enum { SAMPLES = 1000 };

static GfRom *rom;
static GfSymbols *symbols;

static void open_rom(const char *path) {
    assert_ok(rom = gf_rom_load(path, NULL, &last_error));
    assert_ok(symbols = gf_symbols_load(rom, NULL, &last_error));
}

static void close_rom(void) {
    gf_symbols_free(symbols);
    gf_rom_free(rom);
}

/* The lines that a tool prints, given the ELF and then the options. */
static char **lines_of(const char *tool, const char *options) {
    GF_AUTO char *elf = g_shell_quote(gf_symbols_path(symbols));
    GF_AUTO char *command = gf_format("%s %s %s", tool, elf, options);
    GF_AUTO char *output = NULL;
    assert_true(g_spawn_command_line_sync(command, &output, NULL, NULL, NULL));
    return g_strsplit(output, "\n", -1);
}

static char *sample_addresses(void) {
    size_t count;
    const GfLineRow *rows = gf_symbols_lines(symbols, &count);
    GString *text = g_string_new("-a -f -i -s");
    uint64_t seed = 1;
    for (int taken = 0; taken < SAMPLES;) {
        const GfLineRow *row = &rows[gf_random_below(&seed, count)];
        if (!row->size || gf_ends_with(row->file, ".S"))
            continue;
        uint32_t address = (row->address + (uint32_t)gf_random_below(&seed, row->size)) & ~1U;
        g_string_append_printf(text, " 0x%X",
                               address | gf_symbols_function_at(symbols, address)->unused_bits);
        taken++;
    }
    return g_string_free(text, false);
}

/* Gives the number of addresses that lie in inlined calls. */
static int compare_with_addr2line(const char *path, const char *tool) {
    open_rom(path);
    GF_AUTO char *options = sample_addresses();
    g_auto(GStrv) lines = lines_of(tool, options);
    int compared = 0, inlined = 0;
    for (char **line = lines; **line; compared++) {
        uint32_t address = (uint32_t)strtoul(*line++, NULL, 16) & gf_main_cpu(rom->console)->address_mask;
        GfSourceFrame *frames = gf_symbols_frames_at(symbols, address);
        for (ptrdiff_t i = 0; i < arrlen(frames); i++, line += 2) {
            line[1][strcspn(line[1], " ")] = '\0'; /* a discriminator may follow */
            line[0][strcspn(line[0], ".")] = '\0'; /* or a clone's suffix */
            GF_AUTO char *expected = gf_format("%s (%s)", line[0], line[1]);
            const char *colon = strchr(frames[i].function, ':');
            frames[i].function = colon ? colon + 1 : frames[i].function;
            GF_AUTO char *text = gf_source_frame_text(frames[i]);
            assert_string_equal(text, expected);
        }
        assert_true(!**line || g_str_has_prefix(*line, "0x"));
        inlined += arrlen(frames) > 1;
        arrfree(frames);
    }
    assert_int_equal(compared, SAMPLES);
    close_rom();
    return inlined;
}

UNIT(inlined_backtraces_agree_with_addr2line) {
    assert_true(compare_with_addr2line(GF_ROM_DIR "/scroll.bin", "m68k-linux-gnu-addr2line -e") > 100);
    assert_true(compare_with_addr2line(GF_ROM_DIR "/voxel.gba", "arm-none-eabi-addr2line -e") > 100);
    assert_true(compare_with_addr2line(GF_ROM_DIR "/inlined_gba.gba", "arm-none-eabi-addr2line -e") > 100);
}

/* Each instruction of a function must end where objdump starts the next. */
static void compare_with_objdump(const char *path, const char *tool) {
    open_rom(path);
    g_auto(GStrv) lines = lines_of(tool, "--prefix-addresses");
    int compared = 0;
    uint32_t expected = 0;
    for (char **line = lines; *line; line++) {
        uint32_t address = (uint32_t)strtoul(*line, NULL, 16) & gf_main_cpu(rom->console)->address_mask;
        if (expected && strchr(*line, '<')) {
            assert_int_equal(address, expected);
            compared++;
        }
        const GfSymbol *function = gf_symbols_function_at(symbols, address);
        GfInstruction instruction;
        bool is_code = function && function->has_own_size && !strstr(*line, " .short");
        expected =
            is_code && gf_symbols_decode(symbols, address, &instruction) ? address + instruction.size : 0;
    }
    assert_true(compared > 500);
    close_rom();
}

UNIT(instructions_are_as_long_as_objdump_says) {
    compare_with_objdump(GF_ROM_DIR "/scroll.bin", "m68k-linux-gnu-objdump -dz");
    compare_with_objdump(GF_ROM_DIR "/voxel.gba", "arm-none-eabi-objdump -dz");
}

UNIT(helpers_are_known_by_their_names) {
    static const char *const helpers[] = {"__mulsi3", "__udivsi3", "__aeabi_idiv", "__addsf3", "__floatsisf",
                                          "_divuint", "_mullong",  "__fsadd",      "memcpy"};
    static const char *const others[] = {"main", "mulsi3", "_start", "memory_full", "_divide", "__irq"};
    for (size_t i = 0; i < GF_COUNT(helpers); i++)
        assert_true(gf_is_compiler_helper(helpers[i]));
    for (size_t i = 0; i < GF_COUNT(others); i++)
        assert_false(gf_is_compiler_helper(others[i]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inlined_backtraces_agree_with_addr2line),
        cmocka_unit_test(instructions_are_as_long_as_objdump_says),
        cmocka_unit_test(helpers_are_known_by_their_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
