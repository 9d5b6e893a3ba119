#include <string.h>

#include "base/memory.h"
#include "check/test/out_files.h"
#include "cli/command.h"
#include "report/comparison.h"
#include "search/compare.h"

static GfCompareDesc desc = {.from = 1, .out_dir = GF_OUT_DEFAULT "/compare"};
static GfMachineDesc new_side;
static int frames, ticks;
static const char **views, *json_path;

static const GfOption options[] = {
    {"frames", 0, "N", "the last frame to run", .number = &frames, .least = 1},
    {"ticks", 0, "N", "the last tick to run, in place of --frames: --from and --input then count ticks",
     .number = &ticks, .least = 1},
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

static void describe_sides(const GfInvocation *call) {
    GfMachineDesc old_side = call->machine;
    old_side.rom = call->arguments[GF_OLD];
    /* --symbols holds for both only if they are one ROM. */
    if (strcmp(old_side.rom, call->arguments[GF_NEW]) != 0)
        new_side.rom = call->arguments[GF_NEW];
    desc.machines[GF_OLD] = gf_machine_desc_copy(&old_side);
    desc.machines[GF_NEW] = gf_machine_desc_overlay(&old_side, &new_side);
    desc.input = call->input;
    desc.replay = call->replay;
}

static bool choose_range(GfError *error) {
    if (!frames == !ticks)
        return gf_error(error, frames ? "give --frames or --ticks, and not both"
                                      : "compare needs --frames N, or --ticks N");
    desc.counts_ticks = ticks > 0;
    desc.last = frames + ticks;
    if (desc.counts_ticks && desc.from > ticks)
        return gf_error(error, "--from %d is after --ticks %d, which is the last tick to run", desc.from,
                        ticks);
    return gf_cli_check_range(desc.from, desc.last, error);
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
    if (!choose_range(error))
        return false;
    arrput(views, NULL);
    desc.views = views;
    describe_sides(call);
    GfComparison comparison;
    bool ok = gf_compare(&desc, &comparison, error);
    if (ok)
        ok = report(&comparison, error);
    gf_comparison_free(&comparison);
    for (int side = 0; side < GF_SIDES; side++)
        gf_machine_desc_free(&desc.machines[side]);
    return ok;
}

const GfCommand gf_command_compare = {
    .name = "compare",
    .arguments = "OLD NEW",
    .summary = "find the first frame or tick at which two builds differ, and their cycle changes",
    .least_arguments = 2,
    .most_arguments = 2,
    .runs_rom = true,
    .options = options,
    .run = run,
};
