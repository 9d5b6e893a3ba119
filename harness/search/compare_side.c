#include "search/compare_side.h"

#include "base/hash.h"
#include "base/image.h"
#include "base/pack.h"
#include "base/text.h"
#include "machine/fault/end_checks.h"
#include "machine/fault/hazard_report.h"
#include "machine/profiling.h"
#include "machine/sound.h"
#include "machine/ticks.h"
#include "search/compare_ticks.h"
#include "sound/score_text.h"

char *gf_compare_picture_path(const GfCompareDesc *desc, const char *view, int which) {
    static const char *const names[] = {[GF_OLD] = "old", [GF_NEW] = "new", [GF_SIDES] = "diff"};
    return gf_format("%s/%s.%s.png", desc->out_dir, view, names[which]);
}

/* Messages. */

void gf_side_send(const GfSide *side, const GfSideRequest *request) {
    g_autoptr(GByteArray) out = g_byte_array_new();
    GF_PACK(out, *request);
    GF_PACK_ARRAY(out, request->views);
    gf_send_message(side->child.socket, out->data, out->len);
}

static bool receive_request(int socket, GfSideRequest *request) {
    g_autoptr(GBytes) message = gf_receive_message(socket, &(GfError){0});
    if (!message)
        return false;
    GfUnpacker in = gf_unpacker(message);
    GF_UNPACK(&in, *request);
    GF_UNPACK_ARRAY(&in, request->views);
    return true;
}

static void pack_answer(GByteArray *out, const GfSideAnswer *answer) {
    GF_PACK(out, *answer);
    gf_pack_text(out, answer->crash);
    gf_pack_text(out, answer->hazards);
    gf_pack_text(out, answer->score);
    gf_pack_text(out, answer->why_unheard);
    GF_PACK_ARRAY(out, answer->views);
    for (ptrdiff_t i = 0; i < arrlen(answer->views); i++)
        gf_pack_text(out, answer->views[i].why_missing);
    gf_pack_text(out, answer->cycles.why_uncounted);
    GF_PACK_ARRAY(out, answer->cycles.ticks);
    for (ptrdiff_t i = 0; i < shlen(answer->cycles.functions); i++) {
        GF_PACK(out, answer->cycles.functions[i]);
        gf_pack_text(out, answer->cycles.functions[i].key);
    }
}

static void add_function(GfSideCycles *cycles, GfFunctionCycles function) {
    if (!cycles->functions)
        sh_new_strdup(cycles->functions);
    /* Of two functions with one name, the later is kept. */
    GfFunctionCycles *earlier = shgetp_null(cycles->functions, function.key);
    if (earlier) {
        function.key = earlier->key;
        *earlier = function;
    } else {
        shputs(cycles->functions, function);
    }
}

static GfSideAnswer unpack_answer(GfUnpacker in) {
    GfSideAnswer answer;
    GF_UNPACK(&in, answer);
    answer.crash = gf_unpack_text(&in);
    answer.hazards = gf_unpack_text(&in);
    answer.score = gf_unpack_text(&in);
    answer.why_unheard = gf_unpack_text(&in);
    GF_UNPACK_ARRAY(&in, answer.views);
    for (ptrdiff_t i = 0; i < arrlen(answer.views); i++)
        answer.views[i].why_missing = gf_unpack_text(&in);
    answer.cycles.why_uncounted = gf_unpack_text(&in);
    GF_UNPACK_ARRAY(&in, answer.cycles.ticks);
    answer.cycles.functions = NULL;
    while (in.left) {
        GfFunctionCycles function;
        GF_UNPACK(&in, function);
        GF_AUTO char *name = gf_unpack_text(&in);
        function.key = name;
        add_function(&answer.cycles, function);
    }
    return answer;
}

static void free_answer(GfSideAnswer *answer) {
    free(answer->crash);
    free(answer->hazards);
    free(answer->score);
    free(answer->why_unheard);
    for (ptrdiff_t i = 0; i < arrlen(answer->views); i++)
        free(answer->views[i].why_missing);
    arrfree(answer->views);
    gf_side_cycles_free(&answer->cycles);
    *answer = (GfSideAnswer){0};
}

/* The side's own process. */

