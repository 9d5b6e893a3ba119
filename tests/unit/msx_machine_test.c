/* The MSX's emulators with no trace: views, input, memory, crashes, copies and media. */
#include <string.h>

#include "base/file.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "console/msx/msx.h"
#include "console/msx/vdp.h"
#include "msx_rig.h"

#define WITH(...) ((GfMachineDesc){.options = (const char *[]){__VA_ARGS__, NULL}})

enum { MODE1_ON = 0xE0, MODE2_64K_CHIPS = 0x08, PROBE_REGISTERS = 28, MSX1_MODES = 4 };

/* Registers 0 and 1, and the low bits of the tables' registers that the data book wants set. */
static const struct {
    uint8_t mode0, mode1, names, colours, patterns, sprites;
} modes[] = {
    {0x00, 0x10, 0x00, 0x00, 0x00, 0x00}, {0x00, 0x00, 0x00, 0x00, 0x00, 0x00},
    {0x02, 0x00, 0x00, 0x7F, 0x03, 0x00}, {0x00, 0x08, 0x00, 0x00, 0x00, 0x00},
    {0x04, 0x10, 0x03, 0x07, 0x00, 0x00}, {0x04, 0x00, 0x00, 0x7F, 0x03, 0x07},
    {0x06, 0x00, 0x1F, 0x00, 0x00, 0x07}, {0x08, 0x00, 0x1F, 0x00, 0x00, 0x07},
    {0x0A, 0x00, 0x1F, 0x00, 0x00, 0x07}, {0x0E, 0x00, 0x1F, 0x00, 0x00, 0x07},
};

/* Leaves out what blueMSX draws otherwise than the chip; docs/msx.md lists it. */
static void keep_to_common_ground(uint8_t *registers) {
    const GfVdpMode *mode = gf_vdp_mode(registers);
    registers[GF_VDP_MODE2] &= ~GF_VDP_MODE2_SOLID_ZERO;
    if (mode->sprite_mode == 2)
        registers[GF_VDP_MODE1] &= ~GF_VDP_MODE1_MAGNIFY;
    if (mode->layout == GF_VDP_TEXT)
        registers[GF_VDP_SCROLL] = 0;
    if (mode->pixel_bits == 2)
        registers[GF_VDP_BACKDROP] = 0;
    if (mode->width == 512)
        registers[GF_VDP_MODE2] |= GF_VDP_MODE2_NO_SPRITES;
    if (gf_vdp_line_bytes(mode) == 256)
        registers[GF_VDP_NAMES] &= 0x3F;
}

static void show_random_state(size_t mode, uint64_t *seed) {
    uint8_t registers[PROBE_REGISTERS] = {0};
    static const int random_ones[] = {2, 3, 4, 5, 6, 7, 10, 11};
    for (size_t i = 0; i < GF_COUNT(random_ones); i++)
        registers[random_ones[i]] = (uint8_t)gf_random(seed);
    registers[GF_VDP_MODE0] = modes[mode].mode0;
    registers[GF_VDP_MODE1] = MODE1_ON | modes[mode].mode1 | (gf_random(seed) & 3);
    registers[GF_VDP_NAMES] |= modes[mode].names;
    registers[GF_VDP_COLOURS_LOW] |= modes[mode].colours;
    registers[GF_VDP_PATTERNS] |= modes[mode].patterns;
    registers[GF_VDP_SPRITES_LOW] |= modes[mode].sprites;
    registers[GF_VDP_MODE2] = MODE2_64K_CHIPS | (gf_random(seed) & GF_VDP_MODE2_SOLID_ZERO);
    registers[GF_VDP_MODE3] = gf_random(seed) & GF_VDP_MODE3_212_LINES;
    registers[GF_VDP_ADJUST] = (uint8_t)gf_random(seed);
    registers[GF_VDP_SCROLL] = (uint8_t)gf_random(seed);
    if (msx_is_bluemsx())
        keep_to_common_ground(registers);
    for (uint32_t i = 0; i < PROBE_REGISTERS; i++)
        assert_ok(gf_write(msx, msx_address("registers") + i, 1, registers[i], &last_error));
    for (uint32_t i = 0; i < GF_VDP_COLOURS; i++)
        assert_ok(gf_write(msx, msx_address("palette") + 2 * i, 2, gf_random(seed) & 0x777, &last_error));
    msx_write("ready", 1, 0);
    msx_run(4);
}

