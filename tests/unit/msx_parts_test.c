/* What goldframe knows of the MSX with no emulator: the Z80, waits, text, media and blueMSX's states. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "console/msx/debug_port.h"
#include "console/msx/msx.h"
#include "console/msx/video_events.h"
#include "console/msx/wait_loop.h"
#include "emulator/bluemsx/state.h"
#include "support.h"

#define CODE(text) text, sizeof(text) - 1

static uint8_t space[GF_Z80_ADDRESSES];

static uint8_t peek(void *user, uint16_t address) {
    (void)user;
    return space[address];
}

static const GfZ80Memory memory = {peek, NULL};

UNIT(instructions_have_the_manuals_lengths) {
    static const struct {
        const char *bytes;
        size_t length;
    } cases[] = {{CODE("\x00")},
                 {CODE("\x08")},
                 {CODE("\x10\xFE")},
                 {CODE("\x31\x00\xF0")},
                 {CODE("\x22\x00\xC0")},
                 {CODE("\x36\x01")},
                 {CODE("\xCB\x46")},
                 {CODE("\xD3\x99")},
                 {CODE("\xE3")},
                 {CODE("\xFE\x01")},
                 {CODE("\xED\xB0")},
                 {CODE("\xED\x7B\x00\xC0")},
                 {CODE("\xDD\xE5")},
                 {CODE("\xDD\x21\x00\x00")},
                 {CODE("\xDD\x36\x01\x02")},
                 {CODE("\xFD\xCB\x01\x46")},
                 {CODE("\xDD\x7E\x04")},
                 {CODE("\xDD\x75\x04")},
                 {CODE("\xFD\x34\x00")},
                 {CODE("\xDD\x7C")},
                 {CODE("\xFD\xBE\x00")},
                 {CODE("\xDD\x26\x05")}};
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        memcpy(space, cases[i].bytes, cases[i].length);
        assert_int_equal(gf_z80_fetch(&memory, 0).length, cases[i].length);
    }
}

/* Each is a loop at 0x4000, to which the test adds a jump back. */
UNIT(a_loop_waits_only_if_it_does_nothing_but_poll_for_the_blank) {
    enum { JR = 0x18, JR_NZ = 0x20, JR_Z = 0x28, JR_NC = 0x30, JR_C = 0x38, DJNZ = 0x10, HEAD = 0x4000 };
    static const struct {
        const char *name, *code;
        size_t size;
        uint8_t jump;
        bool waits;
    } cases[] = {
        {"nothing, for ever", CODE(""), JR, true},
        {"a flag", CODE("\x3A\x00\xC0\xB7"), JR_Z, true},
        {"a bit at iy", CODE("\xFD\xCB\x00\x46"), JR_Z, true},
        {"a word", CODE("\x2A\x9E\xFC\xBF\xED\x52"), JR_Z, true},
        {"a word by way of the frame", CODE("\x3A\x9E\xFC\xDD\x77\xFF\xDD\x7E\xFF\x91"), JR_Z, true},
        {"a flag with a register saved", CODE("\xC5\x06\x01\x7E\xA0\xC1"), JR_Z, true},
        {"bit 7 by a mask", CODE("\xDB\x99\xE6\x80"), JR_Z, true},
        {"bit 6 by two shifts", CODE("\xDB\x99\x87\x17"), JR_NC, true},
        {"bit 7 by way of a global", CODE("\xDB\x99\x32\x00\xC0\x3A\x00\xC0\x07"), JR_NC, true},
        {"the engine by way of a global", CODE("\xDB\x99\x77\xCB\x46"), JR_NZ, false},
        {"the engine", CODE("\xDB\x99\x0F"), JR_C, false},
        {"the engine by a bit", CODE("\xDB\x99\x5F\xCB\x43"), JR_NZ, false},
        {"the horizontal blank", CODE("\xDB\x99\xE6\x20"), JR_Z, false},
        {"a transfer's bit 7", CODE("\x3E\x02\xD3\x99\x3E\x8F\xD3\x99\xDB\x99\x17"), JR_NC, false},
        {"the keyboard", CODE("\xDB\xA9\xE6\x80"), JR_NZ, false},
        {"a delay", CODE("\x3D"), JR_NZ, false},
        {"a delay by djnz", CODE("\x00"), DJNZ, false},
        {"a search", CODE("\x7E\x23\xB7"), JR_NZ, false},
        {"a linked list", CODE("\x7E\x6F\xB7"), JR_NZ, false},
        {"a counter in the frame", CODE("\xDD\x34\xFF\x3A\x00\xC0\xB7"), JR_Z, false},
        {"a store", CODE("\x32\x01\xC0\x3A\x00\xC0\xB7"), JR_Z, false},
        {"a tail call of the function before", CODE("\xC9\x00"), JR, false},
    };
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        uint16_t jump = (uint16_t)(HEAD + cases[i].size);
        memcpy(space + HEAD, cases[i].code, cases[i].size);
        space[jump] = cases[i].jump;
        space[jump + 1] = (uint8_t)(-2 - (int)cases[i].size);
        if (gf_msx_find_wait_loop(&memory, jump, &(GfWaitLoop){0}) != cases[i].waits)
            fail_msg("wrong about %s", cases[i].name);
    }
}

