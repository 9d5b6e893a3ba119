/* The options that `test` and `merge` share, as rows of their tables. */
#pragma once

#include "cli/command.h"
#include "report/coverage/coverage.h"

#define GF_COVERAGE_FILE_OPTION(request)                                                \
    {                                                                                   \
        "coverage", 0, "FILE", "write which lines and functions ran, in lcov's format", \
            .text = &(request).lcov_path, .path = GF_OUTPUT_FILE                        \
    }
#define GF_COVERAGE_MIN_OPTION(request)                                                                   \
    {                                                                                                     \
        "coverage-min", 0, "PERCENT", "fail if less of the lines ran, or with no lines of the functions", \
            .text = &(request).minimum                                                                    \
    }
