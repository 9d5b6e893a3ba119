/* The budgets on the load of each tick, and on ticks a second. Neither counts the boot. */
#pragma once

#include "check/budget/limit.h"

bool gf_check_tick_cycles(const GfBudget *budget, GfError *error);
bool gf_check_tick_rate(const GfBudget *budget, GfError *error);
