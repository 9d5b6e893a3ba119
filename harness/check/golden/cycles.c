/* Cycle figures as a golden. Only those are kept that cannot grow when a game gets faster: a faster game
   makes more calls in the same frames, so counts, totals and means are left out. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "check/test/goldens.h"
#include "machine/machine.h"
#include "machine/profile_again.h"

#define HEADING "goldframe cycles 1"
#define FRAME "(frame)"
#define LAG "(lag frames)"
/* After the name of a function that is both called and inlined, for the slowest of its inlined calls. */
#define INLINED " (inlined)"

enum { MOST_CHANGES_NAMED = 4 };
enum { LAG_JUMP_PERCENT = 10 }; /* a smaller growth in lag frames raises no doubt */
/* With each build, the compiler may give a few instructions to an inlined call or to its caller. */
enum { INLINED_TOLERANCE_FACTOR = 4 };
static const GfCycleTolerance default_tolerance = {2, 16};

/* An entry of an stb_ds map. */
typedef struct {
    char *key;
    int64_t before, after; /* or GF_NO_FIGURE */
    int64_t unexcused;     /* `after` without waits and polls, which grow when a game comes to them sooner */
    int frame;             /* of `after` */
    bool is_inlined;
} Figure;

static Figure *figure_named(Figure **figures, const char *name) {
    if (shgeti(*figures, name) < 0)
        shputs(*figures, ((Figure){(char *)name, GF_NO_FIGURE, .after = GF_NO_FIGURE}));
    return shgetp(*figures, name);
}

static void take_figure(Figure **figures, const char *name, GfSlowest slowest, bool is_inlined) {
    Figure *figure = figure_named(figures, name);
    figure->is_inlined = is_inlined;
    figure->unexcused = GF_MAX(figure->unexcused, (int64_t)slowest.unexcused);
    if ((int64_t)slowest.cycles <= figure->after)
        return;
    figure->after = (int64_t)slowest.cycles;
    figure->frame = slowest.frame;
}

