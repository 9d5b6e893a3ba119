#include "report/profile/kept_frames.h"

#include "base/image.h"
#include "base/memory.h"

enum {
    ALL_FRAMES_UP_TO = 600,
    SAMPLED_FRAMES = 150,
    SLOWEST_FRAMES = 150,
    MOST_FRAMES_OF_TICK = 4, /* so that one loading screen does not crowd out the other slow frames */
    MOST_SLICES = 1000,
    MOST_Z80_SLICES = 300,
    MOST_BLOCKS = 400
};

struct GfKeptFrames {
    GfMachine *machine;
    int stride;
    uint32_t most_busy;
    GfKeptFrame *sampled, *slowest;
    /* A frame that lags is as full as any other that does, so it waits here until its tick's load is known.
     */
    GfKeptFrame *undecided;
    ptrdiff_t tick_count; /* at the end of the last frame */
    bool has_lagged;      /* in the last frame */
    GfKeptFrame *needs_picture;
    bool is_undecided;   /* that one */
    GfSlice *z80_slices; /* of the frame that is about to end */
};

/* A picture cannot be had from inside the emulator's run, where the frame's detail comes. */
static bool take_picture(GfMachine *machine, void *user, GfError *error) {
    GfKeptFrames *kept = user;
    GfKeptFrame *frame = g_steal_pointer(&kept->needs_picture);
    if (!frame)
        return true;
    const GfImage *screen = gf_machine_screen(machine, error);
    if (!screen)
        return false;
    if (kept->is_undecided)
        frame->screen = gf_image_copy(screen);
    else
        frame->picture = gf_png_encode(screen, &frame->picture_size);
    return true;
}

GfKeptFrames *gf_kept_frames_new(GfMachine *machine, int frames) {
    GfKeptFrames *kept = gf_alloc(1, sizeof *kept);
    kept->machine = machine;
    kept->stride = frames <= ALL_FRAMES_UP_TO ? 1 : (frames + SAMPLED_FRAMES - 1) / SAMPLED_FRAMES;
    gf_each_frame(machine, take_picture, kept);
    return kept;
}

static void free_frame(GfKeptFrame *frame) {
    arrfree(frame->slices);
    arrfree(frame->sections);
    arrfree(frame->z80_slices);
    arrfree(frame->blocks);
    gf_image_free(frame->screen);
    free(frame->picture);
}

static void free_frames(GfKeptFrame *list) {
    for (ptrdiff_t i = 0; i < arrlen(list); i++)
        free_frame(&list[i]);
    arrfree(list);
}

void gf_kept_frames_free(GfKeptFrames *kept) {
    if (!kept)
        return;
    gf_remove_hook(kept->machine, take_picture, kept);
    free_frames(kept->sampled);
    free_frames(kept->slowest);
    free_frames(kept->undecided);
    arrfree(kept->z80_slices);
    free(kept);
}

/* NULL if the slowest frames so far all weigh as much. */
static GfKeptFrame *slot_among_slowest(GfKeptFrames *kept, uint64_t weight) {
    if (arrlen(kept->slowest) < SLOWEST_FRAMES)
        return arraddnptr(kept->slowest, 1);
    GfKeptFrame *lightest = kept->slowest;
    for (GfKeptFrame *frame = kept->slowest; frame < kept->slowest + SLOWEST_FRAMES; frame++)
        if (frame->weight < lightest->weight)
            lightest = frame;
    if (weight <= lightest->weight)
        return NULL;
    free_frame(lightest);
    return lightest;
}

