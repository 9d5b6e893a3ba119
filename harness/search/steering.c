#include "search/steering.h"

#include "search/likeness.h"
#include "search/shot.h"

enum { LOOKS = 8, FRAMES_BETWEEN_LOOKS = 3, LEAST_STEPS = 5 };

/* With the cursor key too, on a console that has one. */
static GfInput direction(const GfConsole *console, const char *name) {
    GfInput pad = {0}, key = {0};
    g_autofree char *key_name = g_strconcat("key:", name, NULL);
    gf_input_parse(console, name, &pad, &(GfError){0});
    gf_input_parse(console, key_name, &key, &(GfError){0});
    return gf_input_with(pad, key);
}

static bool hold_direction(GfMachine *copy, void *name, GByteArray *answer, GfError *error) {
    GfInput input = direction(gf_machine_console(copy), name);
    gf_machine_forget_future(copy);
    gf_machine_hold(copy, (GfInput){0});
    GfShot *shots = NULL;
    bool has_run = true;
    for (int look = 0; look < LOOKS && has_run; look++) {
        has_run = gf_machine_advance(copy, FRAMES_BETWEEN_LOOKS, input, true, error);
        gf_shots_take(&shots, copy);
    }
    gf_shots_pack(answer, shots);
    gf_shots_free(shots);
    return has_run || error->status == GF_FAILED;
}

static bool film(GfMachine *machine, const char *name, GfShot **shots, GfError *error) {
    g_autoptr(GBytes) answer = gf_machine_second_run(machine, hold_direction, (void *)name, error);
    if (!answer)
        return false;
    GfUnpacker in = gf_unpacker(answer);
    *shots = gf_shots_unpack(&in);
    return true;
}

/* How often the difference between the two films is one that it has not been before. */
static int count_steps(const GfShot *one, const GfShot *other) {
    GfChange seen[LOOKS + 1] = {0};
    int steps = 0;
    for (ptrdiff_t look = 0; look < GF_MIN(arrlen(one), arrlen(other)); look++) {
        GfChange change = gf_screens_change(one[look].screen, other[look].screen);
        /* Where the whole view scrolls, the bounds stay as they are. */
        bool is_view = change.share > 0.1;
        bool is_new = true;
        for (int i = 0; i <= steps; i++)
            if (memcmp(&seen[i].bounds, &change.bounds, sizeof change.bounds) == 0)
                is_new &= is_view && seen[i].share != change.share;
        if (is_new)
            seen[++steps] = change;
    }
    return steps;
}

static bool try_axis(GfMachine *machine, const char *const names[2], bool *steers, GfError *error) {
    GfShot *one = NULL, *other = NULL;
    bool is_filmed = film(machine, names[0], &one, error);
    if (is_filmed)
        is_filmed = film(machine, names[1], &other, error);
    *steers = count_steps(one, other) >= LEAST_STEPS;
    gf_shots_free(one);
    gf_shots_free(other);
    return is_filmed;
}

bool gf_pad_steers(GfMachine *machine, bool *steers, GfError *error) {
    static const char *const axes[][2] = {{"left", "right"}, {"up", "down"}};
    *steers = false;
    for (size_t i = 0; i < GF_COUNT(axes) && !*steers && !gf_machine_crash(machine); i++)
        if (!try_axis(machine, axes[i], steers, error))
            return false;
    return true;
}