typedef struct {
    const GfCompareDesc *desc;
    int which;
    GfMachine *machine;
    GfSpan *tick_input;
    int ticks_done;
    GfProfile *profile; /* NULL if the emulator cannot count cycles */
    GfError why_uncounted;
    GfSound *sound; /* NULL if none is wanted, or it cannot be followed */
    GfError why_unheard;
} SideState;

static bool open_in_frames(SideState *side, GfError *error) {
    const GfCompareDesc *desc = side->desc;
    side->machine =
        gf_machine_open_until(&desc->machines[side->which], desc->input, desc->replay, desc->last, error);
    return side->machine ? gf_run(side->machine, desc->from - 1, error) : false;
}

static bool open_in_ticks(SideState *side, GfError *error) {
    const GfCompareDesc *desc = side->desc;
    GfTickInputDesc input = {&desc->machines[GF_OLD], desc->input, desc->replay, desc->last};
    side->machine = gf_open_in_ticks(&desc->machines[side->which], &input, &side->tick_input, error);
    if (!side->machine)
        return false;
    side->ticks_done = desc->from - 1;
    /* What comes before the first tick is loading, whose cycles would swamp those of the ticks. */
    if (side->ticks_done == 0)
        return gf_tick(side->machine, 0, error);
    return gf_machine_play_ticks(side->machine, side->tick_input, side->ticks_done, error);
}

static bool open_machine(SideState *side, GfSideAnswer *answer, GfError *error) {
    const GfCompareDesc *desc = side->desc;
    if (!(desc->counts_ticks ? open_in_ticks : open_in_frames)(side, error))
        return false;
    side->profile = gf_profile_begin_detailed(side->machine, NULL, (GfProfileDetail){.skips_video = true},
                                              &side->why_uncounted);
    if (desc->counts_ticks)
        gf_error(&side->why_unheard, "music keeps time in frames, so --ticks cannot compare it");
    else if (gf_compare_wants_sound(desc))
        side->sound = gf_sound_begin(side->machine, &side->why_unheard);
    answer->console = gf_machine_console(side->machine);
    return true;
}

/* A crash is part of the answer, and any other error ends the comparison. */
static bool keep_crash(GfSideAnswer *answer, const GfError *error) {
    answer->crash = gf_strdup(error->message);
    return error->kind == GF_ERROR_CRASH;
}

static bool run_tick(SideState *side, GfError *error) {
    GfInput input = gf_spans_at(side->tick_input, ++side->ticks_done, &(int){0});
    return gf_machine_advance_ticks(side->machine, 1, input, true, error);
}

static bool step(SideState *side, bool hashes_video, GfSideAnswer *answer, GfError *error) {
    GfMachine *machine = side->machine;
    bool ran = side->desc->counts_ticks ? run_tick(side, error) : gf_run(machine, 1, error);
    if (!ran)
        return keep_crash(answer, error);
    answer->frame = gf_frame(machine);
    if (hashes_video)
        answer->has_video_hash = gf_machine_video_hash(machine, &answer->video_hash, error);
    return true;
}

/* Clear pixels are all alike. */
static GfViewHash hash_view(GfMachine *machine, const char *view) {
    GfError error;
    GF_AUTO GfImage *image = gf_view(machine, view, &error);
    if (!image)
        return (GfViewHash){.why_missing = gf_strdup(error.message)};
    size_t area = gf_image_area(image);
    for (size_t i = 0; i < area; i++)
        image->pixels[i] = image->pixels[i] & GF_OPAQUE ? image->pixels[i] : 0;
    return (GfViewHash){
        .hash = gf_hash_more((uint64_t)image->width, image->pixels, area * sizeof *image->pixels)};
}

/* A view that only the other side has is saved as one clear pixel. */
static bool save_view(const SideState *side, const char *view, GfError *error) {
    GF_AUTO GfImage *image = gf_view(side->machine, view, error);
    if (!image)
        image = gf_image_new(1, 1);
    GF_AUTO char *path = gf_compare_picture_path(side->desc, view, side->which);
    return gf_image_save(image, path, error);
}