UNIT(any_bytes_give_a_loop_within_its_bounds) {
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof space; i++)
        space[i] = (uint8_t)gf_random(&seed);
    for (int address = 0; address < GF_Z80_ADDRESSES; address++) {
        GfWaitLoop loop;
        if (gf_msx_find_wait_loop(&memory, (uint16_t)address, &loop))
            assert_true(loop.code.head <= address && loop.code.exit_count <= loop.code.step_count);
    }
}

static void append_line(void *user, const char *line) {
    snprintf(strchr(user, '\0'), 64, "%s|", line);
}

UNIT(the_debug_port_prints_text_and_numbers_by_lines) {
    enum { MODE = GF_MSX_DEBUG_MODE_PORT, DATA = GF_MSX_DEBUG_DATA_PORT };
    static const uint8_t writes[][2] = {{DATA, 'x'},  {MODE, 0x23}, {DATA, 'a'},  {DATA, '\r'},
                                        {DATA, '\n'}, {DATA, 'n'},  {MODE, 0x62}, {DATA, 7},
                                        {MODE, 0x13}, {DATA, 0xA5}, {MODE, 0x23}, {DATA, 'z'}};
    char lines[256] = "";
    GfMsxDebugPort port = {.print = append_line, .user = lines};
    for (size_t i = 0; i < GF_COUNT(writes); i++)
        gf_msx_debug_write(&port, writes[i][0], writes[i][1], 100);
    gf_msx_debug_pause(&port, 200);
    assert_string_equal(lines, "a|n007 |a5h 10100101b |");
    gf_msx_debug_pause(&port, 60000);
    assert_string_equal(lines, "a|n007 |a5h 10100101b |z|");

    /* A program that ends its own lines may take its time over one. */
    lines[0] = '\0';
    for (const char *text = "a\ntest..."; *text; text++)
        gf_msx_debug_write(&port, DATA, *text, 60000);
    gf_msx_debug_pause(&port, 600000);
    assert_string_equal(lines, "a|");
    gf_msx_debug_pause(&port, 60000000);
    assert_string_equal(lines, "a|test...|");
}

static void append_draw(void *user, uint64_t time, GfVideoEvent event) {
    (void)time;
    snprintf(strchr(user, '\0'), 64, "%d:%d+%d|", event.page, event.area.y, event.area.height);
}

UNIT(a_run_of_writes_is_a_draw_on_each_page_whose_picture_it_reaches) {
    uint8_t screen_5[GF_VDP_REGISTERS] = {[GF_VDP_MODE0] = 0x06, [GF_VDP_MODE3] = GF_VDP_MODE3_212_LINES};
    char draws[256] = "";
    GfVdpWatcher watcher = {.report = append_draw, .user = draws};
    gf_vdp_vram_written(&watcher, 0, 1, screen_5, 210 * 128, 50 * 128);
    gf_vdp_vram_written(&watcher, 0, 1, screen_5, 0x7600, 128);
    assert_string_equal(draws, "0:210+2|1:0+4|");
}

