#include "search/compare_ticks.h"

#include <goldframe/profile.h>

#include "base/memory.h"
#include "machine/replay.h"
#include "machine/ticks.h"

static void append_spans(GfSpan **list, GfSpan **moved) {
    for (ptrdiff_t i = 0; i < arrlen(*moved); i++)
        arrput(*list, (*moved)[i]);
    arrfree(*moved);
}

/* A crash is for the comparison to meet. */
static bool count_frames_in_ticks(GfMachine *old, GfReplay *replay, int ticks, GfError *error) {
    if (!gf_machine_begin_replay(old, replay, error))
        return false;
    gf_machine_explain_crashes(old, false);
    if (!gf_tick(old, ticks, error) && error->kind != GF_ERROR_CRASH)
        return false;
    replay->ticks = gf_spans_in_ticks(gf_machine_input_spans(old), gf_machine_ticks(old));
    arrfree(replay->frames);
    return true;
}

static bool read_file(const GfTickInputDesc *input, GfReplay *replay, GfError *error) {
    GfMachine *old = gf_open(input->old, error);
    if (!old)
        return false;
    bool is_read = gf_replay_load(gf_machine_console(old), input->replay, replay, error);
    if (is_read && replay->frames && !replay->ticks)
        is_read = count_frames_in_ticks(old, replay, input->ticks, error);
    gf_close(old);
    return is_read;
}

/* Plain numbers in --input count ticks too. */
static bool add_flag(GfMachine *machine, const char *spans, GfReplay *replay, GfError *error) {
    GfSpan *frames_of_file = g_steal_pointer(&replay->frames);
    bool is_read = gf_replay_read(gf_machine_console(machine), spans, NULL, replay, error);
    append_spans(&replay->ticks, &replay->frames);
    replay->frames = frames_of_file;
    return is_read;
}

GfMachine *gf_open_in_ticks(const GfMachineDesc *desc, const GfTickInputDesc *input, GfSpan **flat,
                            GfError *error) {
    g_auto(GfReplay) replay = {0};
    if (input->replay && !read_file(input, &replay, error))
        return NULL;
    GfMachine *machine = gf_open(desc, error);
    if (!machine)
        return NULL;
    if (!add_flag(machine, input->input, &replay, error) ||
        !gf_machine_begin_replay(machine, &replay, error)) {
        gf_close(machine);
        return NULL;
    }
    *flat = gf_spans_flatten(replay.ticks);
    return machine;
}
