#include "emulator/openmsx/startup.h"

#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/template.h"
#include "base/text.h"
#include "console/msx/power_on.h"
#include "emulator/openmsx/checks.h"

extern const char gf_file_emulator_openmsx_msx_music_xml_in[];

char *gf_openmsx_find_program(void) {
    return g_find_program_in_path("openmsx");
}

bool gf_openmsx_plan_startup(GfOpenMsxStartup *startup, const GfEmulatorDesc *desc, GfError *error) {
    *startup = (GfOpenMsxStartup){.desc = desc, .program = gf_openmsx_find_program()};
    if (!startup->program)
        return gf_error(error, "openmsx is not on the PATH; " GF_OPENMSX_HOW_TO_GET);
    static const char *const names[] = {"machine", "mapper", "system_roms", "extension", "shortcuts", NULL};
    const char *shortcuts = "on";
    const char **values[] = {&startup->machine, &startup->mapper, &startup->system_roms, &startup->extension,
                             &shortcuts};
    for (const char *const *option = desc->options; *option; option += 2) {
        int index = gf_index_of(names, option[0]);
        if (index < 0)
            return gf_error_unknown(error, "openMSX option", option[0], names);
        *values[index] = option[1];
    }
    static const char *const switches[] = {"off", "on", NULL};
    if (gf_index_of(switches, shortcuts) < 0)
        return gf_error_unknown(error, "value of \"shortcuts\"", shortcuts, switches);
    startup->takes_shortcuts = gf_index_of(switches, shortcuts);
    if (startup->machine && desc->model)
        return gf_error(error, "give either model or the option \"machine\", which names a model too");
    return gf_msx_choose_hardware(desc->model, desc->slot, &startup->hardware, error);
}

static const char *const cbios_machines[] = {
    [GF_MSX1] = "C-BIOS_MSX1", [GF_MSX2] = "C-BIOS_MSX2", [GF_MSX2_PLUS] = "C-BIOS_MSX2+"};

bool gf_openmsx_start_empty(const GfOpenMsxStartup *startup, GfLink *link, GfByteView medium,
                            GfError *error) {
    GF_AUTO char *machine = gf_format("%s_JP", cbios_machines[startup->hardware.model]);
    if (!gf_openmsx_child_start(&link->child, startup->program, machine, medium, error))
        return false;
    if (!startup->takes_shortcuts && !gf_link_call(link, error, "refuse_plugin", ""))
        return false;
    if (startup->desc->region == GF_PAL && !gf_link_call(link, error, "add_european_roms", ""))
        return false;
    if (!startup->machine && !startup->extension)
        return true;
    /* openMSX picks ROMs from here by their checksums, so nothing else in the folder can change a run. */
    GF_AUTO char *usual = gf_format("%s/.openMSX/share/systemroms", getenv("HOME") ? getenv("HOME") : "");
    return gf_link_call(link, error, "add_system_roms", "s",
                        startup->system_roms ? startup->system_roms : usual);
}

static bool choose_machine(const GfOpenMsxStartup *startup, GfLink *link, GfError *error) {
    if (!startup->machine && startup->desc->region == GF_PAL)
        return gf_link_call(link, error, "use_pal_machine", "s", cbios_machines[startup->hardware.model]);
    if (!startup->machine)
        return true;
    if (gf_link_call(link, error, "use_machine", "s", startup->machine))
        return true;
    return gf_error_append(error, "; check the option \"machine\", and that its ROMs are in "
                                  "~/.openMSX/share/systemroms or the option \"system_roms\"");
}

static bool check_new_mapper(GfLink *link, const char *mapper, GfError *error) {
    if (!gf_link_call(link, error, "has_mapper", "s", mapper))
        return false;
    if (gf_link_reply_number(link))
        return true;
    return gf_error(error, "this cartridge has the mapper %s, which needs openMSX 20 or later", mapper);
}

static bool insert_medium(const GfOpenMsxStartup *startup, GfLink *link, GfError *error) {
    const GfRom *rom = startup->desc->rom;
    if (gf_msx_is_disk(rom->data, rom->size))
        return gf_link_call(link, error, "insert_disk", "");
    const char *mapper = startup->mapper ? startup->mapper : gf_msx_signed_mapper(rom->data, rom->size);
    if (mapper && gf_msx_is_new_mapper(mapper) && !check_new_mapper(link, mapper, error))
        return false;
    return gf_link_call(link, error, "insert_cartridge", "si", mapper, startup->hardware.is_in_subslot);
}

