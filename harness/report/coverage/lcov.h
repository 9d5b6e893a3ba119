/* Coverage in lcov's format, for genhtml, editors and CI services. */
#pragma once

#include "profile/coverage/coverage.h"

bool gf_lcov_write(const GfCoverage *coverage, const char *path, GfError *error);