/* `user` is the map of figures. */
static void take_function(void *user, const GfFunction *function) {
    /* An address is no name to keep: the next build moves it. */
    if (function->is_unnamed)
        return;
    GF_AUTO char *text = gf_format(function->is_section ? "[%s]" : "%s", function->name);
    for (char *at = text; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = '?';
    const char *name = gf_trim(text);
    bool is_called = function->slowest_called.is_known;
    if (is_called)
        take_figure(user, name, function->slowest_called, false);
    if (!function->slowest_inlined.is_known)
        return;
    GF_AUTO char *inlined_name = gf_format("%s%s", name, is_called ? INLINED : "");
    take_figure(user, inlined_name, function->slowest_inlined, true);
}

static void take_figures(const GfFigures *profile, Figure **figures) {
    uint64_t busy = profile->slowest_frame.cycles, lag = (uint64_t)profile->lag_frames;
    take_figure(figures, FRAME, (GfSlowest){true, profile->slowest_frame.frame, busy, busy}, false);
    take_figure(figures, LAG, (GfSlowest){true, profile->first_lag.frame, lag, lag}, false);
    for (ptrdiff_t i = GF_FIRST_FUNCTION; i < arrlen(profile->functions); i++)
        take_function(figures, &profile->functions[i]);
}

static bool read_figures(const GfGolden *golden, Figure **figures, GfError *error) {
    GF_AUTO char *text = gf_strdup((const char *)golden->bytes);
    char *rest = text + gf_bom_length(text);
    bool is_headed = false;
    int number = 0;
    for (char *line; (line = gf_next_line(&rest));) {
        number++;
        if (!*line || *line == '#')
            continue;
        if (!is_headed) {
            is_headed = strcmp(line, HEADING) == 0;
            if (!is_headed)
                break;
            continue;
        }
        char *name = line + strcspn(line, " \t");
        int64_t value;
        if (*name)
            *name++ = '\0';
        if (!*name || !gf_parse_integer(line, 0, INT64_MAX / 2, &value))
            return gf_error(
                error, "%s:%d: this is not a number and a name; mend it, or store it again with --update",
                golden->path, number);
        figure_named(figures, gf_trim(name))->before = value;
    }
    if (figure_named(figures, FRAME)->before != GF_NO_FIGURE)
        return true;
    return gf_error(error,
                    "%s does not start with \"" HEADING "\" and hold " FRAME "; store it again with --update",
                    golden->path);
}

static int by_name(const void *first, const void *second) {
    return strcmp(((const Figure *)first)->key, ((const Figure *)second)->key);
}

static GString *write_figures(const Figure *sorted, size_t count) {
    GString *text = g_string_new(
        HEADING
        "\n# The slowest frame's busy cycles, and the slowest call of each function and [section].\n");
    for (size_t i = 0; i < count; i++)
        if (sorted[i].after != GF_NO_FIGURE)
            g_string_append_printf(text, "%9lld  %s\n", (long long)sorted[i].after, sorted[i].key);
    return text;
}

/* A function that came or went counts as a gain. */
typedef enum { UNCHANGED, GREW, GAINED } Change;

static Change change_of(const Figure *figure, const GfCycleTolerance *tolerance) {
    if (figure->before == GF_NO_FIGURE || figure->after == GF_NO_FIGURE)
        return GAINED;
    double least = (double)tolerance->cycles * (figure->is_inlined ? INLINED_TOLERANCE_FACTOR : 1);
    double allowed = GF_MAX(least, (double)figure->before * tolerance->percent / 100);
    if (strcmp(figure->key, LAG) == 0)
        allowed = 0;
    if ((double)(figure->unexcused - figure->before) > allowed)
        return GREW;
    return (double)(figure->before - figure->after) > allowed ? GAINED : UNCHANGED;
}

static bool has_call_grown(const Figure *figures, const GfCycleTolerance *tolerance) {
    for (const Figure *figure = figures; figure < figures + shlen(figures); figure++) {
        bool is_of_frames = strcmp(figure->key, FRAME) == 0 || strcmp(figure->key, LAG) == 0;
        if (!is_of_frames && change_of(figure, tolerance) == GREW)
            return true;
    }
    return false;
}

/* Only a second run, which follows every loop, can tell polls from work. */
static void excuse_polls(const GfProfile *profile, Figure *figures) {
    Figure *again = NULL;
    sh_new_arena(again);
    gf_profile_excuse_polls(profile, take_function, &again);
    for (Figure *figure = figures; figure < figures + shlen(figures); figure++) {
        const Figure *excused = shgetp_null(again, figure->key);
        if (excused && excused->after == figure->after)
            figure->unexcused = excused->unexcused;
    }
    shfree(again);
}

/* The largest change first. A callee comes before the callers that grew only through it. */
static int by_change(const void *first, const void *second) {
    const Figure *a = first, *b = second;
    int64_t change_a = llabs(a->after - a->before), change_b = llabs(b->after - b->before);
    if (change_a != change_b)
        return change_a < change_b ? 1 : -1;
    if (a->after != b->after)
        return a->after > b->after ? 1 : -1;
    return by_name(a, b);
}

static char *summarise(Figure *changed, bool grew) {
    GString *summary = g_string_new(NULL);
    qsort(changed, arrlenu(changed), sizeof *changed, by_change);
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(changed), MOST_CHANGES_NAMED); i++) {
        const Figure *figure = &changed[i];
        g_string_append_printf(summary, "%s%.120s ", i ? "; " : "", figure->key);
        if (figure->before == GF_NO_FIGURE || figure->after == GF_NO_FIGURE)
            g_string_append(summary, figure->after == GF_NO_FIGURE ? "no longer runs" : "is new");
        else
            g_string_append_printf(summary, "%s from %s to %s", grew ? "grew" : "fell",
                                   GF_GROUPED(figure->before), GF_GROUPED(figure->after));
        if (grew)
            g_string_append_printf(summary, " in frame %s", GF_GROUPED(figure->frame));
    }
    if (arrlen(changed) > MOST_CHANGES_NAMED)
        g_string_append_printf(summary, "; and %td more", arrlen(changed) - MOST_CHANGES_NAMED);
    return g_string_free(summary, false);
}

/* A stripped ELF is found, and names nothing. */
static bool has_symbols(const GfProfile *profile) {
    size_t count;
    const GfSymbol *const *symbols = gf_symbols_layout(gf_machine_symbols(profile->machine), &count);
    for (size_t i = 0; i < count; i++)
        if (symbols[i]->kind != GF_SYMBOL_DATA)
            return true;
    return false;
}

static bool is_function(const Figure *figure) {
    return figure->key[0] != '[' && strcmp(figure->key, FRAME) != 0 && strcmp(figure->key, LAG) != 0;
}

static char *doubt_lag(const Figure *lag) {
    int64_t before = GF_MAX(lag->before, 0);
    if ((lag->after - before) * 100 <= before * LAG_JUMP_PERCENT)
        return NULL;
    return gf_format("the lag frames jumped from %s to %s", GF_GROUPED(before), GF_GROUPED(lag->after));
}

