#include "machine/options.h"

#include <string.h>

#include "base/memory.h"

/* An option's key in Lua is the name of its member. */
#define MEMBER(name) #name, offsetof(GfMachineDesc, name)
#define ROM_FLAG "--rom"

const GfMachineOption gf_machine_options[] = {
    {MEMBER(symbols), "symbols", "FILE", GF_OPTION_PATH,
     .help = "the ROM's symbols (default: found beside it)"},
    {MEMBER(emulator), "emulator", "NAME", GF_OPTION_TEXT,
     .help = "gpgx, mgba, openmsx or bluemsx (default: by console)", .choices = "gpgx mgba openmsx bluemsx"},
    {MEMBER(core), "core", "FILE", GF_OPTION_PATH, .help = "a libretro core to run the ROM in"},
    {MEMBER(region), "region", "REGION", GF_OPTION_TEXT,
     .help = "ntsc or pal (default: the ROM header's, else ntsc)", .choices = "ntsc pal"},
    {MEMBER(battery), "battery", "FILE", GF_OPTION_PATH,
     .help = "a battery save to start from; it is only read"},
    {MEMBER(allow_crash), "allow-crash", "KINDS", GF_OPTION_TEXT,
     .help = "let the game go on after these, such as reset+bad_jump"},
    {MEMBER(allow_hazard), "allow-hazard", "KINDS", GF_OPTION_TEXT,
     .help = "accept these hazards, such as null_access+rom_write, or all"},
    {MEMBER(ram), "ram", "FILL", GF_OPTION_TEXT,
     .help = "how RAM and video memory power on: zero, random or random:SEED", .choices = "zero random"},
    {MEMBER(model), "model", "MODEL", GF_OPTION_TEXT,
     .help = "the MSX to run on: msx1, msx2 (default) or msx2+", .choices = "msx1 msx2 msx2+"},
    {MEMBER(slot), "slot", "SLOT", GF_OPTION_TEXT,
     .help = "where an MSX cartridge sits: primary (default) or subslot", .choices = "primary subslot"},
    {MEMBER(tick), "tick", "NAME", GF_OPTION_TEXT,
     .help = "a function that starts each tick (default: the end of each wait)"},
    {MEMBER(options), "option", "KEY=VALUE", GF_OPTION_PAIRS,
     .help = "an option of the emulator; may be repeated"},
    {0},
};

static void *member_of(const GfMachineDesc *desc, const GfMachineOption *option) {
    return (char *)desc + option->offset;
}

const char *gf_machine_desc_text(const GfMachineDesc *desc, const GfMachineOption *option) {
    const char **member = member_of(desc, option);
    return *member;
}

const char *const *gf_machine_desc_pairs(const GfMachineDesc *desc, const GfMachineOption *option) {
    static const char *const none[] = {NULL};
    const char *const **member = member_of(desc, option);
    return *member ? *member : none;
}

static void replace_text(const char **member, const char *text) {
    char *copy = gf_strdup(text);
    free((void *)*member);
    *member = copy;
}

void gf_machine_desc_set_text(GfMachineDesc *desc, const GfMachineOption *option, const char *text) {
    replace_text(member_of(desc, option), text);
}

void gf_machine_desc_add_pair(GfMachineDesc *desc, const GfMachineOption *option, const char *key,
                              const char *value) {
    const char *const **member = member_of(desc, option);
    char **pairs = (char **)*member;
    size_t count = pairs ? g_strv_length(pairs) : 0;
    pairs = g_renew(char *, pairs, count + 3);
    pairs[count] = gf_strdup(key);
    pairs[count + 1] = gf_strdup(value);
    pairs[count + 2] = NULL;
    *member = (const char *const *)pairs;
}

void gf_machine_desc_free(GfMachineDesc *desc) {
    free((void *)desc->rom);
    for (const GfMachineOption *option = gf_machine_options; option->key; option++) {
        if (option->type == GF_OPTION_PAIRS) {
            const char *const **member = member_of(desc, option);
            g_strfreev((char **)*member);
        } else {
            gf_machine_desc_set_text(desc, option, NULL);
        }
    }
    *desc = (GfMachineDesc){0};
}

