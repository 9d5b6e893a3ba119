#include "starter/survey.h"

#include "base/image.h"
#include "base/memory.h"
#include "starter/trial_rom.h"

enum {
    STEP = 10,           /* frames between two looks */
    TRIAL_LEAD = 40,     /* the most that the trial ROM takes to show itself, once it has started */
    LONGEST_BOOT = 1800, /* to the first picture */
    LONGEST_LOAD = 600,  /* to the next, after a press */
    MOST_ROUNDS = 4,     /* of trying every button, while an intro does not listen */
    ROUND_FRAMES = 240,
    RELEASE_FRAMES = 2 /* that a press ends with */
};

/* In order of preference. Those that a console lacks are passed over. */
static const char *const presses[] = {"start", "a", "key:space", "key:return", "b", "c", NULL};
static const char *const holds[] = {"right", "key:right", "left", "down", "key:down", "up", NULL};

bool gf_survey_firmware(const GfConsole *console, const GfMachineDesc *desc, GfFirmware *firmware,
                        GfError *error) {
    if (!console->trial)
        return true;
    GfMachine *machine = gf_trial_rom_open(console, *desc, error);
    bool booted = machine && gf_trial_rom_boot(machine, &firmware->pictures, error);
    if (booted)
        firmware->frames = GF_MAX(gf_frame(machine) - TRIAL_LEAD, 0);
    gf_close(machine);
    return booted;
}

/* Which pictures count as the game's. */
typedef struct {
    const GfFirmware *firmware;
    bool takes_flat; /* one colour all over, which most games show only while they load */
} Sight;

/* Black and white are what a console shows when its display is off. */
static bool is_display_off(const GfImage *image) {
    enum { WHITE = 0xFFFFFF };
    uint32_t colour = image->pixels[0] & WHITE;
    return (colour == 0 || colour == WHITE) && gf_image_is_blank(image);
}

static bool is_the_games(const GfImage *image, const Sight *sight) {
    uint64_t hash = gf_image_hash(image);
    for (ptrdiff_t i = 0; i < arrlen(sight->firmware->pictures); i++)
        if (sight->firmware->pictures[i] == hash)
            return false;
    return sight->takes_flat ? !is_display_off(image) : !gf_image_is_blank(image);
}

static double brightness(const GfImage *image) {
    double sum = 0;
    for (size_t i = 0; i < gf_image_area(image); i++)
        sum += (image->pixels[i] >> 16 & 0xFF) + (image->pixels[i] >> 8 & 0xFF) + (image->pixels[i] & 0xFF);
    return sum;
}

/* Runs to the end of GF_STEADY_FRAMES frames of the game's that hold no fade or cut. Few games stand quite
   still, and some flash for ever, so what counts as steady widens as time passes. */
static bool settle(GfMachine *machine, const Sight *sight, int most_frames, GfError *error) {
    static const double first_slack = 0.02, slack_per_frame = 0.0005;
    double level = 0, slack = first_slack;
    int steady = -1;
    for (int ran = 0; ran < most_frames; ran += STEP) {
        const GfImage *screen = gf_run(machine, STEP, error) ? gf_machine_screen(machine, error) : NULL;
        if (!screen)
            return false;
        double now = brightness(screen);
        if (!is_the_games(screen, sight)) {
            steady = -1;
        } else if (steady < 0 || now > level * (1 + slack) || level > now * (1 + slack)) {
            steady = 0;
            level = now;
            slack += slack_per_frame * ran;
        } else if ((steady += STEP) >= GF_STEADY_FRAMES) {
            return true;
        }
    }
    return gf_fail(error,
                   "the game had shown no lasting picture by frame %d; if it waits for a button first, "
                   "give that with --input",
                   gf_frame(machine));
}

/* A flat colour is the last resort: it is taken if the wait for anything better ends on one. */
static bool find_first_picture(GfMachine *machine, Sight *sight, GfError *error) {
    int start = gf_frame(machine);
    if (settle(machine, sight, LONGEST_BOOT, error))
        return true;
    sight->takes_flat = true;
    const GfImage *last =
        gf_frame(machine) == start + LONGEST_BOOT ? gf_machine_screen(machine, &(GfError){0}) : NULL;
    if (!last || !gf_image_is_blank(last) || !is_the_games(last, sight) ||
        !gf_machine_seek(machine, start, error))
        return false;
    gf_machine_forget_future(machine);
    return settle(machine, sight, LONGEST_BOOT, error);
}

typedef struct {
    GfMachine *machine;
    GfSnapshot *start;
    GfImage *idle; /* what no input gives */
} Round;

typedef struct {
    const char *buttons;
    size_t changed; /* pixels */
} Effect;

