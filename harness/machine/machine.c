/* Opening, powering and closing. */
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "machine/breakpoints.h"
#include "machine/events.h"
#include "machine/fault/crash_rules.h"
#include "machine/fault/hazards.h"
#include "machine/ram_layout.h"
#include "machine/timeline/seek.h"
#include "machine/unwritten/judge.h"

#define BATTERY_LIMIT (4 * GF_MIB)

static const char *const region_names[] = {[GF_NTSC] = "ntsc", [GF_PAL] = "pal", NULL};
static bool one_is_open;

/* The console to take a ROM for if it has no header: only the user's word on the emulator says. */
static const GfConsole *fallback_console(const GfMachineDesc *desc) {
    for (const GfAdapter *const *adapter = gf_adapters; desc->emulator && *adapter; adapter++)
        if (strcasecmp((*adapter)->name, desc->emulator) == 0)
            return (*adapter)->console;
    return desc->core ? &gf_console_other : NULL;
}

static bool choose_region(GfMachine *machine, const char *name, GfError *error) {
    const GfRom *rom = machine->rom;
    int region = GF_NTSC;
    if (name)
        region = gf_index_of(region_names, name);
    else if (rom->console->region)
        region = (int)rom->console->region(rom->data, rom->size);
    if (region < 0)
        return gf_error_unknown(error, "region", name, region_names);
    if (rom->console->timing[region].hertz == 0)
        return gf_error(error, "the %s has no region \"%s\"; leave the region out", rom->console->name, name);
    machine->desc.region = (GfRegion)region;
    return true;
}

static void copy_settings(GfMachine *machine, const GfMachineDesc *desc) {
    char **options = NULL;
    for (const char *const *option = desc->options; option && *option; option++)
        arrput(options, gf_strdup(*option));
    arrput(options, NULL);
    machine->desc = (GfEmulatorDesc){.core = gf_strdup(desc->core),
                                     .model = gf_strdup(desc->model),
                                     .slot = gf_strdup(desc->slot),
                                     .options = (const char *const *)options,
                                     .sink = gf_machine_take_events,
                                     .is_inner_jump = gf_machine_is_inner_jump,
                                     .user = machine};
}

static void forbid_assert_screens(GfMachine *machine) {
    uint32_t *entries = NULL;
    for (const char *const *name = machine->rom->console->fatal_functions; name && *name; name++)
        gf_symbols_entries(machine->symbols, *name, &entries, NULL);
    gf_machine_forbid_calls(machine, entries, true);
    arrfree(entries);
}

static bool find_tick_function(GfMachine *machine, const char *name, GfError *error) {
    machine->tick_function = gf_strdup(name);
    if (!name || gf_symbols_all_entries(machine->symbols, name, &machine->tick_entries, error))
        return true;
    return gf_error_prefix(error, "the option `tick`");
}

static bool load(GfMachine *machine, const GfMachineDesc *desc, GfError *error) {
    copy_settings(machine, desc);
    if (desc->allow_crash && !gf_allow_crash(machine, desc->allow_crash, error))
        return false;
    if (desc->allow_hazard && !gf_allow_hazard(machine, desc->allow_hazard, NULL, error))
        return false;
    if (!gf_ram_fill_parse(desc->ram, &machine->desc.ram, error))
        return false;
    machine->desc.video_ram = machine->desc.ram;
    machine->desc.rom = machine->rom = gf_rom_load(desc->rom, fallback_console(desc), error);
    if (!machine->rom || !choose_region(machine, desc->region, error))
        return false;
    const GfConsole *console = machine->rom->console;
    if ((desc->model || desc->slot) && strcmp(console->id, "msx") != 0)
        return gf_error(error, "%s is not for the MSX, so it has no model or slot to choose", desc->rom);
    machine->adapter = gf_adapter_choose(console, desc->emulator, desc->core, error);
    if (!machine->adapter)
        return gf_error_prefix(error, "%s", desc->rom);
    if (desc->battery) {
        machine->desc.battery =
            gf_read_file(desc->battery, BATTERY_LIMIT, &machine->desc.battery_size, error);
        if (!machine->desc.battery)
            return false;
    }
    machine->symbols = gf_symbols_load(machine->rom, desc->symbols, error);
    if (!machine->symbols)
        return false;
    if (!find_tick_function(machine, desc->tick, error))
        return false;
    machine->desc.layout = gf_ram_layout_make(machine->symbols);
    forbid_assert_screens(machine);
    machine->info = (GfMachineInfo){.rom = machine->rom->path,
                                    .console = console->id,
                                    .region = region_names[machine->desc.region],
                                    .frame_cycles = console->timing[machine->desc.region].frame_cycles};
    return true;
}

GfMachine *gf_open(const GfMachineDesc *desc, GfError *error) {
    if (one_is_open) {
        gf_error(error, "a process runs one machine at a time; call gf_close on the first");
        return NULL;
    }
    if (!desc->rom) {
        gf_error(error, "the machine's description names no ROM");
        return NULL;
    }
    one_is_open = true;
    GfMachine *machine = gf_alloc(1, sizeof *machine);
    machine->explains_crashes = true;
    if (load(machine, desc, error) && gf_timeline_power_on(machine, error))
        return machine;
    gf_close(machine);
    return NULL;
}

void gf_close(GfMachine *machine) {
    if (!machine)
        return;
    gf_timeline_power_off(machine);
    gf_machine_drop_listeners(machine);
    gf_machine_drop_breakpoints(machine);
    gf_profiler_free(machine->ticks.profiler);
    free(machine->tick_function);
    arrfree(machine->tick_entries);
    if (machine->symbols)
        gf_symbols_free(machine->symbols);
    gf_ram_layout_free(&machine->desc.layout);
    gf_rom_free(machine->rom);
    free((void *)machine->desc.core);
    free((void *)machine->desc.model);
    free((void *)machine->desc.slot);
    free((void *)machine->desc.battery);
    gf_free_strings((char **)machine->desc.options);
    gf_log_clear(&machine->log);
    arrfree(machine->scheduled);
    gf_journal_free(&machine->journal);
    arrfree(machine->hooks);
    gf_image_free(machine->redrawn);
    arrfree(machine->awaited);
    gf_hazards_free(&machine->hazards);
    free(machine);
    one_is_open = false;
}

const GfMachineInfo *gf_info(const GfMachine *machine) {
    return &machine->info;
}

const GfConsole *gf_machine_console(const GfMachine *machine) {
    return machine->rom->console;
}

const GfRom *gf_machine_rom(const GfMachine *machine) {
    return machine->rom;
}

GfRegion gf_machine_region(const GfMachine *machine) {
    return machine->desc.region;
}

GfSymbols *gf_machine_symbols(const GfMachine *machine) {
    return machine->symbols;
}

GfEmulator *gf_machine_emulator(const GfMachine *machine) {
    return machine->emulator;
}
