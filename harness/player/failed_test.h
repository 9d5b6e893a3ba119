/* Runs tests in this process, and keeps the machine of the first that fails. Its journal holds all that the
   test did, memory writes and resets too, so it can go to any of the test's frames. */
#pragma once

#include "machine/machine.h"
#include "player/panels.h"
#include "runner/plan.h"

typedef struct {
    GfPlan plan;
    GfScript *script;
    GfMachine *machine;
    GfMachineDesc desc;
    int frame; /* of the first failure, or else the test's last */
    bool has_failed;
    char *message;
} GfOpenTest;

/* If just one test is selected, it is opened even though it passes. A failed golden's stored picture and its
   difference go to the panels. Close the test even if this fails. */
bool gf_test_open(GfOpenTest *test, const GfRunDesc *run, GfPanels *panels, GfError *error);
void gf_test_close(GfOpenTest *test);