/* Each pixel of the screen is the composed one, and the one that its origin names in a view. */
static void assert_views_make_the_screen(void) {
    const GfVideo *video = gf_machine_video(msx, &last_error);
    const GfImage *screen = gf_machine_screen(msx, &last_error);
    assert_ok(video && screen);
    GF_AUTO GfOrigin *origins = NULL;
    GF_AUTO GfImage *composed = gf_machine_console(msx)->compose(video, &origins), *view = NULL;
    GF_AUTO GfImage *sprites = gf_view(msx, "sprites", &last_error);
    assert_int_equal(screen->width, composed->width);
    assert_int_equal(screen->height, composed->height);
    for (int i = 0; i < screen->width * screen->height; i++) {
        if (screen->pixels[i] != composed->pixels[i])
            fail_msg("%s has %X at (%d, %d), not %X", gf_vdp_mode(video->registers)->name, screen->pixels[i],
                     i % screen->width, i / screen->width, composed->pixels[i]);
        bool is_sprite = origins[i].sprite >= 0;
        if (!is_sprite && !view)
            assert_ok(view = gf_view(msx, origins[i].view, &last_error));
        const GfImage *source = is_sprite ? sprites : view;
        assert_int_equal(source->pixels[origins[i].y * source->width + origins[i].x], screen->pixels[i]);
        assert_int_equal(is_sprite, (sprites->pixels[i] & GF_OPAQUE) != 0);
    }
}

UNIT(views_make_the_emulators_screen_in_every_mode) {
    msx_boot("modes_msx.rom", (GfMachineDesc){0}, "ready");
    uint64_t seed = 1;
    for (size_t round = 0; round < 6 * GF_COUNT(modes); round++) {
        show_random_state(round % GF_COUNT(modes), &seed);
        assert_views_make_the_screen();
    }
}

UNIT(an_msx1_shows_its_modes_in_the_same_colours) {
    if (msx_is_bluemsx())
        skip();
    msx_boot("modes_msx.rom", WITH("machine", "C-BIOS_MSX1_JP"), "ready");
    uint64_t seed = 2;
    for (size_t mode = 0; mode < MSX1_MODES; mode++) {
        show_random_state(mode, &seed);
        assert_views_make_the_screen();
    }
}

UNIT(cells_and_pages_are_given_only_in_the_modes_that_have_them) {
    enum { SCREEN_2 = 2, SCREEN_8 = 9 };
    msx_boot("modes_msx.rom", (GfMachineDesc){0}, "ready");
    uint64_t seed = 3;
    show_random_state(SCREEN_2, &seed);
    GfTile tile;
    uint8_t name;
    int page;
    assert_ok(gf_tile(msx, "plane", 3, 9, &tile, &last_error));
    assert_ok(gf_vram(msx, (msx_read("registers+2", 1) & 0x7F) * 1024 + 9 * 32 + 3, &name, 1, &last_error));
    assert_int_equal(tile.index, 256 + name);
    GF_AUTO GfImage *tiles = gf_view(msx, "tiles", &last_error), *plane = gf_view(msx, "plane", &last_error);
    for (int line = 0; line < 8; line++)
        assert_memory_equal(&tiles->pixels[(tile.index / 32 * 8 + line) * 256 + tile.index % 32 * 8],
                            &plane->pixels[(9 * 8 + line) * 256 + 3 * 8], 8 * sizeof *plane->pixels);
    assert_refused(gf_shown_page(msx, &page, &last_error), "screen 2, which has no pages");

    show_random_state(SCREEN_8, &seed);
    assert_ok(gf_shown_page(msx, &page, &last_error));
    assert_int_equal(page, msx_read("registers+2", 1) >> 5 & 1);
    assert_refused(gf_view(msx, "page2", &last_error), "only \"page0\" and \"page1\"");
    assert_refused(gf_view(msx, "tiles", &last_error), "screen 8, which has no tiles");
}

static void set_register(int number, uint8_t value) {
    assert_ok(gf_write(msx, msx_address("registers") + number, 1, value, &last_error));
    msx_write("ready", 1, 0);
    msx_run(4);
}

static void assert_screen_is_not_composed(void) {
    assert_ok(gf_machine_screen(msx, &last_error));
    assert_null(gf_machine_console(msx)->compose(gf_machine_video(msx, &last_error), NULL));
}

