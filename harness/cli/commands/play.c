#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/player_path.h"
#include "player/request.h"

static const char *request[GF_PLAY_MACHINE], *rom;
static int from, frames;
static bool exact, sound;

static const GfOption options[] = {
    {"record", 0, "FILE", "save the play: as a test if the name ends in _test.lua, else as a replay",
     .text = &request[GF_PLAY_RECORD], .path = GF_OUTPUT_FILE},
    {"sound", 0, NULL, "give the recorded test a golden of all its sound", .flag = &sound},
    {"from", 0, "FRAME", "start paused at this frame", .number = &from, .least = 1},
    {"frames", 0, "N", "close after this frame", .number = &frames, .least = 1},
    {"idle", 0, "NAME", "count all time in this function as waiting", .text = &request[GF_PLAY_IDLE]},
    {"filter", 'k', "TEXT", "of tests: run only those whose name holds the text",
     .text = &request[GF_PLAY_FILTER]},
    {"exact", 0, NULL, "of tests: the text of -k is a whole name", .flag = &exact},
    {"golden", 0, "DIR", "of tests: their goldens", .text = &request[GF_PLAY_GOLDEN], .path = GF_FOLDER},
    {"rom", 0, "FILE", "of tests: run this ROM in place of theirs", .text = &rom, .path = GF_INPUT_FILE},
    {0},
};

static bool run(const GfInvocation *call, GfError *error) {
    if (frames && !gf_cli_check_range(from, frames, error))
        return false;
    GF_AUTO char *program = gf_player_path(error);
    if (!program)
        return gf_error_prefix(error, "goldframe play");
    GF_AUTO char *from_text = gf_format("%d", from);
    GF_AUTO char *frames_text = gf_format("%d", frames);
    request[GF_PLAY_PROGRAM] = program;
    request[GF_PLAY_VERSION] = GF_VERSION;
    request[GF_PLAY_TARGET] = call->arguments[0];
    request[GF_PLAY_INPUT] = call->input;
    request[GF_PLAY_REPLAY] = call->replay;
    request[GF_PLAY_FROM] = from_text;
    request[GF_PLAY_FRAMES] = frames_text;
    request[GF_PLAY_SOUND] = sound ? "yes" : NULL;
    request[GF_PLAY_EXACT] = exact ? "yes" : NULL;

    GfMachineDesc machine = call->machine;
    machine.rom = rom;
    g_auto(GStrv) machine_arguments = gf_machine_desc_arguments(&machine);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < GF_COUNT(request); i++)
        g_strv_builder_add(builder, request[i] ? request[i] : "");
    g_strv_builder_addv(builder, (const char **)machine_arguments);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    execv(program, arguments);
    return gf_error(error, "cannot start %s: %s", program, strerror(errno));
}

const GfCommand gf_command_play = {
    .name = "play",
    .arguments = "ROM|TEST",
    .summary = "play a ROM in a window and record it, or open a test where it fails",
    .least_arguments = 1,
    .most_arguments = 1,
    .runs_rom = true,
    .is_unguarded = true,
    .options = options,
    .run = run,
};
