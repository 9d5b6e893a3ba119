#include "search/loading.h"

#include "base/image.h"
#include "base/memory.h"
#include "search/copies.h"

enum { LONG_STALL = 10, SETTLING_FRAMES = 4, FADE_FRAMES = 60, SHADES = 512 };

/* A picture's share of each rough colour, which scrolling and movement hardly change. */
typedef struct {
    double shares[SHADES];
    bool is_blank;
} Look;

typedef struct {
    const GfMove *moves;
    int origin, first, length;
} Stall;

static bool look_at(GfMachine *machine, const Stall *stall, int frame, Look *look, GfError *error) {
    int now = gf_frame(machine);
    if (!gf_moves_play(machine, stall->moves, now - stall->origin, GF_MAX(frame - now, 0), true, error))
        return false;
    const GfImage *screen = gf_machine_screen(machine, error);
    if (!screen)
        return false;
    *look = (Look){.is_blank = gf_image_is_blank(screen)};
    for (size_t i = 0, area = gf_image_area(screen); i < area; i++) {
        uint32_t pixel = screen->pixels[i];
        look->shares[(pixel >> 21 & 7) << 6 | (pixel >> 13 & 7) << 3 | (pixel >> 5 & 7)] +=
            1.0 / (double)area;
    }
    return true;
}

static bool is_same_scene(const Look *a, const Look *b) {
    double shared = 0;
    for (int shade = 0; shade < SHADES; shade++)
        shared += GF_MIN(a->shares[shade], b->shares[shade]);
    return shared > 0.5;
}

static json_t *judge(GfMachine *copy, int index, void *user, GfError *error) {
    (void)index;
    const Stall *stall = user;
    Look before, during, after;
    int end = stall->first + stall->length;
    if (!look_at(copy, stall, stall->first - 1, &before, error) ||
        !look_at(copy, stall, end - 1, &during, error) ||
        !look_at(copy, stall, end + SETTLING_FRAMES, &after, error))
        return NULL;
    bool is_new_scene = !is_same_scene(&before, &after);
    /* A program that never draws anything has no loading screens. */
    if (during.is_blank && after.is_blank && !look_at(copy, stall, end + FADE_FRAMES, &after, error))
        return NULL;
    bool went_blank = during.is_blank && !(before.is_blank && after.is_blank);
    return json_pack("{sb}", "loading",
                     went_blank || (is_new_scene && (stall->length >= LONG_STALL || !stall->moves)));
}

bool gf_lag_is_loading(GfMachine *machine, const GfMove *moves, const json_t *lag) {
    Stall stall = {moves, gf_frame(machine), (int)gf_json_integer(lag, "frame"),
                   (int)gf_json_integer(lag, "length")};
    json_auto_t *verdict = stall.first > 1 ? gf_on_copy(machine, judge, &stall, &(GfError){0}) : NULL;
    return stall.first == 1 || json_is_true(json_object_get(verdict, "loading"));
}