UNIT(cartridges_and_disks_are_known_by_their_contents) {
    enum { DISK_SIZE = 720 * 1024 };
    GF_AUTO uint8_t *data = gf_alloc(DISK_SIZE, 1);
    assert_false(gf_console_msx.recognise(data, DISK_SIZE));
    data[0] = 0xEB;
    assert_true(gf_msx_is_disk(data, DISK_SIZE));
    assert_false(gf_console_msx.recognise(data, DISK_SIZE - 1));
    strcpy((char *)data + 0x4000, "AB");
    strcpy((char *)data + 0x4010, "ROM_AS16");
    assert_true(gf_console_msx.recognise(data, 0xC000));
    assert_string_equal(gf_msx_signed_mapper(data, 0xC000), "ASCII16");
    assert_null(gf_msx_signed_mapper(data, 0x4014));
    assert_false(gf_console_msx.recognise((const uint8_t *)CODE("ABOUT this game: nothing")));
}

static void add_bytes(uint8_t **list, const void *bytes, size_t size) {
    memcpy(arraddnptr(*list, size), bytes, size);
}

static void add_record(uint8_t **file, const char *name, const void *bytes, uint32_t size) {
    add_bytes(file, (uint32_t[]){gf_bluemsx_tag(name), size}, 8);
    add_bytes(file, bytes, size);
    while (arrlen(*file) % 4)
        arrput(*file, 0);
}

/* A state in screen 8 or screen 1, whose video memory has a 7 at the start of its second half. */
static uint8_t *make_state(uint8_t mode) {
    static uint8_t vram[GF_VDP_VRAM_SIZE] = {[GF_VDP_VRAM_SIZE / 2] = 7};
    uint8_t *file = NULL, *state = NULL;
    add_record(&file, "odd", "abc", 3);
    add_record(&file, "regs", (uint8_t[GF_VDP_REGISTERS]){mode}, GF_VDP_REGISTERS);
    for (uint32_t entry = 0; entry < GF_VDP_COLOURS; entry++) {
        char name[32];
        snprintf(name, sizeof name, "paletteRegNo%u", entry);
        add_record(&file, name, &(uint32_t){0x700 + entry}, 4);
    }
    add_record(&file, "vram", vram, sizeof vram);
    add_bytes(&state, &(uint32_t){2}, 4);
    add_bytes(&state, (char[36]){"mapperASCII8_00"}, 36);
    add_bytes(&state, (char[32]){"vdp_00"}, 32);
    add_bytes(&state, &(uint32_t){arrlenu(file)}, 4);
    add_bytes(&state, file, arrlenu(file));
    arrfree(file);
    return state;
}

UNIT(a_bluemsx_state_gives_its_video_and_a_damaged_one_is_refused) {
    static GfBlueMsxVideo video;
    assert_int_equal(gf_bluemsx_tag("ab"), 19219U * 'a' + 19219U * 19219U * 'b');
    for (int is_screen_8 = 0; is_screen_8 < 2; is_screen_8++) {
        uint8_t *saved = make_state(is_screen_8 ? 0x0E : 0x00);
        assert_ok(gf_bluemsx_state_video(saved, arrlenu(saved), &video, &last_error));
        assert_int_equal(video.vram[is_screen_8 ? 1 : GF_VDP_VRAM_SIZE / 2], 7);
        assert_memory_equal(&video.palette[2 * 5], "\x05\x07", 2);
        assert_true(gf_bluemsx_state_has(saved, arrlenu(saved), "mapperASCII8"));
        assert_false(gf_bluemsx_state_has(saved, arrlenu(saved), "mapperASCII16"));
        for (size_t size = 1; size < arrlenu(saved); size += size < 400 ? 1 : 9973) {
            GF_AUTO uint8_t *cut = gf_memdup(saved, size);
            assert_refused(gf_bluemsx_state_video(cut, size, &video, &last_error), "save state has no");
        }
        arrfree(saved);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_have_the_manuals_lengths),
        cmocka_unit_test(a_loop_waits_only_if_it_does_nothing_but_poll_for_the_blank),
        cmocka_unit_test(any_bytes_give_a_loop_within_its_bounds),
        cmocka_unit_test(the_debug_port_prints_text_and_numbers_by_lines),
        cmocka_unit_test(a_run_of_writes_is_a_draw_on_each_page_whose_picture_it_reaches),
        cmocka_unit_test(cartridges_and_disks_are_known_by_their_contents),
        cmocka_unit_test(a_bluemsx_state_gives_its_video_and_a_damaged_one_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
