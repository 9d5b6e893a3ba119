/* The budgets on each frame of the Mega Drive's Z80: the time that the 68000 holds its bus, and its load. */
#pragma once

#include "check/budget/limit.h"

bool gf_check_z80_held(const GfBudget *budget, GfError *error);
bool gf_check_z80_busy(const GfBudget *budget, GfError *error);
