#include "starter/measure.h"

const GfImage *gf_screen_after(GfMachine *machine, int frames, GfError *error) {
    if (!gf_run(machine, frames, error))
        return NULL;
    return gf_machine_screen(machine, error);
}

static bool run_profiled(GfMachine *machine, GfProfile *profile, int frames, GfCycles *busy, GfError *error) {
    if (!gf_run(machine, frames, error))
        return false;
    if (!gf_profile_end(profile, error))
        return false;
    return gf_profile_cycles(profile, "console_busy", busy, error);
}

GfProfile *gf_measure_frames(GfMachine *machine, int frames, GfCycles *busy, GfError *error) {
    GfProfile *profile = gf_profile_begin(machine, NULL, error);
    if (!profile)
        return NULL;
    if (!run_profiled(machine, profile, frames, busy, error)) {
        gf_profile_free(profile);
        return NULL;
    }
    return profile;
}