static int count_colours(const GfImage *image) {
    g_autoptr(GHashTable) colours = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < gf_image_area(image); i++)
        g_hash_table_add(colours, GUINT_TO_POINTER(image->pixels[i]));
    return (int)g_hash_table_size(colours);
}

UNIT(what_is_not_decoded_is_refused) {
    enum {
        SCREEN_2 = 2,
        SCREEN_5 = 6,
        SCREEN_8 = 9,
        TEXT_AND_BLOCKS = 0x18,
        PAGE_1 = 0x3F,
        WITH_PALETTE = 0x10
    };
    if (msx_is_bluemsx())
        skip();
    msx_boot("modes_msx.rom", WITH("machine", "C-BIOS_MSX2+_JP"), "ready");
    uint64_t seed = 4;
    show_random_state(SCREEN_8, &seed);
    for (int screen_10 = 0; screen_10 <= WITH_PALETTE; screen_10 += WITH_PALETTE) {
        set_register(GF_VDP_MODE4, GF_VDP_MODE4_YJK | screen_10);
        for (const char *const *view = gf_machine_console(msx)->views; *view; view++)
            assert_refused(gf_view(msx, *view, &last_error), "screen 10, 11 or 12");
        assert_screen_is_not_composed();
        assert_true(count_colours(gf_machine_screen(msx, &last_error)) > 512);
    }

    show_random_state(SCREEN_5, &seed);
    set_register(GF_VDP_NAMES, PAGE_1);
    set_register(GF_VDP_MODE3, GF_VDP_MODE3_ALTERNATE_PAGES);
    int page;
    assert_refused(gf_shown_page(msx, &page, &last_error), "pages 0 and 1 together");
    assert_screen_is_not_composed();

    show_random_state(SCREEN_2, &seed);
    set_register(GF_VDP_SCROLL_COLUMNS, 3);
    set_register(GF_VDP_SCROLL_PIXELS, 1);
    GfPlane plane;
    assert_ok(gf_machine_console(msx)->plane(gf_machine_video(msx, &last_error), 0, &plane, &last_error));
    assert_int_equal(plane.scroll_x, 23);
    assert_screen_is_not_composed();

    show_random_state(SCREEN_2, &seed);
    set_register(GF_VDP_MODE1, MODE1_ON | TEXT_AND_BLOCKS);
    for (const char *const *view = gf_machine_console(msx)->views; *view; view++)
        assert_refused(gf_view(msx, *view, &last_error), "an undefined screen mode");
    assert_screen_is_not_composed();
}

/* The pixels of the sprites' view, with `count` solid sprites side by side on lines 50 to 57. */
static int draw_row_of_sprites(size_t mode, int count, uint8_t first_colours, int *dropped, int *first_line) {
    enum { ATTRIBUTES = 0x1E00, COLOURS = 0x1C00, PATTERNS = 0x3800, WHITE = 15 };
    static uint8_t vram[GF_VDP_VRAM_SIZE];
    uint8_t registers[GF_VDP_REGISTERS] = {modes[mode].mode0, MODE1_ON}, palette[2 * GF_VDP_COLOURS] = {0};
    registers[GF_VDP_SPRITES_LOW] = ATTRIBUTES >> 7 | modes[mode].sprites;
    registers[GF_VDP_SPRITE_PATTERNS] = PATTERNS >> 11;
    memset(vram + PATTERNS, 0xFF, 8);
    for (size_t i = 0; i < 32; i++) {
        uint8_t colour = i < 4 ? first_colours : WHITE;
        memcpy(vram + ATTRIBUTES + 4 * i, (uint8_t[]){(int)i < count ? 49 : 220, (uint8_t)(8 * i), 0, colour},
               4);
        memset(vram + COLOURS + 16 * i, colour, 16);
    }
    GfVideo video = {vram, sizeof vram, registers, palette, NULL, GF_NTSC};
    *dropped = gf_console_msx.sprites_dropped(&video, first_line);
    GF_AUTO GfImage *image =
        gf_console_msx.view(&video, gf_index_of(gf_console_msx.views, "sprites"), &last_error);
    int pixels = 0;
    for (size_t i = 0; i < gf_image_area(image); i++)
        pixels += (image->pixels[i] & GF_OPAQUE) != 0;
    return pixels;
}