/* openMSX reads an extension only from a file whose name ends in .xml. A saved state then holds all of it. */
static bool insert_music(GfLink *link, GfError *error) {
    GF_AUTO char *config = gf_template_fill(gf_file_emulator_openmsx_msx_music_xml_in,
                                            (const char *const[]){"rom", GF_MSX_MUSIC_ROM, NULL});
    GF_AUTO char *path = NULL;
    int file = g_file_open_tmp("goldframe-XXXXXX.xml", &path, NULL);
    if (file < 0)
        return gf_error(error, "cannot make a file in %s", g_get_tmp_dir());
    close(file);
    bool is_inserted = gf_write_file(path, config, strlen(config), error);
    if (is_inserted)
        is_inserted = gf_link_call(link, error, "insert_extension", "s", path);
    unlink(path);
    return is_inserted;
}

static bool insert_extension(const GfOpenMsxStartup *startup, GfLink *link, const char *name,
                             GfError *error) {
    if (strcmp(name, GF_MSX_MUSIC_EXTENSION) == 0) {
        bool is_built_in = !startup->machine && startup->hardware.model == GF_MSX2_PLUS;
        return is_built_in ? true : insert_music(link, error);
    }
    if (gf_link_call(link, error, "insert_extension", "s", name))
        return true;
    gf_error_prefix(error, "cannot insert the extension \"%s\"", name);
    if (strcmp(name, "fmpac") == 0)
        return gf_error_append(error, "; \"" GF_MSX_MUSIC_EXTENSION
                                      "\" has the same chip, and needs no ROM of yours");
    return gf_error_append(error,
                           "; openMSX's folder of extensions has their names, such as ram512k and scc");
}

static bool insert_extensions(const GfOpenMsxStartup *startup, GfLink *link, GfError *error) {
    g_auto(GStrv) names = g_strsplit(startup->extension ? startup->extension : "", ",", 0);
    for (char **name = names; *name; name++)
        if (!insert_extension(startup, link, g_strstrip(*name), error))
            return false;
    return true;
}

static bool fill_memory(GfLink *link, GfRamFill fill, const char *name, GfError *error) {
    if (!gf_link_call(link, error, "get_memory_size", "s", name))
        return false;
    size_t size = gf_link_reply_number(link);
    GF_AUTO uint8_t *bytes = gf_alloc(size, 1);
    gf_ram_fill(fill, name, bytes, size);
    return gf_link_call(link, error, "fill_memory", "sb", name, (GfByteView){bytes, size});
}

static bool fill_ram(GfLink *link, GfRamFill fill, GfError *error) {
    if (fill.kind == GF_RAM_DEFAULT)
        return true;
    if (!gf_link_call(link, error, "list_ram", ""))
        return false;
    g_auto(GStrv) names = g_strsplit((const char *)gf_link_reply(link).data, "\n", 0);
    for (char **name = names; *name; name++)
        if (!fill_memory(link, fill, *name, error))
            return false;
    return true;
}

static bool fill_vram(GfLink *link, GfRamFill fill, GfError *error) {
    if (fill.kind == GF_RAM_DEFAULT)
        return true;
    GF_AUTO uint8_t *bytes = gf_alloc(GF_VDP_VRAM_SIZE, 1);
    gf_vdp_fill_vram(fill, bytes, GF_VDP_VRAM_SIZE);
    return gf_link_call(link, error, "fill_vram", "b", (GfByteView){bytes, GF_VDP_VRAM_SIZE});
}

static bool start_with_rom(const GfOpenMsxStartup *startup, GfLink *link, GfError *error) {
    const GfEmulatorDesc *desc = startup->desc;
    const GfRom *rom = desc->rom;
    if (!startup->machine && gf_msx_is_disk(rom->data, rom->size))
        return gf_error(error,
                        "%s is a disk, and C-BIOS starts only cartridges; set the option \"machine\" to an "
                        "openMSX machine with a drive whose ROMs you have, such as Philips_NMS_8250",
                        rom->path);
    if (!gf_openmsx_start_empty(startup, link, (GfByteView){rom->data, rom->size}, error))
        return false;
    if (!choose_machine(startup, link, error))
        return false;
    if (!insert_medium(startup, link, error))
        return gf_error_prefix(error, "%s", rom->path);
    if (!insert_extensions(startup, link, error))
        return false;
    if (!gf_link_call(link, error, "power_on", ""))
        return gf_error_prefix(error, "%s", rom->path);
    if (!fill_ram(link, desc->ram, error))
        return false;
    if (!fill_vram(link, desc->video_ram, error))
        return false;
    if (!gf_openmsx_start_checks(link, desc, (GfByteView){0}, error))
        return false;
    if (!desc->battery)
        return true;
    return gf_link_call(link, error, "set_battery", "b", (GfByteView){desc->battery, desc->battery_size});
}

char *gf_openmsx_power_on(const GfOpenMsxStartup *startup, GfLink *link, GfError *error) {
    if (!start_with_rom(startup, link, error))
        return NULL;
    if (!gf_link_call(link, error, "openmsx_info", "s", "version"))
        return NULL;
    const char *name_and_number = (const char *)gf_link_reply(link).data;
    const char *space = strchr(name_and_number, ' ');
    return gf_strdup(space ? space + 1 : name_and_number);
}