/* Functions are counted, and not matched by name, so that renaming them all raises no doubt. */
static char *doubt_functions(const GfProfile *profile, const Figure *figures) {
    int before = 0, after = 0;
    for (const Figure *figure = figures; figure < figures + shlen(figures); figure++) {
        before += is_function(figure) && figure->before != GF_NO_FIGURE;
        after += is_function(figure) && figure->after != GF_NO_FIGURE;
    }
    if (after * 2 >= before)
        return NULL;
    if (!has_symbols(profile))
        return gf_format("it would lose its functions: no symbols were found for %s",
                         gf_info(profile->machine)->rom);
    return gf_format("its functions fell in number from %d to %d", before, after);
}

static char *find_doubt(const GfProfile *profile, const Figure *figures) {
    char *doubt = doubt_functions(profile, figures);
    for (const Figure *figure = figures; !doubt && figure < figures + shlen(figures); figure++)
        if (strcmp(figure->key, LAG) == 0)
            doubt = doubt_lag(figure);
    return doubt;
}

static bool settle(GfChecks *checks, const GfProfile *profile, GfGolden *golden, const Figure *figures,
                   const GfCycleTolerance *tolerance, GfError *error) {
    size_t count = shlenu(figures);
    GF_AUTO Figure *sorted = gf_memdup(figures, count * sizeof *figures);
    qsort(sorted, count, sizeof *sorted, by_name);

    g_auto(GfCheck) record = {.golden.has_figures = true};
    Figure *grown = NULL, *gained = NULL;
    for (const Figure *figure = sorted; figure < sorted + count; figure++) {
        Change change = change_of(figure, tolerance);
        if (change == UNCHANGED)
            continue;
        if (change == GREW)
            arrput(grown, *figure);
        else
            arrput(gained, *figure);
        GfFigureChange entry = {gf_strdup(figure->key), figure->before, figure->after};
        arrput(record.golden.changes, entry);
    }

    GfGoldenResult result = GF_GOLDEN_HOLDS;
    GF_AUTO char *summary = NULL;
    if (!golden->bytes) {
        result = GF_GOLDEN_DIFFERS;
    } else if (grown) {
        result = GF_GOLDEN_DIFFERS;
        summary = summarise(grown, true);
    } else if (gained) {
        result = GF_GOLDEN_IMPROVED;
        summary = summarise(gained, false);
    }
    arrfree(grown);
    arrfree(gained);
    g_autoptr(GString) text = write_figures(sorted, count);
    GF_AUTO char *doubt = golden->bytes ? find_doubt(profile, figures) : NULL;
    GfGoldenOutcome outcome = {result, text->str, text->len, summary, doubt, &record};
    return gf_golden_settle(checks, golden, outcome, error);
}

/* Without symbols every function would seem to have gone, which passes as a gain. */
static bool can_name_functions(const GfProfile *profile, const GfGolden *golden, const Figure *figures,
                               GfError *error) {
    if (has_symbols(profile))
        return true;
    for (ptrdiff_t i = 0; i < shlen(figures); i++)
        if (figures[i].after == GF_NO_FIGURE && is_function(&figures[i]))
            return gf_fail(error,
                           "%s holds the cycles of %.80s, but no symbols were found for %s; keep them "
                           "beside the ROM, or store the golden without them: --update, then accept",
                           golden->path, figures[i].key, gf_info(profile->machine)->rom);
    return true;
}

/* Fills the map with the golden's figures and the profile's. */
static bool gather_figures(GfChecks *checks, const GfProfile *profile, GfGolden *golden, Figure **figures,
                           GfError *error) {
    bool can_fail = gf_golden_can_fail(checks, golden);
    bool is_readable = golden->bytes ? read_figures(golden, figures, error) : true;
    if (!is_readable) {
        if (can_fail)
            return false;
        /* An update replaces a damaged file as it would a missing one. */
        shfree(*figures);
        sh_new_arena(*figures);
        g_clear_pointer(&golden->bytes, free);
    }
    take_figures(profile->figures, figures);
    if (!can_fail)
        return true;
    return can_name_functions(profile, golden, *figures, error);
}

bool gf_cycle_golden(GfChecks *checks, const GfProfile *profile, const char *name,
                     const GfCycleTolerance *tolerance, GfError *error) {
    if (!gf_profile_can_be_checked(profile, error))
        return false;
    GfGolden *golden = gf_golden_open(checks, name, GF_GOLDEN_CYCLES, error);
    if (!golden)
        return false;
    Figure *figures = NULL;
    sh_new_arena(figures);
    bool held = gather_figures(checks, profile, golden, &figures, error);
    tolerance = tolerance ? tolerance : &default_tolerance;
    if (held && has_call_grown(figures, tolerance))
        excuse_polls(profile, figures);
    if (held)
        held = settle(checks, profile, golden, figures, tolerance, error);
    shfree(figures);
    return held;
}
