#include "check/budget/growth.h"

#include "base/memory.h"
#include "base/path.h"
#include "base/text.h"
#include "machine/profile_again.h"
#include "profile/line_cycles.h"

enum {
    MOST_LINES = 3,
    MOST_NAMES = 5,
    LONGEST_NAME = 80,
    NOTABLE_HELPER_DIVISOR = 5,
    NOTABLE_DIVISOR = 50 /* less than this part of the cycles is not worth a line */
};

/* A node of the call tree, with its cycles in the slow frame and its mean in the others. Both include the
   compiler's helpers that it calls. */
typedef struct {
    uint32_t node;
    int64_t cycles, usual;
    GfShare helper; /* the node of the one that took most */
} Suspect;

void gf_append_call_path(const GfFigures *figures, uint32_t node, const GfFunction *outermost,
                         GfError *error) {
    for (int shown = 0; shown < MOST_NAMES; shown++) {
        const GfFunction *function = &figures->functions[figures->nodes[node].function];
        gf_error_append(error, "%s%.*s", shown ? " < " : "", LONGEST_NAME, function->name);
        if (node < GF_ROOT_NODES || function == outermost)
            return;
        node = figures->nodes[node].parent;
        if (node == 0)
            return;
    }
    gf_error_append(error, " < ...");
}

static bool lies_within(const GfFigures *figures, uint32_t node, const GfFunction *function) {
    if (!function)
        return figures->nodes[node].function != GF_ROW_WAITING;
    for (; node >= GF_ROOT_NODES; node = figures->nodes[node].parent)
        if (&figures->functions[figures->nodes[node].function] == function)
            return true;
    return false;
}

static int by_growth(const void *first, const void *second) {
    const Suspect *a = first, *b = second;
    int64_t difference = (b->cycles - b->usual) - (a->cycles - a->usual);
    if (difference != 0)
        return difference > 0 ? 1 : -1;
    return (int)a->node - (int)b->node;
}

/* The node that is blamed for another. A helper is blamed itself if the budget is on it. */
static uint32_t blamed_node(const GfFigures *figures, uint32_t node, const GfFunction *function) {
    uint32_t blamed = figures->nodes[node].blamed;
    return lies_within(figures, blamed, function) ? blamed : node;
}

/* An stb_ds array to free. */
static Suspect *find_suspects(const GfFigures *figures, const GfPeak *peak, const GfFunction *function) {
    size_t count = arrlenu(figures->nodes);
    GF_AUTO Suspect *all = gf_alloc(count, sizeof *all);
    for (size_t i = 0; peak->breakdown && i < peak->breakdown->count; i++) {
        GfShare share = peak->breakdown->nodes[i];
        if (!lies_within(figures, share.index, function))
            continue;
        uint32_t blamed = blamed_node(figures, share.index, function);
        all[blamed].cycles += share.cycles;
        if (blamed != share.index && share.cycles > all[blamed].helper.cycles)
            all[blamed].helper = share;
    }
    for (uint32_t node = 0; node < count; node++)
        all[blamed_node(figures, node, function)].usual += (int64_t)figures->nodes[node].self;

    int64_t other_frames = (function ? function->frames : arrlen(figures->frames)) - 1;
    Suspect *suspects = NULL;
    for (uint32_t node = 0; node < count; node++) {
        Suspect suspect = all[node];
        suspect.node = node;
        suspect.usual = other_frames > 0 ? (suspect.usual - suspect.cycles) / other_frames : suspect.cycles;
        if (suspect.cycles)
            arrput(suspects, suspect);
    }
    return suspects;
}

/* The lines of a frame, as an stb_ds array to free. With `only_growth`, each has only the cycles that it took
   more than in the frames before. */
