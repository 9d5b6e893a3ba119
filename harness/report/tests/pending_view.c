#include "report/tests/pending_view.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include "base/image.h"
#include "base/memory.h"
#include "base/text.h"
#include "check/diagnosis/difference.h"
#include "check/test/out_files.h"
#include "report/output/terminal_picture.h"
#include "report/output/text.h"

enum { TEXT_ROWS = 10, FEWEST_ROWS = 6, MARGIN = 2, DEFAULT_COLUMNS = 80 };

static void print_figure(int64_t figure) {
    printf("%12s", figure == GF_NO_FIGURE ? "none" : GF_GROUPED(figure));
}

static void show_changes(const GfFigureChange *changes) {
    printf("%12s%12s\n", "before", "after");
    for (const GfFigureChange *change = changes; change < changes + arrlen(changes); change++) {
        print_figure(change->before);
        print_figure(change->after);
        fputs("  ", stdout);
        gf_print_plain(stdout, change->name, NULL);
        putchar('\n');
    }
}

static void print_indented(const char *text) {
    fputs("  ", stdout);
    gf_print_plain(stdout, text, "  ");
    putchar('\n');
}

/* Prints the path of one of the record's files, and gives it to free. NULL if there is no such file. */
static char *show_path(const GfCheck *record, const char *out_dir, GfCheckFile file, const char *label) {
    const char *inside = gf_check_file_to_show(record, file);
    char *path = inside ? gf_out_file(out_dir, inside) : NULL;
    if (!path)
        return NULL;
    GF_AUTO char *quoted = gf_shell_quote(path);
    printf("  %-9s ", label);
    gf_print_plain(stdout, quoted, NULL);
    putchar('\n');
    return path;
}

static GfImage *load_picture(const char *path) {
    return path ? gf_image_load(path, &(GfError){0}) : NULL;
}

/* As much around the first changed pixel as fits at full size. */
static GfRect close_up(const GfImage *difference, int width, int height) {
    size_t first = 0;
    while (first + 1 < gf_image_area(difference) && difference->pixels[first] != GF_CHANGED_COLOUR)
        first++;
    width = GF_MIN(width, difference->width);
    height = GF_MIN(height, difference->height);
    int x = (int)(first % (size_t)difference->width) - width / 3;
    int y = (int)(first / (size_t)difference->width) - MARGIN;
    return (GfRect){GF_MAX(GF_MIN(x, difference->width - width), 0),
                    GF_MAX(GF_MIN(y, difference->height - height), 0), width, height};
}

static void show_files(const GfCheck *record, const char *out_dir) {
    GF_AUTO char *expected_path = show_path(record, out_dir, GF_FILE_EXPECTED, "expected");
    GF_AUTO char *actual_path = show_path(record, out_dir, GF_FILE_ACTUAL, "actual");
    GF_AUTO char *difference_path = show_path(record, out_dir, GF_FILE_DIFFERENCE, "diff");
    struct winsize window;
    bool is_terminal = ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0;
    if (!is_terminal || !gf_golden_kinds[record->golden.kind].is_png)
        return;
    GF_AUTO GfImage *expected = load_picture(expected_path);
    GF_AUTO GfImage *actual = load_picture(actual_path);
    GF_AUTO GfImage *difference = load_picture(difference_path);
    if (!actual)
        return;
    int columns = window.ws_col ? window.ws_col : DEFAULT_COLUMNS;
    int rows = GF_MAX(window.ws_row - TEXT_ROWS, 2 * FEWEST_ROWS);

    GfTerminalPanel panels[] = {
        {"expected", expected, false}, {"actual", actual, false}, {"difference", difference, true}};
    if (!expected || !difference) {
        gf_print_panels(stdout, &panels[1], 1, (GfRect){0, 0, actual->width, actual->height}, columns, rows);
        return;
    }
    GfRect all = {0, 0, difference->width, difference->height};
    GfRect part = close_up(difference, GF_MAX(columns / 3 - MARGIN, 1), rows / 2 * 2);
    gf_print_panels(stdout, panels, 3, all, columns, rows / 2);
    if (part.width == all.width && part.height == all.height)
        return;
    printf("pixel for pixel, from (%d, %d):\n", part.x, part.y);
    gf_print_panels(stdout, panels, 3, part, columns, rows / 2);
}

/* A score is too long to print, and its differences say more. */
static void show_sound(const GfCheck *record, const char *out_dir) {
    char **differences = record->golden.differences;
    for (ptrdiff_t i = 1; i < arrlen(differences); i++)
        print_indented(differences[i]);
    show_files(record, out_dir);
    free(show_path(record, out_dir, GF_FILE_WAV, "listen"));
}

void gf_pending_show(const GfPending *pending, const GfVersions *versions, const char *out_dir) {
    const GfGoldenDetails *golden = &pending->record.golden;
    bool is_new = !versions->expected.bytes;
    const char *summary = golden->summary ? golden->summary : "";
    print_indented(is_new ? "a new golden" : summary);
    if (golden->doubt) {
        GF_AUTO char *warning = gf_format("look twice: %s", golden->doubt);
        print_indented(warning);
    }
    if (!is_new && arrlen(golden->changes) > 0)
        show_changes(golden->changes);
    else if (golden->kind == GF_GOLDEN_SOUND)
        show_sound(&pending->record, out_dir);
    else if (gf_golden_kinds[golden->kind].is_text)
        print_indented((const char *)versions->actual.bytes);
    else
        show_files(&pending->record, out_dir);
}
