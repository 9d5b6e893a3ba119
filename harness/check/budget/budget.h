/* What the Lua binding and the commands need of budgets, beyond gf_budget. */
#pragma once

#include <goldframe/profile.h>

/* Reads a text such as "90%" or "12.5%", with nothing after it. */
bool gf_parse_percent(const char *text, double *percent);
/* What "100%" is for the budget of this name, in its CPU's cycles; 0 if its limit is not in cycles. */
int gf_budget_frame_cycles(const GfProfile *profile, const char *name);
/* The one figure that a budget such as "lag_frames" limits. False for any other name, and if the profile did
   not measure it. */
bool gf_budget_figure(const GfProfile *profile, const char *name, int64_t *figure);
