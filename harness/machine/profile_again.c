#include "machine/profile_again.h"

#include "base/pack.h"
#include "machine/timeline/seek.h"

enum { EARLIER_FRAMES = 8 };

typedef struct {
    const GfProfile *profile;
    int first, last;
    GfFrameBlocks found;
} Question;

/* The copy's process ends after this, so the profiler is not freed. */
static const GfFigures *measure(GfMachine *copy, const Question *question, GfProfilerDesc desc,
                                GfError *error) {
    if (gf_timeline_seek(copy, question->first - 1, error) != GF_FRAMES_RAN)
        return NULL;
    desc.request.wants = GF_TRACE_FLOW | GF_TRACE_LOAD;
    GfProfileDesc names = {.idle = (const char *const *)question->profile->idle};
    GfProfiler *profiler = gf_profiler_attach(copy, desc, &names, error);
    if (!profiler)
        return NULL;
    if (gf_timeline_seek(copy, question->last, error) != GF_FRAMES_RAN)
        return NULL;
    return gf_profiler_figures(profiler);
}

static GBytes *ask(GfSecondRun run, Question *question) {
    if (!gf_profile_can_be_replayed(question->profile))
        return NULL;
    return gf_machine_second_run(question->profile->machine, run, question, &(GfError){0});
}

static void keep_blocks(void *user, const GfFrameLoad *load, const GfFrameDetail *detail) {
    Question *question = user;
    GfBlock **list =
        load->frame == question->last ? &question->found.blocks : &question->found.earlier_blocks;
    for (ptrdiff_t i = 0; i < arrlen(detail->blocks); i++)
        arrput(*list, detail->blocks[i]);
}

static bool find_blocks(GfMachine *copy, void *user, GByteArray *answer, GfError *error) {
    Question *question = user;
    GfProfilerDesc desc = {.counts_blocks = true, .on_frame = keep_blocks, .user = question};
    if (!measure(copy, question, desc, error))
        return false;
    GF_PACK_ARRAY(answer, question->found.blocks);
    GF_PACK_ARRAY(answer, question->found.earlier_blocks);
    return true;
}

GfFrameBlocks gf_profile_blocks_of_frame(const GfProfile *profile, int frame) {
    Question question = {profile, GF_MAX(frame - EARLIER_FRAMES, profile->figures->frames[0].frame),
                         .last = frame};
    GfFrameBlocks found = {.earlier_frames = frame - question.first};
    g_autoptr(GBytes) answer = ask(find_blocks, &question);
    if (!answer)
        return found;
    GfUnpacker in = gf_unpacker(answer);
    GF_UNPACK_ARRAY(&in, found.blocks);
    GF_UNPACK_ARRAY(&in, found.earlier_blocks);
    return found;
}

static bool find_excused(GfMachine *copy, void *user, GByteArray *answer, GfError *error) {
    const Question *question = user;
    GfProfilerDesc desc = {.follows_inlined = true, .excuses_polls = true};
    const GfFigures *figures = measure(copy, question, desc, error);
    if (!figures)
        return false;
    GF_PACK_ARRAY(answer, figures->functions);
    for (ptrdiff_t i = 0; i < arrlen(figures->functions); i++)
        gf_pack_text(answer, figures->functions[i].name);
    return true;
}

void gf_profile_excuse_polls(const GfProfile *profile, void (*take)(void *user, const GfFunction *function),
                             void *user) {
    const GfFrameLoad *frames = profile->figures->frames;
    g_autoptr(GBytes) answer =
        ask(find_excused, &(Question){profile, frames[0].frame, .last = arrlast(frames).frame});
    if (!answer)
        return;
    GfUnpacker in = gf_unpacker(answer);
    GfFunction *functions;
    GF_UNPACK_ARRAY(&in, functions);
    for (ptrdiff_t i = 0; i < arrlen(functions); i++) {
        GF_AUTO char *name = gf_unpack_text(&in);
        functions[i].name = name;
        take(user, &functions[i]);
    }
    arrfree(functions);
}
