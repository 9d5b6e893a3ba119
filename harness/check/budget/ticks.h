/* The budgets on the load of each tick, and on ticks a second. Neither counts the boot. */
#pragma once

#include "check/budget/limit.h"
#include "profile/ticks/tick.h"

bool gf_check_tick_cycles(const GfBudget *budget, GfError *error);
bool gf_check_tick_rate(const GfBudget *budget, GfError *error);

/* Stands for the part of a tick that began before the profile did, which may already be too much. */
GfTick gf_tick_lead_in(const GfProfile *profile);
/* Ticks a second, as the budget on "tick_rate" counts them: with the blanks that a console would miss. */
double gf_console_tick_rate(const GfProfile *profile);
