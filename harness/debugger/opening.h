/* Where a debugger first stands in a test: at the instruction or the frame of its first failure. */
#pragma once

#include "debugger/debugger.h"
#include "runner/open_test.h"

/* The debugger has just been opened on the test's machine. */
bool gf_debugger_go_to_failure(GfDebugger *debugger, const GfOpenTest *test, GfError *error);
