#include "debugger/scan.h"

#include "base/memory.h"

/* A backward scan plays ever longer stretches, each this part of the way that it has come. */
enum { STRETCH_DIVISOR = 8 };
/* Frames that a skim plays between two looks for a hit, or for Ctrl-C. */
enum { SKIMMED_FRAMES = 120 };

typedef struct {
    GfScan *scan;
    bool is_backwards;
    GfMoment slice;
    const GfPoint *accessed; /* by the instruction that is running */
} Scanner;

static bool on_hit(GfMachine *machine, const GfHit *hit, void *user, GfError *error);

/* Forwards the first hit counts, and backwards the last. */
static void offer(Scanner *scanner, const GfPoint *point, uint32_t cycle) {
    GfScan *scan = scanner->scan;
    GfMoment moment = scanner->slice;
    moment.cycle = cycle;
    int order = gf_moment_compare(moment, scan->from);
    bool is_behind = order < 0 || (order == 0 && !point->is_code);
    bool is_wanted = scanner->is_backwards ? is_behind : order > 0 && !scan->point;
    if (is_wanted) {
        scan->point = point;
        scan->moment = moment;
    }
    if (order > 0)
        gf_machine_clear_breakpoints(scan->machine, on_hit, scanner);
}

static void offer_access(void *user, uint32_t cycle) {
    Scanner *scanner = user;
    const GfPoint *point = g_steal_pointer(&scanner->accessed);
    if (point)
        offer(scanner, point, cycle);
}

static bool on_hit(GfMachine *machine, const GfHit *hit, void *user, GfError *error) {
    Scanner *scanner = user;
    const GfPoint *points = scanner->scan->points;
    if (hit->kind == GF_HIT_CODE) {
        GfRange code = {hit->instruction, hit->instruction + 1};
        offer(scanner, gf_points_find(points, hit->kind, code), hit->cycle);
        return true;
    }
    if (scanner->accessed)
        return true;
    scanner->accessed = gf_points_find(points, hit->kind, (GfRange){hit->address, hit->address + hit->size});
    return gf_machine_stop_in_slice(machine, hit->cycle, offer_access, scanner, error);
}

static GfSearchEnd play_slices(Scanner *scanner, GfMoment limit, GfError *error) {
    GfScan *scan = scanner->scan;
    for (; gf_moment_compare(scanner->slice, limit) <= 0;
         scanner->slice = gf_machine_next_slice(scan->machine, scanner->slice)) {
        if (!gf_machine_seek_slice(scan->machine, scanner->slice, error))
            return GF_SEARCH_FAILED;
        if (!gf_machine_play_slice(scan->machine, false, error))
            return GF_SEARCH_FAILED;
        offer_access(scanner, GF_SLICE_END);
        bool has_first = scan->point && !scanner->is_backwards;
        if (has_first || gf_machine_crash(scan->machine))
            break;
        if (scan->interruption.is_interrupted(scan->interruption.user))
            return GF_SEARCH_INTERRUPTED;
    }
    return scan->point ? GF_SEARCH_FOUND : GF_SEARCH_EXHAUSTED;
}

static GfSearchEnd scan_stretch(Scanner *scanner, GfMoment limit, GfError *error) {
    GfScan *scan = scanner->scan;
    if (!gf_machine_seek_slice(scan->machine, scanner->slice, error))
        return GF_SEARCH_FAILED;
    if (!gf_points_set(scan->points, scan->machine, on_hit, scanner, error))
        return GF_SEARCH_FAILED;
    GfSearchEnd end = play_slices(scanner, limit, error);
    gf_machine_clear_breakpoints(scan->machine, on_hit, scanner);
    return end;
}

GfSearchEnd gf_scan_forwards(GfScan *scan, GfMoment limit, GfError *error) {
    Scanner scanner = {.scan = scan, .slice = {.frame = scan->from.frame, .call = scan->from.call}};
    if (scan->from.call == GF_AFTER_FRAME)
        scanner.slice = gf_machine_next_slice(scan->machine, scan->from);
    GfSearchEnd end = scan_stretch(&scanner, limit, error);
    if (end == GF_SEARCH_INTERRUPTED)
        scan->moment = (GfMoment){.frame = scanner.slice.frame, .call = GF_AFTER_FRAME};
    return end;
}

