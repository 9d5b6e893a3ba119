/* One test of a plan: its machine, and its entry in the results. */
#include <stdio.h>

#include "base/draft.h"
#include "base/memory.h"
#include "base/text.h"
#include "runner/plan.h"

const GfScriptRom *gf_job_rom(const GfJob *job) {
    return &gf_script_plan(job->file->script)->roms[job->test->rom];
}

static const char *either(const char *first, const char *second) {
    return first ? first : second;
}

GfMachineDesc gf_job_machine(const GfRunDesc *desc, const GfJob *job) {
    const GfMachineDesc *run = &desc->machine, *file = &gf_job_rom(job)->desc;
    const char **options = NULL;
    for (const char *const *option = file->options; option && *option; option++)
        arrput(options, *option);
    for (const char *const *option = run->options; option && *option; option++)
        arrput(options, *option);
    arrput(options, NULL);
    /* A file's symbols belong to its own ROM, and its core to its own emulator. */
    const GfMachineDesc *engine = run->emulator || run->core ? run : file;
    return (GfMachineDesc){.rom = either(run->rom, file->rom),
                           .symbols = either(run->symbols, run->rom ? NULL : file->symbols),
                           .emulator = engine->emulator,
                           .core = engine->core,
                           .region = either(run->region, file->region),
                           .battery = either(run->battery, file->battery),
                           .allow_crash = either(run->allow_crash, file->allow_crash),
                           .options = options};
}

static void put_argument(FILE *out, const char *flag, const char *value) {
    if (!value)
        return;
    GF_AUTO char *quoted = gf_shell_quote(value);
    fprintf(out, " %s%s", flag, quoted);
}

static char *rerun_command(const GfRunDesc *desc, const GfJob *job) {
    GfDraft draft;
    FILE *out = gf_draft_begin(&draft);
    const GfMachineDesc *machine = &desc->machine;
    fputs("goldframe test", out);
    put_argument(out, job->file->path[0] == '-' ? "./" : "", job->file->path);
    put_argument(out, "--exact -k ", job->test ? job->test->name : NULL);
    put_argument(out, "--golden ", desc->golden_dir);
    put_argument(out, "--rom ", machine->rom);
    put_argument(out, "--symbols ", machine->symbols);
    put_argument(out, "--emulator ", machine->emulator);
    put_argument(out, "--core ", machine->core);
    put_argument(out, "--region ", machine->region);
    put_argument(out, "--battery ", machine->battery);
    put_argument(out, "--allow-crash ", machine->allow_crash);
    put_argument(out, "--input ", desc->input);
    put_argument(out, "--replay ", desc->replay);
    for (const char *const *option = machine->options; option && *option; option += 2) {
        GF_AUTO char *pair = gf_format("%s=%s", option[0], option[1]);
        put_argument(out, "--option ", pair);
    }
    return gf_draft_end(&draft);
}

void gf_job_conclude(const GfRunDesc *desc, GfJob *job, json_t *outcome) {
    const GfTestFile *file = job->file;
    GF_AUTO char *rerun = rerun_command(desc, job);
    job->result =
        json_pack("{so si so so so so sf ss}", "file", gf_json_text(file->path), "line",
                  job->test ? job->test->line : 1, "suite", gf_json_text(file->suite), "name",
                  gf_json_text(job->test ? job->test->name : "(the whole file)"), "golden_dir",
                  gf_json_text(file->golden_dir), "rerun", gf_json_text(rerun), "seconds", 0.0, "output", "");
    json_object_update_new(job->result, outcome);
}

json_t *gf_outcome_of(const char *status, const char *message) {
    return json_pack("{ss s[o]}", "status", status, "messages", gf_json_text(message));
}
