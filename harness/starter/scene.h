/* One stop on the way into a game: what its buttons do, and how much it looks like play. */
#pragma once

#include "starter/steering.h"

/* A button that may lead on from a title or a menu. No direction is one, so a menu's first item comes first.
 */
typedef struct {
    const char *buttons;
    int reluctance; /* 0 for those that usually confirm, and more for those that may go back */
    bool is_action; /* it may also jump, fire or drive */
} GfPress;

enum { GF_MOST_PRESSES = 6 };

/* Ended by NULL buttons. */
const GfPress *gf_presses_of(const GfConsole *console);

typedef struct {
    bool is_known;
    bool does_something;
    bool stays; /* the scene's code runs on, and so does most of its picture */
    bool pauses;
    int new_branches;
} GfPressEffect;

typedef struct {
    GfMachine *machine;
    const GfBranchSet *known; /* the code of the stops so far */
    GfSnapshot *start;
    GfAttempt idle;
    GfPressEffect effects[GF_MOST_PRESSES];
} GfScene;

/* Saves the machine's state, and tries no input. Fails if the game crashes in that. */
bool gf_scene_open(GfScene *scene, GfMachine *machine, const GfBranchSet *known);
void gf_scene_close(GfScene *scene);
/* Tries the console's press of that number, once. */
const GfPressEffect *gf_scene_press(GfScene *scene, int press);

/* For a menu whose first item leads nowhere, as when "OK" comes last: the tap of a direction, and the press
   after it, that reach most new code. Fails if none reaches much. */
bool gf_scene_find_other_item(GfScene *scene, const char **direction, int *press);

/* The signs that a scene is play. */
typedef struct {
    GfSteering steering;
    GfBranchSet idle_code;
    bool pauses;
    bool leads_on; /* a confirming button leaves it, as it would a menu */
} GfPlaySigns;

/* Where no direction moves anything, `is_thorough` also holds each action button. */
GfPlaySigns gf_scene_signs(GfScene *scene, bool is_thorough);
/* Whether a later scene is more likely to be play than an earlier one. */
bool gf_signs_are_better(const GfPlaySigns *later, const GfPlaySigns *earlier);
bool gf_signs_are_of_one_scene(const GfPlaySigns *later, const GfPlaySigns *earlier);
/* Whether the pad moves something as it would a player, and as few menus let it. */
bool gf_signs_show_player(const GfPlaySigns *signs);