/* NULL if the console lacks the buttons, or the game crashes: a first test has to pass. */
static const GfImage *play(const Round *round, const char *buttons, bool is_held) {
    GfMachine *machine = round->machine;
    GfError error;
    if (!gf_snapshot_load(machine, round->start, &error))
        return NULL;
    int end = gf_frame(machine) + GF_MOVE_FRAMES;
    bool pressed = !buttons || (is_held ? gf_hold(machine, buttons, &error)
                                        : gf_press(machine, buttons, GF_PRESS_FRAMES, &error));
    return pressed && gf_run(machine, end - gf_frame(machine), &error) ? gf_machine_screen(machine, &error)
                                                                       : NULL;
}

static size_t count_changes(const GfImage *a, const GfImage *b) {
    if (a->width != b->width || a->height != b->height)
        return gf_image_area(a);
    size_t changed = 0;
    for (size_t i = 0; i < gf_image_area(a); i++)
        changed += a->pixels[i] != b->pixels[i];
    return changed;
}

/* A later choice must do clearly more than an earlier one. A press may well lead through a blank screen. */
static Effect strongest(const Round *round, const char *const *choices, bool is_held) {
    Effect best = {0};
    for (; *choices; choices++) {
        const GfImage *screen = play(round, *choices, is_held);
        bool went_blank = screen && is_held && gf_image_is_blank(screen) && !gf_image_is_blank(round->idle);
        size_t changed = screen && !went_blank ? count_changes(screen, round->idle) : 0;
        if (changed > best.changed * 2)
            best = (Effect){*choices, changed};
    }
    return best;
}

/* A press that changes much of the screen has left a title or a menu. Failing that, steering says more. */
static GfSurveyMove choose(const Round *round, bool may_press, const Sight *sight) {
    Effect hold = strongest(round, holds, true);
    Effect press = may_press ? strongest(round, presses, false) : (Effect){0};
    bool leads_on = press.changed > hold.changed * 2 && press.changed > gf_image_area(round->idle) / 16;
    if (press.buttons && (leads_on || !hold.buttons)) {
        GfError error;
        play(round, press.buttons, false);
        int pressed_at = gf_frame(round->machine) - GF_MOVE_FRAMES + GF_PRESS_FRAMES + RELEASE_FRAMES;
        if (settle(round->machine, sight, LONGEST_LOAD, &error))
            return (GfSurveyMove){press.buttons, false, .run = gf_frame(round->machine) - pressed_at};
    }
    /* Some buttons act only while they are down. */
    if (!hold.buttons)
        hold = strongest(round, presses, true);
    return (GfSurveyMove){hold.buttons, true, .run = GF_MOVE_FRAMES};
}

/* Leaves the machine after a press, and else where it was. The move has no buttons if none does anything. */
static bool find_move(GfMachine *machine, bool may_press, const Sight *sight, GfSurveyMove *move,
                      GfError *error) {
    Round round = {machine, gf_snapshot_take(machine, error), NULL};
    if (!round.start)
        return false;
    const GfImage *idle = play(&round, NULL, false);
    round.idle = idle ? gf_image_copy(idle) : NULL;
    *move = idle ? choose(&round, may_press, sight) : (GfSurveyMove){.is_held = true};
    bool is_back = !move->is_held || gf_snapshot_load(machine, round.start, error);
    gf_image_free(round.idle);
    gf_snapshot_free(round.start);
    return is_back;
}

bool gf_survey(GfMachine *machine, const GfFirmware *firmware, GfSurvey *survey, GfError *error) {
    Sight sight = {firmware, false};
    if (!gf_run(machine, GF_MAX(firmware->frames - gf_frame(machine), 0), error) ||
        !find_first_picture(machine, &sight, error))
        return false;
    *survey = (GfSurvey){.settled = gf_frame(machine) - GF_STEADY_FRAMES, .rest = GF_STEADY_FRAMES};
    GfSnapshot *last = gf_snapshot_take(machine, &(GfError){0});
    if (!last)
        return true;
    gf_machine_explain_crashes(machine, false);
    int wait = survey->rest;
    bool is_well = true;
    for (int idle_rounds = 0; is_well && idle_rounds < MOST_ROUNDS;) {
        GfSurveyMove move;
        is_well = find_move(machine, survey->move_count < GF_MOST_MOVES - 1, &sight, &move, error);
        if (is_well && move.buttons) {
            move.wait = wait;
            survey->moves[survey->move_count++] = move;
            survey->rest = wait = 0;
            gf_snapshot_free(last);
            last = gf_snapshot_take(machine, error);
            is_well = last && (!move.is_held || gf_hold(machine, move.buttons, error));
            if (move.is_held)
                break;
        } else if (is_well) {
            /* Once the game has answered, a long silence is no intro. */
            idle_rounds += survey->move_count ? MOST_ROUNDS / 2 : 1;
            wait += ROUND_FRAMES;
            if (!gf_run(machine, ROUND_FRAMES, error))
                break;
        }
    }
    gf_machine_explain_crashes(machine, true);
    if (is_well && wait)
        is_well = gf_snapshot_load(machine, last, error);
    gf_snapshot_free(last);
    return is_well;
}