/* Copies into `desc` all that `source` sets. */
static void merge(GfMachineDesc *desc, const GfMachineDesc *source) {
    if (source->rom)
        replace_text(&desc->rom, source->rom);
    for (const GfMachineOption *option = gf_machine_options; option->key; option++) {
        if (option->type == GF_OPTION_PAIRS) {
            for (const char *const *pair = gf_machine_desc_pairs(source, option); *pair; pair += 2)
                gf_machine_desc_add_pair(desc, option, pair[0], pair[1]);
        } else if (gf_machine_desc_text(source, option)) {
            gf_machine_desc_set_text(desc, option, gf_machine_desc_text(source, option));
        }
    }
}

GfMachineDesc gf_machine_desc_copy(const GfMachineDesc *desc) {
    GfMachineDesc copy = {0};
    merge(&copy, desc);
    return copy;
}

GfMachineDesc gf_machine_desc_overlay(const GfMachineDesc *base, const GfMachineDesc *top) {
    GfMachineDesc kept = *base;
    /* Symbols belong to their own ROM, and a core to its own emulator. */
    if (top->rom)
        kept.symbols = NULL;
    if (top->emulator || top->core)
        kept.emulator = kept.core = NULL;
    GfMachineDesc desc = gf_machine_desc_copy(&kept);
    merge(&desc, top);
    return desc;
}

static void add_arguments(GStrvBuilder *arguments, const GfMachineDesc *desc, const GfMachineOption *option) {
    GF_AUTO char *flag = gf_format("--%s", option->flag);
    if (option->type == GF_OPTION_PAIRS) {
        for (const char *const *pair = gf_machine_desc_pairs(desc, option); *pair; pair += 2) {
            GF_AUTO char *argument = gf_format("%s=%s", pair[0], pair[1]);
            g_strv_builder_add_many(arguments, flag, argument, NULL);
        }
    } else if (gf_machine_desc_text(desc, option)) {
        g_strv_builder_add_many(arguments, flag, gf_machine_desc_text(desc, option), NULL);
    }
}

char **gf_machine_desc_arguments(const GfMachineDesc *desc) {
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    if (desc->rom)
        g_strv_builder_add_many(arguments, ROM_FLAG, desc->rom, NULL);
    for (const GfMachineOption *option = gf_machine_options; option->key; option++)
        add_arguments(arguments, desc, option);
    return g_strv_builder_end(arguments);
}

void gf_machine_desc_append_arguments(GString *command, const GfMachineDesc *desc) {
    g_auto(GStrv) arguments = gf_machine_desc_arguments(desc);
    for (char **argument = arguments; *argument; argument++) {
        GF_AUTO char *quoted = gf_shell_quote(*argument);
        g_string_append_printf(command, " %s", quoted);
    }
}

bool gf_machine_desc_parse(GfMachineDesc *desc, const GfMachineOption *option, const char *argument,
                           GfError *error) {
    if (option->type != GF_OPTION_PAIRS) {
        gf_machine_desc_set_text(desc, option, argument);
        return true;
    }
    g_auto(GStrv) pair = g_strsplit(argument, "=", 2);
    if (g_strv_length(pair) != 2)
        return gf_error(error, "--%s takes %s, not \"%s\"", option->flag, option->argument, argument);
    gf_machine_desc_add_pair(desc, option, pair[0], pair[1]);
    return true;
}

static bool parse_flag(GfMachineDesc *desc, const char *flag, const char *argument, GfError *error) {
    if (!argument)
        return gf_error(error, "%s needs a value", flag);
    if (strcmp(flag, ROM_FLAG) == 0) {
        replace_text(&desc->rom, argument);
        return true;
    }
    for (const GfMachineOption *option = gf_machine_options; option->key; option++)
        if (g_str_has_prefix(flag, "--") && strcmp(flag + 2, option->flag) == 0)
            return gf_machine_desc_parse(desc, option, argument, error);
    return gf_error(error, "no option %s", flag);
}

bool gf_machine_desc_parse_arguments(GfMachineDesc *desc, char *const *arguments, GfError *error) {
    for (; *arguments; arguments += 2)
        if (!parse_flag(desc, arguments[0], arguments[1], error))
            return false;
    return true;
}