/* The first slice of a stretch that ends with a frame. It starts as soon after a checkpoint as a seek allows,
   since the frames from there on have to be played anyway. */
static GfMoment start_of_stretch(const GfScan *scan, int last_frame) {
    int frame = last_frame - (scan->from.frame - last_frame) / STRETCH_DIVISOR;
    int checkpoint = gf_machine_checkpoint_before(scan->machine, frame - 1);
    if (checkpoint == 0)
        return gf_machine_next_slice(scan->machine, (GfMoment){0});
    return (GfMoment){.frame = checkpoint + 2};
}

static bool note_hit(GfMachine *machine, const GfHit *hit, void *was_hit, GfError *error) {
    (void)hit, (void)error;
    *(bool *)was_hit = true;
    gf_machine_clear_breakpoints(machine, note_hit, was_hit);
    return true;
}

static GfSearchEnd skim_frames(GfScan *scan, GfMoment *start, int last_frame, const bool *was_hit,
                               GfError *error) {
    while (start->frame <= last_frame) {
        GfMoment end = {.frame = GF_MIN(start->frame + SKIMMED_FRAMES, last_frame), .call = GF_AFTER_FRAME};
        if (!gf_machine_seek_slice(scan->machine, end, error))
            return GF_SEARCH_FAILED;
        if (*was_hit)
            return GF_SEARCH_FOUND;
        if (scan->interruption.is_interrupted(scan->interruption.user))
            return GF_SEARCH_INTERRUPTED;
        *start = gf_machine_next_slice(scan->machine, end);
    }
    return GF_SEARCH_EXHAUSTED;
}

/* Tells only whether there is a hit from `start` to the end of a frame, and moves `start` on past slices that
   have none. To know a hit's frame, frames must run one at a time, which takes up to twice as long. */
static GfSearchEnd skim(GfScan *scan, GfMoment *start, int last_frame, GfError *error) {
    bool was_hit = false;
    if (!gf_machine_seek_slice(scan->machine, *start, error))
        return GF_SEARCH_FAILED;
    if (!gf_points_set(scan->points, scan->machine, note_hit, &was_hit, error))
        return GF_SEARCH_FAILED;
    gf_machine_allow_batches(scan->machine, note_hit, &was_hit);
    GfSearchEnd end = skim_frames(scan, start, last_frame, &was_hit, error);
    gf_machine_clear_breakpoints(scan->machine, note_hit, &was_hit);
    return end;
}

static GfSearchEnd find_last_hit(GfScan *scan, GfMoment start, GfMoment limit, GfError *error) {
    /* The nearest stretch is short and likely to have a hit, and it may end in the middle of a frame. */
    bool is_nearest = limit.frame == scan->from.frame;
    GfSearchEnd end = is_nearest ? GF_SEARCH_FOUND : skim(scan, &start, limit.frame, error);
    if (end != GF_SEARCH_FOUND)
        return end;
    return scan_stretch(&(Scanner){.scan = scan, .is_backwards = true, .slice = start}, limit, error);
}

static GfSearchEnd scan_stretches(GfScan *scan, GfError *error) {
    for (GfMoment limit = scan->from;;) {
        GfMoment start = start_of_stretch(scan, limit.frame);
        GfSearchEnd end = find_last_hit(scan, start, limit, error);
        if (end == GF_SEARCH_INTERRUPTED)
            scan->moment = limit;
        if (end != GF_SEARCH_EXHAUSTED || start.frame <= 1)
            return end;
        limit = (GfMoment){.frame = start.frame - 1, .call = GF_AFTER_FRAME};
    }
}

GfSearchEnd gf_scan_backwards(GfScan *scan, GfError *error) {
    if (arrlen(scan->points) == 0)
        return GF_SEARCH_EXHAUSTED;
    /* Nearly all of these frames will not be looked at again. */
    gf_machine_keep_checkpoints(scan->machine, GF_CHECKPOINTS_SPARSE);
    GfSearchEnd end = scan_stretches(scan, error);
    gf_machine_keep_checkpoints(scan->machine, GF_CHECKPOINTS_DENSE);
    return end;
}
