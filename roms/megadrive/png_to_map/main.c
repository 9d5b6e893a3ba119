/* png_to_map: turns a picture of a world into tiles, colours and a map for the Mega Drive scroller. */
#include "art_name.h"
#include "world.h"

#include <errno.h>
#include <getopt.h>
#include <stb_ds.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: png_to_map [OPTION...] PICTURE.png NAME OUTPUT.c\n"
    "Writes the picture as `const ScrollMap NAME`.\n"
    "  --first-tile N        where in video memory its tiles will be loaded (default 0)\n"
    "  --first-palette N     added to the number of each of its palette lines (default 0)\n"
    "  --tiles N             the most tiles that it may take (default: those below tile 1408)\n"
    "  --palettes N          the most palette lines that it may take (default: all that are left)\n"
    "  --transparent RRGGBB  a colour to draw as transparent\n"
    "  --sort-colours        make palette lines anew for an indexed picture, as for any other\n"
    "  --flat                write a FlatMap: plain cells, not blocks\n"
    "  --stream              write a StreamMap, whose tiles take turns in the room that --tiles gives\n"
    "  --wrap x|y|xy         the ways in which a StreamMap wraps\n"
    "  --bands LIST          a StreamMap's parallax bands, from the top: HEIGHT[+SPREAD][xCOUNT],...\n";

/* All the video memory below the tables, as they are usually laid out. */
enum { DEFAULT_TILES = 1408, EXIT_USAGE = 2 };

void fail(const char *path, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "png_to_map: %s: ", path);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    _Exit(EXIT_FAILURE); /* in mid-work, with arrays still held that a leak check at exit would report */
}

static int parse_number(const char *flag, const char *text, int least, int most) {
    char *end;
    long number = strtol(text, &end, 10);
    if (end == text || *end || number < least || number > most)
        fail(flag, "\"%s\" is not a number from %d to %d", text, least, most);
    return (int)number;
}

static int parse_colour(const char *text) {
    const char *digits = text + (*text == '#');
    if (strlen(digits) != 6 || strspn(digits, "0123456789abcdefABCDEF") != 6)
        fail("--transparent", "\"%s\" is not a colour; write one as FF00FF", text);
    int rgb = (int)strtol(digits, NULL, 16);
    return console_colour(rgb >> 16, rgb >> 8 & 0xFF, rgb & 0xFF);
}

static void parse_wrap(Options *options, const char *text) {
    if (strcmp(text, "x") != 0 && strcmp(text, "y") != 0 && strcmp(text, "xy") != 0)
        fail("--wrap", "\"%s\" is not x, y or xy", text);
    options->wraps_x = strchr(text, 'x');
    options->wraps_y = strchr(text, 'y');
}

static void check_stream_options(const Options *options) {
    if (options->streamed && options->flat)
        fail("--stream", "a map cannot be both streamed and --flat");
    if (!options->streamed && options->bands)
        fail("--bands", "only a streamed map has bands; add --stream");
    if (!options->streamed && (options->wraps_x || options->wraps_y))
        fail("--wrap", "add --stream; a ScrollMap wraps by the `wrap` of its ScrollerDesc");
    if (options->bands && options->wraps_y)
        fail("--bands", "a world with bands can wrap only in x");
}

static void check_name(const char *name) {
    if (!art_is_c_name(name))
        fail(name, "the map's name must be a C identifier, such as level_1");
}

static _Noreturn void exit_with_usage(bool asked) {
    fputs(usage, asked ? stdout : stderr);
    exit(asked ? EXIT_SUCCESS : EXIT_USAGE);
}

static void settle_limits(Options *options) {
    if (!options->max_tiles)
        options->max_tiles =
            (options->first_tile < DEFAULT_TILES ? DEFAULT_TILES : MAX_TILES) - options->first_tile;
    if (!options->max_lines)
        options->max_lines = MAX_LINES - options->first_line;
    if (options->first_tile + options->max_tiles > MAX_TILES)
        fail("--tiles", "only %d are left from the first tile", MAX_TILES - options->first_tile);
    if (options->first_line + options->max_lines > MAX_LINES)
        fail("--palettes", "only %d are left from the first palette line", MAX_LINES - options->first_line);
}

static Options parse_options(int argc, char **argv) {
    static const struct option flags[] = {
        {"first-tile", required_argument, NULL, 'T'},
        {"first-palette", required_argument, NULL, 'P'},
        {"tiles", required_argument, NULL, 't'},
        {"palettes", required_argument, NULL, 'p'},
        {"transparent", required_argument, NULL, 'c'},
        {"sort-colours", no_argument, NULL, 's'},
        {"stream", no_argument, NULL, 'S'},
        {"wrap", required_argument, NULL, 'w'},
        {"bands", required_argument, NULL, 'b'},
        {"flat", no_argument, NULL, 'f'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    Options options = {.clear_colour = CLEAR};
    for (int flag; (flag = getopt_long(argc, argv, "h", flags, NULL)) != -1;) {
        if (flag == 't')
            options.max_tiles = parse_number("--tiles", optarg, 1, MAX_TILES);
        else if (flag == 'p')
            options.max_lines = parse_number("--palettes", optarg, 1, MAX_LINES);
        else if (flag == 'T')
            options.first_tile = parse_number("--first-tile", optarg, 0, MAX_TILES - 1);
        else if (flag == 'P')
            options.first_line = parse_number("--first-palette", optarg, 0, MAX_LINES - 1);
        else if (flag == 'c')
            options.clear_colour = parse_colour(optarg);
        else if (flag == 's')
            options.sort_colours = true;
        else if (flag == 'S')
            options.streamed = true;
        else if (flag == 'w')
            parse_wrap(&options, optarg);
        else if (flag == 'b')
            options.bands = optarg;
        else if (flag == 'f')
            options.flat = true;
        else
            exit_with_usage(flag == 'h');
    }
    if (argc - optind != 3)
        exit_with_usage(false);
    options.input = argv[optind];
    options.name = argv[optind + 1];
    options.output = argv[optind + 2];
    check_name(options.name);
    check_stream_options(&options);
    settle_limits(&options);
    return options;
}

/* The source is made in memory first, so that a world that is refused leaves no file for a build to trust. */
static size_t save(const World *world, char *summary, size_t summary_size) {
    const char *path = world->options.output;
    char *text;
    size_t length;
    FILE *memory = open_memstream(&text, &length);
    if (!memory)
        fail(path, "%s", strerror(errno));
    size_t map_bytes = world->options.streamed ? write_stream(world, memory, summary, summary_size)
                                               : write_source(world, memory);
    FILE *out = fclose(memory) == 0 ? fopen(path, "w") : NULL;
    if (!out || fwrite(text, 1, length, out) != length || fclose(out) != 0)
        fail(path, "%s", strerror(errno));
    free(text);
    return map_bytes;
}

int main(int argc, char **argv) {
    static World world;
    world.options = parse_options(argc, argv);
    read_picture(&world);
    if (world.keeps_palettes)
        keep_palettes(&world);
    else
        sort_palettes(&world);
    share_tiles(&world);
    char turns[128] = "";
    size_t map_bytes = save(&world, turns, sizeof turns);
    printf("%s: %dx%d, tiles %d%s, palette lines %d, map bytes %zu\n", world.options.name, world.width,
           world.height, (int)arrlen(world.tiles), turns, world.line_count, map_bytes);
    return EXIT_SUCCESS;
}