static GfLineCycles *find_lines(const GfProfile *profile, int frame, bool only_growth) {
    GfSymbols *symbols = profile->symbols;
    if (!gf_has_lines(symbols))
        return NULL;
    GfFrameBlocks found = gf_profile_blocks_of_frame(profile, frame);
    GfLineCycles *lines = gf_cycles_by_line(symbols, found.blocks, arrlenu(found.blocks));
    GfLineCycles *earlier =
        gf_cycles_by_line(symbols, found.earlier_blocks, only_growth ? arrlenu(found.earlier_blocks) : 0);
    for (ptrdiff_t i = 0; i < arrlen(lines); i++)
        for (ptrdiff_t k = 0; k < arrlen(earlier); k++)
            if (earlier[k].source.line == lines[i].source.line &&
                earlier[k].source.function == lines[i].source.function)
                lines[i].cycles -=
                    GF_MIN(lines[i].cycles, earlier[k].cycles / (uint64_t)found.earlier_frames);
    arrfree(earlier);
    arrfree(found.blocks);
    arrfree(found.earlier_blocks);
    return lines;
}

static void append_culprits(const GfFigures *figures, const Suspect *suspect, const GfLineCycles *lines,
                            GfError *error) {
    const GfLineCycles *line =
        gf_hottest_line_of(lines, figures->functions[figures->nodes[suspect->node].function].name);
    if (line)
        gf_error_append(error, ", most at %.*s:%d", LONGEST_NAME, gf_path_name(line->source.file),
                        line->source.line);
    if (suspect->helper.cycles > suspect->cycles / NOTABLE_HELPER_DIVISOR)
        gf_error_append(error, ", with %s for its calls of %.*s", GF_GROUPED(suspect->helper.cycles),
                        LONGEST_NAME,
                        figures->functions[figures->nodes[suspect->helper.index].function].name);
}

void gf_explain_peak(const GfProfile *profile, const GfPeak *peak, const GfFunction *function,
                     GfError *error) {
    const GfFigures *figures = profile->figures;
    /* Sections are not in the call tree, so all of their frame is looked at. */
    if (function && function->is_section)
        function = NULL;
    Suspect *suspects = find_suspects(figures, peak, function);
    int64_t sum = 0;
    for (ptrdiff_t i = 0; i < arrlen(suspects); i++)
        sum += suspects[i].cycles;
    if (!suspects)
        return;
    int64_t notable = sum / NOTABLE_DIVISOR;
    qsort(suspects, arrlenu(suspects), sizeof *suspects, by_growth);
    bool grew = suspects[0].cycles - suspects[0].usual > notable;
    if (!grew) {
        for (ptrdiff_t i = 0; i < arrlen(suspects); i++)
            suspects[i].usual = 0;
        qsort(suspects, arrlenu(suspects), sizeof *suspects, by_growth);
    }
    GfLineCycles *lines = find_lines(profile, peak->frame, grew);
    gf_error_append(error, "\n  %s in frame %s:", grew ? "what grew" : "where the cycles went",
                    GF_GROUPED(peak->frame));
    for (ptrdiff_t i = 0; i < GF_MIN(arrlen(suspects), MOST_LINES); i++) {
        if (i > 0 && suspects[i].cycles - suspects[i].usual <= notable)
            break;
        gf_error_append(error, "\n  %9s in ", GF_GROUPED(suspects[i].cycles));
        gf_append_call_path(figures, suspects[i].node, function, error);
        if (grew)
            gf_error_append(error, " (usually %s)", GF_GROUPED(suspects[i].usual));
        append_culprits(figures, &suspects[i], lines, error);
    }
    arrfree(lines);
    arrfree(suspects);
}

static uint64_t cycles_blamed_on(const GfNode *nodes, uint32_t function) {
    uint64_t cycles = 0;
    for (ptrdiff_t i = 0; i < arrlen(nodes); i++)
        if (nodes[nodes[i].blamed].function == function)
            cycles += nodes[i].self;
    return cycles;
}

void gf_explain_frame(const GfProfile *profile, const GfFrameLoad *frame, GfError *error) {
    gf_error_append(error, "\n  frame %s was busy for %s cycles", GF_GROUPED(frame->frame),
                    GF_GROUPED(frame->busy));
    for (int i = 0; i < GF_TOP_FUNCTIONS && frame->top[i].cycles; i++) {
        const GfFunction *function = &profile->figures->functions[frame->top[i].index];
        gf_error_append(error, "%s %s in %.*s (usually %s)", i ? "," : ":", GF_GROUPED(frame->top[i].cycles),
                        LONGEST_NAME, function->name,
                        GF_GROUPED(cycles_blamed_on(profile->figures->nodes, frame->top[i].index) /
                                   arrlenu(profile->figures->frames)));
    }
}