UNIT(lines_drop_sprites_when_the_picture_loses_one_unless_it_is_masked) {
    enum { SCREEN_2 = 2, SCREEN_4 = 5 };
    int dropped, first_line = -1;
    for (int count = 0; count < 12; count++) {
        for (size_t mode = SCREEN_2; mode <= SCREEN_4; mode += SCREEN_4 - SCREEN_2) {
            int pixels = draw_row_of_sprites(mode, count, 1, &dropped, &first_line);
            assert_int_equal(dropped, pixels < 64 * count ? 8 : 0);
        }
    }
    assert_int_equal(first_line, 50);
    assert_int_equal(draw_row_of_sprites(SCREEN_2, 6, 0, &dropped, &first_line), 0);
    assert_int_equal(dropped, 0);
}

UNIT(each_key_closes_its_own_switch) {
    msx_boot("modes_msx.rom", (GfMachineDesc){0}, "ready");
    const char *const *keys = gf_machine_console(msx)->keys;
    for (int key = 0; keys[key]; key++) {
        GF_AUTO char *name = gf_format("key:%s", keys[key]);
        assert_ok(gf_release(msx, NULL, &last_error) && gf_hold(msx, name, &last_error));
        msx_run(1);
        uint8_t rows[11], expected[11] = {0};
        expected[key / 8] = (uint8_t)(1 << key % 8);
        assert_ok(gf_bytes(msx, msx_address("keys"), rows, sizeof rows, &last_error));
        if (memcmp(rows, expected, sizeof rows) != 0)
            fail_msg("%s does not close only its switch", name);
    }
}

UNIT(joysticks_answer_every_input_instruction_and_no_other_register) {
    msx_boot("flow_msx.rom", (GfMachineDesc){0}, "ticks");
    msx_write("work", 2, msx_address("read_joystick"));
    assert_ok(gf_hold(msx, "up+b+p2:left", &last_error));
    msx_run(2);
    assert_int_equal(~msx_read("inputs", 4) & 0x3F3F3F3F, 0x00212121);

    msx_boot("crash_msx.rom", (GfMachineDesc){0}, "ticks");
    assert_ok(gf_hold(msx, "down+p2:a", &last_error));
    msx_run(1);
    assert_int_equal(msx_read("pad", 1), 0x02);
    assert_int_equal(msx_read("second_pad", 1), 0x10);
}

UNIT(every_screen_is_of_the_frame_that_just_ran) {
    msx_boot("crash_msx.rom", (GfMachineDesc){0}, "ticks");
    assert_ok(gf_hold(msx, "left", &last_error));
    for (int frames = 1; frames <= 10; frames++) {
        msx_run(frames);
        const GfImage *screen = gf_machine_screen(msx, &last_error);
        const uint32_t *corner = &screen->pixels[msx_read("player_y", 1) * 256 + msx_read("player_x", 1)];
        assert_true(corner[0] == 0xFFFFFFFF && corner[-1] != 0xFFFFFFFF);
    }
}

UNIT(printed_lines_reach_the_log_in_their_frame) {
    msx_boot("crash_msx.rom", (GfMachineDesc){0}, "ticks");
    assert_ok(gf_hold(msx, "a", &last_error));
    msx_run(1);
    size_t count;
    const char *const *lines = gf_log(msx, &count);
    assert_int_equal(count, 2);
    assert_string_equal(lines[0], "ready");
    assert_string_equal(lines[1], "fire");
}

UNIT(each_crash_stops_the_run_in_its_frame) {
    static const struct {
        const char *buttons;
        GfFaultKind kind;
    } crashes[] = {{"left+up+a", GF_CRASH_BAD_JUMP},
                   {"left+down+b", GF_CRASH_RESET},
                   {"right+up+b", GF_CRASH_HANG},
                   {"right+down+a", GF_CRASH_FATAL_CALL}};
    for (size_t i = 0; i < GF_COUNT(crashes); i++) {
        msx_boot("crash_msx.rom", (GfMachineDesc){0}, "ticks");
        int frame = gf_frame(msx);
        if (crashes[i].kind == GF_CRASH_FATAL_CALL)
            assert_ok(gf_crash_on_call(msx, "panic", &last_error));
        assert_ok(gf_hold(msx, crashes[i].buttons, &last_error));
        assert_refused(gf_run(msx, 1000, &last_error), "crashed");
        assert_int_equal(gf_machine_crash(msx)->fault.kind, crashes[i].kind);
        assert_int_equal(gf_frame(msx), frame + 1);
        assert_ok(gf_machine_screen(msx, &last_error));
    }
}

