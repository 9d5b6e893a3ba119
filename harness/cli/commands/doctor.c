#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "cli/command.h"
#include "cli/player_path.h"
#include "starter/abilities.h"

static const char *core;

static const GfOption options[] = {
    {"core", 0, "FILE", "try this libretro core, and no other emulator", .text = &core},
    {0},
};

typedef struct {
    int found, faulty;
} Tally;

/* Says whether it does all that its adapter claims. */
static bool print_abilities(const json_t *abilities) {
    size_t i;
    const json_t *ability;
    bool is_sound = true;
    fputs("  works:", stdout);
    json_array_foreach (abilities, i, ability)
        if (json_is_true(json_object_get(ability, "works")))
            printf("%s %s", i ? "," : "", gf_json_string(ability, "name"));
    putchar('\n');
    json_array_foreach (abilities, i, ability) {
        if (json_is_true(json_object_get(ability, "works")))
            continue;
        bool is_fault = json_is_true(json_object_get(ability, "expected"));
        printf("  %s %s: %s\n", is_fault ? "BROKEN" : "lacks", gf_json_string(ability, "name"),
               gf_json_string(ability, "loss"));
        if (is_fault)
            printf("    %s\n", gf_json_string(ability, "why"));
        is_sound &= !is_fault;
    }
    return is_sound;
}

static void examine(const GfAdapter *adapter, Tally *tally) {
    GF_AUTO char *path = core ? gf_strdup(core) : adapter->find();
    bool is_default = strcmp(adapter->name, adapter->console->default_emulator) == 0;
    printf("%s (%s%s): ", adapter->name, adapter->console->name, is_default ? ", the default" : "");
    if (!path) {
        printf("not found\n  to get it, %s\n", adapter->how_to_get);
        return;
    }
    GfError error;
    json_auto_t *findings = gf_try_emulator(adapter, core, &error);
    if (findings)
        printf("version %s\n  %s\n", gf_json_string(findings, "version"), path);
    else
        printf("DOES NOT RUN\n  %s\n  %s\n", path, error.message);
    tally->found++;
    if (findings && print_abilities(json_object_get(findings, "abilities")))
        return;
    printf("  for a build that works, %s\n", adapter->how_to_get);
    tally->faulty++;
}

static bool examine_core(Tally *tally, GfError *error) {
    for (const GfConsole *const *console = gf_consoles; *console; console++) {
        const GfAdapter *adapter = gf_adapter_choose(*console, NULL, core, error);
        if (!adapter)
            return false;
        if (adapter->console == *console)
            examine(adapter, tally);
    }
    if (!tally->found)
        printf("%s loads, but goldframe has no adapter for it, and no ROM to try it with.\n"
               "  It can give the screen and system RAM, but no views or cycles, and crashes go unseen.\n",
               core);
    return true;
}

static void examine_installed(Tally *tally) {
    for (const GfAdapter *const *adapter = gf_adapters; *adapter; adapter++) {
        if ((*adapter)->console->trial) {
            examine(*adapter, tally);
            putchar('\n');
        }
    }
    GfError error;
    GF_AUTO char *player = gf_player_path(&error);
    printf("play: %s\n", player ? player : error.message);
}

static bool run(const GfInvocation *call, GfError *error) {
    (void)call;
    Tally tally = {0};
    puts("goldframe " GF_VERSION "\n");
    if (core && !examine_core(&tally, error))
        return false;
    if (!core)
        examine_installed(&tally);
    if (tally.faulty)
        return gf_fail(error, "%d of %d emulators failed their trial", tally.faulty, tally.found);
    return core || tally.found || gf_error(error, "no emulator was found; install one of those above");
}

const GfCommand gf_command_doctor = {
    .name = "doctor",
    .arguments = "",
    .summary = "try each installed emulator, and say what it can do",
    .options = options,
    .run = run,
};
