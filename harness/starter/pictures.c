#include "starter/pictures.h"

#include "base/image.h"
#include "base/memory.h"
#include "machine/hang/hang.h"
#include "starter/measure.h"
#include "starter/trial_rom.h"

enum {
    TRIAL_LEAD = 40,     /* the most that the trial ROM takes to show itself, once it has started */
    LONGEST_BOOT = 1800, /* to the first picture */
    LONGEST_LOAD = 600   /* to a later one */
};

/* All in frames. */
typedef struct {
    int step; /* between two pictures that are examined */
    int steady, most;
} Patience;

bool gf_find_firmware(const GfConsole *console, const GfMachineDesc *desc, GfFirmware *firmware,
                      GfError *error) {
    if (!console->trial)
        return true;
    GfMachine *machine = gf_trial_rom_boot(console, *desc, &firmware->pictures, error);
    if (!machine)
        return false;
    firmware->frames = GF_MAX(gf_frame(machine) - TRIAL_LEAD, 0);
    gf_close(machine);
    return true;
}

/* Black and white are what a console shows when its display is off. */
static bool is_display_off(const GfImage *image) {
    enum { WHITE = 0xFFFFFF };
    uint32_t colour = image->pixels[0] & WHITE;
    return (colour == 0 || colour == WHITE) && gf_image_is_blank(image);
}

bool gf_is_game_picture(const GfImage *image, const GfPictureFilter *filter) {
    uint64_t hash = gf_image_hash(image);
    for (ptrdiff_t i = 0; i < arrlen(filter->firmware->pictures); i++)
        if (filter->firmware->pictures[i] == hash)
            return false;
    return filter->takes_flat ? !is_display_off(image) : !gf_image_is_blank(image);
}

static double brightness(const GfImage *image) {
    double sum = 0;
    for (size_t i = 0; i < gf_image_area(image); i++)
        sum += (image->pixels[i] >> 16 & 0xFF) + (image->pixels[i] >> 8 & 0xFF) + (image->pixels[i] & 0xFF);
    return sum;
}

/* Runs until the game's pictures have held no fade or cut for a while. Few games stand quite still, and some
   flash for ever, so what counts as steady widens as time passes. */
static bool settle(GfMachine *machine, const GfPictureFilter *filter, Patience patience, bool *is_steady,
                   GfError *error) {
    static const double first_slack = 0.02, slack_per_frame = 0.0005;
    double level = 0, slack = first_slack;
    int steady = -1; /* frames at this level of brightness, or -1 while the picture is not the game's */
    for (int ran = 0; ran < patience.most && steady < patience.steady; ran += patience.step) {
        const GfImage *screen = gf_screen_after(machine, patience.step, error);
        if (!screen)
            return false;
        double now = brightness(screen);
        if (!gf_is_game_picture(screen, filter)) {
            steady = -1;
        } else if (steady < 0 || now > level * (1 + slack) || level > now * (1 + slack)) {
            steady = 0;
            level = now;
            slack += slack_per_frame * ran;
        } else {
            steady += patience.step;
        }
    }
    *is_steady = steady >= patience.steady;
    return true;
}

static bool wait_for_first(GfMachine *machine, const GfPictureFilter *filter, GfError *error) {
    bool is_steady;
    if (!settle(machine, filter, (Patience){10, GF_STEADY_FRAMES, LONGEST_BOOT}, &is_steady, error))
        return false;
    if (!is_steady)
        return gf_fail(error,
                       "the game had shown no lasting picture by frame %d; if it waits for a button first, "
                       "give that with --input",
                       gf_frame(machine));
    /* Nothing is steadier than the screen of a game that has hung. */
    return gf_machine_check_hang(machine, GF_KEEP_MACHINE, error);
}

/* A flat colour is the last resort: it is taken if the wait for anything better ends on one. */
bool gf_run_to_first_picture(GfMachine *machine, GfPictureFilter *filter, GfError *error) {
    if (!gf_run(machine, GF_MAX(filter->firmware->frames - gf_frame(machine), 0), error))
        return false;
    int start = gf_frame(machine);
    if (wait_for_first(machine, filter, error))
        return true;
    filter->takes_flat = true;
    if (error->kind != GF_ERROR_CHECK)
        return false;
    const GfImage *last = gf_machine_screen(machine, &(GfError){0});
    if (!last || !gf_image_is_blank(last) || !gf_is_game_picture(last, filter))
        return false;
    if (!gf_machine_seek(machine, start, error))
        return false;
    gf_machine_forget_future(machine);
    return wait_for_first(machine, filter, error);
}

bool gf_run_to_steady_picture(GfMachine *machine, const GfPictureFilter *filter, GfError *error) {
    return settle(machine, filter, (Patience){20, 20, LONGEST_LOAD}, &(bool){false}, error);
}

double gf_changed_share(const GfImage *a, const GfImage *b) {
    if (a->width != b->width || a->height != b->height)
        return 1;
    size_t changed = 0;
    for (size_t i = 0; i < gf_image_area(a); i++)
        changed += !gf_same_pixel(a->pixels[i], b->pixels[i]);
    return (double)changed / (double)gf_image_area(a);
}