static void decide(GfKeptFrames *kept, const GfFigures *figures) {
    ptrdiff_t ticks = GF_MIN(kept->tick_count, arrlen(figures->ticks));
    uint64_t tick_load = ticks > 0 ? figures->ticks[ticks - 1].console_busy : 0;
    while (arrlen(kept->undecided)) {
        GfKeptFrame frame = arrpop(kept->undecided);
        frame.weight = GF_MAX(frame.weight, tick_load);
        GfKeptFrame *slot = frame.screen ? slot_among_slowest(kept, frame.weight) : NULL;
        if (!slot) {
            free_frame(&frame);
            continue;
        }
        frame.picture = gf_png_encode(frame.screen, &frame.picture_size);
        g_clear_pointer(&frame.screen, gf_image_free);
        *slot = frame;
    }
}

/* Where to keep the last frame, or NULL if it is not wanted. */
static GfKeptFrame *slot_for(GfKeptFrames *kept, const GfFigures *figures) {
    const GfFrameLoad *load = &arrlast(figures->frames);
    bool goes_on = kept->has_lagged && kept->tick_count == arrlen(figures->ticks);
    if (!goes_on)
        decide(kept, figures);
    kept->has_lagged = load->lag;
    kept->tick_count = arrlen(figures->ticks);
    kept->is_undecided = false;
    if ((arrlen(figures->frames) - 1) % kept->stride == 0)
        return arraddnptr(kept->sampled, 1);
    bool is_record = load->console_busy > kept->most_busy;
    kept->most_busy = GF_MAX(kept->most_busy, load->console_busy);
    if (arrlen(kept->undecided) == MOST_FRAMES_OF_TICK)
        return is_record ? slot_among_slowest(kept, load->console_busy) : NULL;
    kept->is_undecided = load->lag || goes_on;
    return kept->is_undecided ? arraddnptr(kept->undecided, 1) : slot_among_slowest(kept, load->console_busy);
}

static GfSlice *longest_slices(const GfSlice *slices, size_t most) {
    GfSlice *all = NULL, *longest = NULL;
    for (ptrdiff_t i = 0; i < arrlen(slices); i++)
        arrput(all, slices[i]);
    gf_drop_shortest_slices(&all, most);
    /* The first copy still takes the room of them all. */
    for (ptrdiff_t i = 0; i < arrlen(all); i++)
        arrput(longest, all[i]);
    arrfree(all);
    return longest;
}

static int by_cycles(const void *first, const void *second) {
    const GfBlock *a = first, *b = second;
    if (a->cycles != b->cycles)
        return a->cycles > b->cycles ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static GfBlock *hottest_blocks(const GfBlock *blocks) {
    size_t count = arrlenu(blocks);
    if (count == 0)
        return NULL;
    GF_AUTO GfBlock *sorted = gf_memdup(blocks, count * sizeof *blocks);
    qsort(sorted, count, sizeof *sorted, by_cycles);
    GfBlock *kept = NULL;
    for (size_t i = 0; i < GF_MIN(count, MOST_BLOCKS); i++)
        arrput(kept, sorted[i]);
    return kept;
}

void gf_kept_frames_add_z80(GfKeptFrames *kept, const GfFrameDetail *detail) {
    arrfree(kept->z80_slices);
    kept->z80_slices = longest_slices(detail->slices, MOST_Z80_SLICES);
}

void gf_kept_frames_add(GfKeptFrames *kept, const GfFigures *figures, const GfFrameDetail *detail) {
    kept->needs_picture = slot_for(kept, figures);
    if (!kept->needs_picture)
        return;
    *kept->needs_picture = (GfKeptFrame){.frame = arrlast(figures->frames).frame,
                                         .weight = arrlast(figures->frames).console_busy,
                                         .slices = longest_slices(detail->slices, MOST_SLICES),
                                         .sections = longest_slices(detail->sections, MOST_SLICES),
                                         .z80_slices = g_steal_pointer(&kept->z80_slices),
                                         .blocks = hottest_blocks(detail->blocks)};
}

const GfKeptFrame *gf_kept_frames_finish(GfKeptFrames *kept, const GfFigures *figures) {
    decide(kept, figures);
    while (arrlen(kept->slowest))
        arrput(kept->sampled, arrpop(kept->slowest));
    return kept->sampled;
}
