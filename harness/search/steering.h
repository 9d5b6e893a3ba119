/* Tells play from a menu, by what the pad does. */
#pragma once

#include "machine/machine.h"

/* Whether opposite directions, held from here, lead to pictures that keep moving apart. A menu's cursor takes
   a step or two, and a background that moves by itself is the same in both. It plays on copies. */
bool gf_pad_steers(GfMachine *machine, bool *steers, GfError *error);
