#include "cli/pending.h"

static bool run(const GfInvocation *call, GfError *error) {
    (void)call;
    return gf_cli_take_pending(NULL, error);
}

const GfCommand gf_command_accept = {.name = "accept",
                                     .arguments = "",
                                     .summary = "take the pending goldens of a run",
                                     .options = gf_pending_options,
                                     .run = run};
