#include "search/compare_side.h"

#include "base/hash.h"
#include "base/image.h"
#include "base/memory.h"
#include "machine/profiling.h"

typedef struct {
    GfMachine *machine;
    GfProfile *profile; /* NULL if the emulator cannot count cycles */
    GfError no_cycles;
} Side;

/* FNV's mixing over whole pixels, since every view is hashed on every frame. Clear pixels are all alike. */
static json_t *hash_of(const GfImage *image) {
    uint64_t hash = gf_hash(&image->width, sizeof image->width);
    for (size_t i = 0, area = gf_image_area(image); i < area; i++)
        hash = (hash ^ (image->pixels[i] & GF_OPAQUE ? image->pixels[i] : 0)) * 0x100000001B3U;
    return json_integer((json_int_t)hash);
}

static json_t *step(Side *side, const json_t *order, GfError *error) {
    if (!gf_run(side->machine, 1, error))
        return error->status == GF_FAILED ? json_pack("{so}", "stopped", gf_json_text(error->message)) : NULL;
    uint64_t hash;
    bool hashed =
        json_is_true(json_object_get(order, "step")) && gf_machine_video_hash(side->machine, &hash, error);
    return hashed ? json_pack("{sI}", "video", (json_int_t)hash) : json_object();
}

/* A view that cannot be had, as when the video mode lacks it, gives the reason in place of a hash. */
static json_t *look(Side *side, const json_t *order, GfError *error) {
    json_t *hashes = json_array();
    size_t i;
    const json_t *name;
    json_array_foreach (json_object_get(order, "look"), i, name) {
        GF_AUTO GfImage *image = gf_view(side->machine, json_string_value(name), error);
        json_array_append_new(hashes, image ? hash_of(image) : gf_json_text(error->message));
    }
    return json_pack("{so}", "hashes", hashes);
}

static json_t *save(Side *side, const json_t *order, GfError *error) {
    GF_AUTO GfImage *image = gf_view(side->machine, gf_json_string(order, "save"), error);
    if (!image)
        image = gf_image_new(1, 1);
    return gf_image_save(image, gf_json_string(order, "path"), error) ? json_object() : NULL;
}

static json_t *figures(json_int_t calls, json_int_t total, json_int_t max) {
    return json_pack("{sI sI sI}", "calls", calls, "total", total, "max", max);
}

static json_t *cycles(Side *side) {
    GfCycles frame;
    if (!side->profile || !gf_profile_end(side->profile, &side->no_cycles) ||
        !gf_profile_cycles(side->profile, "frame", &frame, &side->no_cycles))
        return json_pack("{so}", "cycles", gf_json_of_error(&side->no_cycles));
    json_t *functions = json_pack("{so}", "(frame)", figures(frame.calls, frame.total, frame.max));
    const GfFunction *rows = side->profile->figures->functions;
    for (const GfFunction *row = rows + GF_FIRST_FUNCTION; row < rows + arrlen(rows); row++) {
        json_auto_t *name = gf_json_text(row->name);
        if (gf_function_ran(row) && !row->is_section)
            json_object_set_new(functions, json_string_value(name),
                                figures((json_int_t)row->calls, (json_int_t)row->total,
                                        (json_int_t)row->slowest_call.cycles));
    }
    return json_pack("{s{si so}}", "cycles", "lag_frames", gf_profile_summary(side->profile).lag_frames,
                     "functions", functions);
}

static json_t *introduce(Side *side, const GfCompareDesc *desc, GfError *error) {
    if (!side->machine || !gf_run(side->machine, desc->from - 1, error))
        return NULL;
    side->profile = gf_profile_begin(side->machine, NULL, &side->no_cycles);
    const GfConsole *console = gf_machine_console(side->machine);
    json_t *views = json_pack("[s]", "screen");
    for (const char *const *view = console->views; *view; view++)
        json_array_append_new(views, json_string(*view));
    return json_pack("{ss so}", "console", console->name, "views", views);
}

void gf_compare_side_main(int socket, void *user) {
    const GfCompareSide *role = user;
    GfError error;
    Side side = {.machine = role->desc->open(role->side, role->desc->user, &error)};
    json_t *answer = introduce(&side, role->desc, &error);
    while (gf_send(socket, answer ? answer : gf_json_of_error(&error))) {
        json_auto_t *order = gf_receive(socket);
        if (!order)
            break;
        if (json_object_get(order, "step"))
            answer = step(&side, order, &error);
        else if (json_object_get(order, "look"))
            answer = look(&side, order, &error);
        else
            answer = json_object_get(order, "save") ? save(&side, order, &error) : cycles(&side);
    }
    gf_profile_free(side.profile);
    gf_close(side.machine);
}
