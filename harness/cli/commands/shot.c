#include <goldframe/scroll.h>

#include "base/memory.h"
#include "cli/command.h"
#include "machine/fault/end_checks.h"
#include "report/hazards.h"

static int frames;
static bool marks;
static const char *output, *view = "screen";

static const GfOption options[] = {
    {"frames", 0, "N", "the last frame to run", .number = &frames, .least = 1, .required = true},
    {"output", 'o', "FILE", "the PNG file to write", .text = &output, .path = GF_OUTPUT_FILE,
     .required = true},
    {"view", 0, "NAME", "screen (default), palette, tiles, sprites, a plane or a page", .text = &view},
    {"marks", 0, NULL, "on a plane, outline what is visible and tint what the last frame changed",
     .flag = &marks},
    {0},
};

static GfImage *run_to_picture(GfMachine *machine, GfError *error) {
    if (!gf_run(machine, frames, error))
        return NULL;
    if (marks)
        return gf_view_marked(machine, view, GF_SHOW_VISIBLE | GF_SHOW_WRITTEN, error);
    return gf_view(machine, view, error);
}

/* The picture of a game that has just hung is saved all the same, since it shows where. */
static bool save_picture(GfMachine *machine, GfError *error) {
    GF_AUTO GfImage *image = run_to_picture(machine, error);
    if (!image)
        return false;
    if (!gf_image_save(image, output, error))
        return false;
    return gf_machine_check_end(machine, GF_SPEND_MACHINE, error);
}

static bool run(const GfInvocation *call, GfError *error) {
    GfMachine *machine = gf_cli_open(call, frames, error);
    if (!machine)
        return false;
    bool saved = save_picture(machine, error);
    gf_print_hazards(machine);
    gf_close(machine);
    return saved;
}

const GfCommand gf_command_shot = {
    .name = "shot",
    .arguments = "ROM",
    .summary = "save one picture of the screen or of video memory",
    .least_arguments = 1,
    .most_arguments = 1,
    .runs_rom = true,
    .options = options,
    .run = run,
};
