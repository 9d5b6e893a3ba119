/* What the checks on single pictures and on sequences share. */
#pragma once

#include <goldframe/golden.h>

#include "check/test/goldens.h"

/* For a golden that did not decode, with the reason in `error`. True if an update may replace it. */
bool gf_golden_excuse_damage(const GfChecks *checks, const GfGolden *golden, GfError *error);