UNIT(an_error_screen_of_the_bios_is_a_crash_that_quotes_it) {
    msx_boot("crash_msx.rom", (GfMachineDesc){0}, "ticks");
    assert_ok(gf_hold(msx, "left+up+b", &last_error));
    assert_refused(gf_run(msx, 10, &last_error), "CALLED NON EXISTING BASIC");
    assert_int_equal(gf_machine_crash(msx)->fault.kind, GF_CRASH_FATAL_CALL);
    assert_non_null(strstr(last_error.message, "call_basic"));
}

UNIT(a_machine_must_run_at_the_rate_of_the_region) {
    if (msx_is_bluemsx())
        skip();
    GfMachineDesc desc = WITH("machine", "C-BIOS_MSX2_JP");
    desc.region = "pal";
    assert_ok(msx_try_open("crash_msx.rom", desc));
    assert_refused(gf_run(msx, 300, &last_error), "runs at 60 Hz");
}

UNIT(the_reset_button_is_no_crash_and_the_firmware_no_arrival) {
    msx_boot("crash_msx.rom", (GfMachineDesc){0}, "ticks");
    assert_ok(gf_reset(msx, &last_error));
    int frame = gf_frame(msx);
    assert_ok(gf_run_until_call(msx, "update", 400, &last_error));
    assert_true(gf_frame(msx) > frame + 200);
    assert_int_equal(msx_read("ticks", 2), 1);

    /* C-BIOS's logo runs at this address too. */
    assert_ok(msx_try_open("crash_msx.rom", (GfMachineDesc){0}));
    assert_refused(gf_run_until_call(msx, "0x8010", 250, &last_error), "250");
}

UNIT(only_ram_is_written) {
    msx_boot("crash_msx.rom", (GfMachineDesc){0}, "ticks");
    uint32_t value;
    assert_int_equal(msx_read("0x4000", 2), 'A' | 'B' << 8);
    assert_refused(gf_write(msx, 0x4000, 1, 0, &last_error), "0x4000 is not RAM");
    assert_refused(gf_read(msx, 0xFFFF, 2, &value, &last_error), "no memory at 0x10000");
    msx_write("player_x", 1, 10);
    assert_int_equal(msx_read("player_x", 1), 10);
}

static bool hash_now_and_later(GfMachine *copy, void *data, GfError *error) {
    uint64_t *hashes = data;
    hashes[0] = msx_state_hash();
    if (!gf_run(copy, 7, error))
        return false;
    hashes[1] = msx_state_hash();
    return true;
}

UNIT(a_copy_and_a_saved_state_go_on_as_the_original_does) {
    static const char *const roms[] = {"pages_msx.rom", "crash_msx.rom"};
    for (size_t i = 0; i < GF_COUNT(roms); i++) {
        msx_boot(roms[i], (GfMachineDesc){0}, "ticks");
        assert_ok(gf_hold(msx, "left+key:space", &last_error));
        msx_run(2);
        GfSnapshot *snapshot = gf_snapshot_take(msx, &last_error);
        assert_ok(snapshot);
        uint64_t copy[2] = {0}, original[2] = {0};
        assert_ok(gf_machine_second_run_in_place(msx, hash_now_and_later, copy, sizeof copy, &last_error));
        assert_ok(hash_now_and_later(msx, original, &last_error));
        assert_memory_equal(copy, original, sizeof copy);

        uint32_t ticks = msx_read("ticks", 2);
        assert_ok(gf_snapshot_load(msx, snapshot, &last_error));
        msx_run(7);
        assert_int_equal(msx_read("ticks", 2), ticks);
        gf_snapshot_free(snapshot);
    }
}

enum { LOOKS = 60 };

static void look_at_moving_square(uint64_t hashes[LOOKS], bool rewinds) {
    uint64_t seed = 1;
    msx_boot("crash_msx.rom", (GfMachineDesc){0}, "player_x");
    msx_run(40);
    assert_ok(gf_hold(msx, "left", &last_error));
    GfEmulator *emulator = gf_machine_emulator(msx);
    for (int look = 0; look < LOOKS; look++) {
        msx_run(1);
        hashes[look] = msx_state_hash();
        for (uint32_t left = rewinds ? gf_random_below(&seed, 3) : 0; left > 0; left--) {
            size_t size;
            GF_AUTO uint8_t *state = emulator->ops->save_state(emulator, &size, &last_error);
            assert_ok(state);
            if (gf_random_below(&seed, 2))
                assert_ok(emulator->ops->load_state(emulator, state, size, &last_error));
        }
    }
}

