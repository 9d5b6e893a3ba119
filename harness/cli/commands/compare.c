#include <string.h>

#include "base/memory.h"
#include "check/test/out_files.h"
#include "cli/command.h"
#include "report/comparison.h"
#include "search/compare.h"

static GfCompareDesc desc = {.from = 1, .out_dir = GF_OUT_DEFAULT "/compare"};
static GfMachineDesc new_side;
static const char **views, *json_path;

static const GfOption options[] = {
    {"frames", 0, "N", "the last frame to run", .number = &desc.frames, .least = 1, .required = true},
    {"from", 0, "FRAME", "the first frame to compare and measure (default 1)", .number = &desc.from,
     .least = 1},
    {"view", 0, "NAME", "compare only this view, or \"sound\"; may be repeated", .list = &views},
    {"out", 0, "DIR", "where the pictures go (default: " GF_OUT_DEFAULT "/compare)", .text = &desc.out_dir,
     .path = GF_FOLDER},
    {"json", 0, "FILE", "write the differences and every figure as JSON", .text = &json_path,
     .path = GF_OUTPUT_FILE},
    {"new-emulator", 0, "NAME", "run NEW in this emulator", .text = &new_side.emulator},
    {"new-core", 0, "FILE", "run NEW in this libretro core", .text = &new_side.core, .path = GF_INPUT_FILE},
    {"new-symbols", 0, "FILE", "NEW's symbols, where --symbols names OLD's", .text = &new_side.symbols,
     .path = GF_INPUT_FILE},
    {0},
};

static GfMachine *open_side(int side, void *user, GfError *error) {
    const GfInvocation *call = user;
    GfMachineDesc old_side = call->machine;
    old_side.rom = call->arguments[GF_OLD];
    /* --symbols holds for both only if they are one ROM. */
    if (strcmp(old_side.rom, call->arguments[GF_NEW]) != 0)
        new_side.rom = call->arguments[GF_NEW];
    GfMachineDesc own = gf_machine_desc_overlay(&old_side, side == GF_NEW ? &new_side : &(GfMachineDesc){0});
    GfMachine *machine = gf_machine_open_with_input(&own, call->input, call->replay, error);
    gf_machine_desc_free(&own);
    return machine;
}

static bool report(const GfComparison *comparison, GfError *error) {
    if (json_path && !gf_comparison_write_json(comparison, json_path, error))
        return false;
    gf_comparison_print(comparison, desc.from, desc.out_dir);
    if (!gf_comparison_is_alike(comparison))
        return gf_fail_silently(error, GF_FAILED);
    return true;
}

static bool run(const GfInvocation *call, GfError *error) {
    if (!gf_cli_check_range(desc.from, desc.frames, error))
        return false;
    arrput(views, NULL);
    desc.views = views;
    desc.open = open_side;
    desc.user = (void *)call;
    GfComparison comparison;
    bool ok = gf_compare(&desc, &comparison, error);
    if (ok)
        ok = report(&comparison, error);
    gf_comparison_free(&comparison);
    return ok;
}

const GfCommand gf_command_compare = {
    .name = "compare",
    .arguments = "OLD NEW",
    .summary = "find the first frame at which two builds differ, and their cycle changes",
    .least_arguments = 2,
    .most_arguments = 2,
    .runs_rom = true,
    .options = options,
    .run = run,
};