static bool count_cycles(GfProfile *profile, GfSideCycles *cycles, GfError *error) {
    GfCycles frame;
    if (!gf_profile_end(profile, error))
        return false;
    if (!gf_profile_cycles(profile, "frame", &frame, error))
        return false;
    cycles->lag_frames = gf_profile_summary(profile).lag_frames;
    add_function(cycles, (GfFunctionCycles){(char *)GF_FRAME_ROW, frame.calls, frame.total, frame.max});
    for (int i = 0; i < gf_profile_tick_count(profile); i++)
        arrput(cycles->ticks, gf_profile_tick(profile, i));
    const GfFunction *rows = profile->figures->functions;
    for (const GfFunction *row = rows + GF_FIRST_FUNCTION; row < rows + arrlen(rows); row++)
        if (gf_function_ran(row) && !row->is_section)
            add_function(cycles, (GfFunctionCycles){(char *)row->name, (int64_t)row->calls,
                                                    (int64_t)row->total, (int64_t)row->slowest_call.cycles});
    return true;
}

static void finish_sound(SideState *side, GfSideAnswer *answer) {
    bool is_heard = side->sound ? gf_sound_end(side->sound, &side->why_unheard) : false;
    if (is_heard)
        answer->score = gf_score_format(&side->sound->score);
    else
        answer->why_unheard = gf_strdup(side->why_unheard.message);
}

static bool finish(SideState *side, GfSideAnswer *answer, GfError *error) {
    if (gf_compare_wants_sound(side->desc))
        finish_sound(side, answer);
    bool is_counted = false;
    if (side->profile)
        is_counted = count_cycles(side->profile, &answer->cycles, &side->why_uncounted);
    if (!is_counted) {
        answer->cycles.why_uncounted = gf_strdup(side->why_uncounted.message);
        answer->cycles.status = side->why_uncounted.status;
    }
    bool ends_well = gf_machine_check_end(side->machine, GF_SPEND_MACHINE, error);
    answer->hazards = gf_machine_list_hazards(side->machine);
    return ends_well ? true : keep_crash(answer, error);
}

static bool serve(SideState *side, const GfSideRequest *request, GfSideAnswer *answer, GfError *error) {
    switch (request->action) {
    case GF_SIDE_STEP:
        return step(side, request->hashes_video, answer, error);
    case GF_SIDE_HASH_VIEWS:
        for (ptrdiff_t i = 0; i < arrlen(request->views); i++)
            arrput(answer->views, hash_view(side->machine, request->views[i]));
        break;
    case GF_SIDE_SAVE_VIEW:
        return save_view(side, request->views[0], error);
    case GF_SIDE_FINISH:
        return finish(side, answer, error);
    }
    return true;
}

static void side_main(int socket, void *user) {
    SideState *side = user;
    GfError error;
    GfSideAnswer answer = {0};
    bool ok = open_machine(side, &answer, &error);
    while (ok) {
        g_autoptr(GByteArray) out = g_byte_array_new();
        pack_answer(out, &answer);
        free_answer(&answer);
        gf_send_message(socket, out->data, out->len);
        GfSideRequest request;
        if (!receive_request(socket, &request))
            break;
        ok = serve(side, &request, &answer, &error);
        arrfree(request.views);
    }
    if (!ok)
        gf_send_error(socket, &error);
    free_answer(&answer);
    gf_profile_free(side->profile);
    gf_sound_free(side->sound);
    gf_close(side->machine);
    arrfree(side->tick_input);
}

/* The comparing process. */

bool gf_side_start(GfSide *side, const GfCompareDesc *desc, int which, GfError *error) {
    return gf_child_start(&side->child, side_main, &(SideState){.desc = desc, .which = which}, error);
}

bool gf_side_receive(GfSide *side, GfError *error) {
    free_answer(&side->answer);
    g_autoptr(GBytes) message = gf_receive_message(side->child.socket, error);
    if (!message) {
        /* If the process crashed or hung, that replaces the error. */
        gf_child_finish(&side->child, error);
        return false;
    }
    side->answer = unpack_answer(gf_unpacker(message));
    return true;
}

void gf_side_close(GfSide *side) {
    if (side->child.pid > 0)
        gf_child_finish(&side->child, &(GfError){0});
    free_answer(&side->answer);
}
