/* The budgets on frames' loads and on lag. Both hold what a console would do. */
#pragma once

#include "check/budget/limit.h"

bool gf_check_frame_budget(const GfBudget *budget, GfError *error);
bool gf_check_lag_budget(const GfBudget *budget, GfError *error);
