#include "cli/command.h"

GfMachine *gf_cli_open(const GfInvocation *call, int last_frame, GfError *error) {
    GfMachineDesc desc = call->machine;
    desc.rom = call->arguments[0];
    return gf_machine_open_until(&desc, call->input, call->replay, last_frame, error);
}

bool gf_cli_check_range(int from, int frames, GfError *error) {
    if (from > frames)
        return gf_error(error, "--from %d is after --frames %d, which is the last frame to run", from,
                        frames);
    return true;
}