/* Each has openMSX delete its machine, whose remains must not be taken for the new one. */
UNIT(pictures_are_the_same_after_saved_and_loaded_states) {
    uint64_t plain[LOOKS], rewound[LOOKS];
    look_at_moving_square(plain, false);
    look_at_moving_square(rewound, true);
    assert_int_not_equal(plain[0], plain[LOOKS - 1]);
    assert_memory_equal(rewound, plain, sizeof plain);
}

UNIT(a_battery_starts_blank_or_as_given_and_outlasts_the_power) {
    GfMachineDesc desc = WITH("mapper", "ASCII8SRAM8");
    msx_boot("banks_msx.rom", desc, "answers");
    assert_int_equal(msx_read("answers", 2), 33 << 8 | 22);
    assert_int_equal(msx_read("boots", 1), 0); /* blank is 0xFF */
    assert_ok(gf_power_cycle(msx, &last_error));
    msx_run(260);
    size_t size;
    GF_AUTO uint8_t *battery = gf_battery(msx, &size, &last_error);
    assert_ok(battery);
    assert_int_equal(size, 8192);
    assert_int_equal(battery[0], 1);

    battery[0] = 40;
    desc.battery = scratch_file("a [b] $c \xC3\xA9.sav", battery, size);
    msx_boot("banks_msx.rom", desc, "answers");
    assert_int_equal(msx_read("boots", 1), 41);
    assert_refused(msx_try_open("crash_msx.rom", (GfMachineDesc){.battery = desc.battery}), "no battery");
}

UNIT(a_disk_needs_a_machine_and_bad_options_are_refused) {
    enum { DISK_SIZE = 720 * 1024 };
    static uint8_t disk[DISK_SIZE];
    disk[0] = 0xEB;
    const char *path = scratch_file("game.dsk", disk, DISK_SIZE);
    assert_refused(msx_try_open(path, (GfMachineDesc){0}), "is a disk");
    assert_refused(msx_try_open("crash_msx.rom", WITH("mapper", "[exit]")), "[exit]");
    assert_refused(msx_try_open("crash_msx.rom", WITH("maper", "ASCII8")), "did you mean \"mapper\"");
    if (msx_is_bluemsx())
        return;
    assert_refused(msx_try_open(path, WITH("machine", "C-BIOS_MSX2")), "no disk drive");
    assert_refused(msx_try_open(path, WITH("machine", "}; exit; {\xC3\xA9")), "}; exit; {\xC3\xA9");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        MSX_TEST(views_make_the_emulators_screen_in_every_mode),
        MSX_TEST(an_msx1_shows_its_modes_in_the_same_colours),
        MSX_TEST(cells_and_pages_are_given_only_in_the_modes_that_have_them),
        MSX_TEST(what_is_not_decoded_is_refused),
        MSX_TEST(lines_drop_sprites_when_the_picture_loses_one_unless_it_is_masked),
        MSX_TEST(each_key_closes_its_own_switch),
        MSX_TEST(joysticks_answer_every_input_instruction_and_no_other_register),
        MSX_TEST(every_screen_is_of_the_frame_that_just_ran),
        MSX_TEST(printed_lines_reach_the_log_in_their_frame),
        MSX_TEST(each_crash_stops_the_run_in_its_frame),
        MSX_TEST(an_error_screen_of_the_bios_is_a_crash_that_quotes_it),
        MSX_TEST(a_machine_must_run_at_the_rate_of_the_region),
        MSX_TEST(the_reset_button_is_no_crash_and_the_firmware_no_arrival),
        MSX_TEST(only_ram_is_written),
        MSX_TEST(a_copy_and_a_saved_state_go_on_as_the_original_does),
        MSX_TEST(pictures_are_the_same_after_saved_and_loaded_states),
        MSX_TEST(a_battery_starts_blank_or_as_given_and_outlasts_the_power),
        MSX_TEST(a_disk_needs_a_machine_and_bad_options_are_refused),
    };
    return MSX_RUN_TESTS(tests);
}
