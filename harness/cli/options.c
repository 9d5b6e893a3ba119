#include "cli/options.h"

#include <getopt.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { FIRST_LONG_ONLY = 256 };

static GfInvocation common;
static const char **emulator_settings;

const GfOption gf_machine_options[] = {
    {"input", 0, "SPANS", "buttons and their frames, such as right@10-200,a+b@50", .text = &common.input},
    {"replay", 0, "FILE", "the same spans from a file, counted from power-on", .text = &common.replay},
    {"symbols", 0, "FILE", "the ROM's symbols (default: found beside it)", .text = &common.machine.symbols},
    {"emulator", 0, "NAME", "gpgx, mgba, openmsx or bluemsx (default: by console)",
     .text = &common.machine.emulator},
    {"core", 0, "FILE", "a libretro core to run the ROM in", .text = &common.machine.core},
    {"region", 0, "REGION", "ntsc or pal (default: the ROM header's, else ntsc)",
     .text = &common.machine.region},
    {"battery", 0, "FILE", "a battery save to start from; it is only read", .text = &common.machine.battery},
    {"allow-crash", 0, "KINDS", "let the game go on after these, such as reset+bad_jump",
     .text = &common.machine.allow_crash},
    {"option", 0, "KEY=VALUE", "an option of the emulator; may be repeated", .list = &emulator_settings},
    {0},
};

const GfOption **gf_options_of(const GfCommand *command) {
    const GfOption **options = NULL;
    for (const GfOption *option = command->options; option && option->name; option++)
        arrput(options, option);
    for (const GfOption *option = gf_machine_options; command->runs_rom && option->name; option++)
        arrput(options, option);
    return options;
}

static bool store(const GfOption *option, const char *value, GfError *error) {
    int64_t number;
    if (option->flag)
        *option->flag = true;
    else if (!*value)
        return gf_error(error, "--%s needs its %s, and got an empty one", option->name, option->argument);
    else if (option->text)
        *option->text = value;
    else if (option->list)
        arrput(*option->list, value);
    else if (gf_parse_integer(value, option->least, GF_LAST_FRAME, &number))
        *option->number = (int)number;
    else
        return gf_error(error, "--%s takes a whole number from %d to %s, not \"%s\"", option->name,
                        option->least, GF_GROUPED(GF_LAST_FRAME), value);
    return true;
}

static bool refuse_option(const GfOption **options, const char *word, GfError *error) {
    GF_AUTO char *name = gf_allocated(strndup(word, strcspn(word, "=")));
    GfNearest nearest = {.name = name + strspn(name, "-")};
    for (ptrdiff_t i = 0; i < arrlen(options); i++)
        gf_nearest_offer(&nearest, options[i]->name);
    if (nearest.best && strcmp(nearest.best, nearest.name) == 0 && strchr(word, '='))
        return gf_error(error, "%s takes no value", name);
    gf_error(error, "no option %s", name);
    return nearest.best ? gf_error_append(error, "; did you mean --%s?", nearest.best) : false;
}

static int code_of(const GfOption **options, ptrdiff_t index) {
    return options[index]->letter ? options[index]->letter : FIRST_LONG_ONLY + (int)index;
}

static bool read_options(const GfOption **options, int argc, char **argv, GfError *error) {
    size_t count = arrlenu(options);
    GF_AUTO struct option *table = gf_alloc(count + 1, sizeof *table);
    GF_AUTO bool *given = gf_alloc(count, sizeof *given);
    GF_AUTO char *letters = gf_alloc(count + 1, 2);
    char *end = stpcpy(letters, ":");
    for (size_t i = 0; i < count; i++) {
        table[i] = (struct option){options[i]->name, options[i]->flag ? no_argument : required_argument, NULL,
                                   code_of(options, (ptrdiff_t)i)};
        if (options[i]->letter)
            end += sprintf(end, options[i]->flag ? "%c" : "%c:", options[i]->letter);
    }
    for (int code; (code = getopt_long(argc, argv, letters, table, NULL)) != -1;) {
        if (code == ':')
            return gf_error(error, "%s needs a value", argv[optind - 1]);
        if (code == '?') {
            bool is_letter = optopt && strncmp(argv[optind - 1], "--", 2) != 0;
            return refuse_option(options, is_letter ? (char[]){'-', (char)optopt, 0} : argv[optind - 1],
                                 error);
        }
        ptrdiff_t index = 0;
        while (code_of(options, index) != code)
            index++;
        given[index] = true;
        if (!store(options[index], optarg, error))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        if (options[i]->required && !given[i])
            return gf_error(error, "--%s %s is missing: %s", options[i]->name, options[i]->argument,
                            options[i]->help);
    return true;
}

/* Turns each KEY=VALUE into the pair that a machine's description takes. */
static bool split_settings(GfError *error) {
    static const char **pairs;
    for (ptrdiff_t i = 0; i < arrlen(emulator_settings); i++) {
        const char *setting = emulator_settings[i], *equals = strchr(setting, '=');
        if (!equals)
            return gf_error(error, "--option takes KEY=VALUE, not \"%s\"", setting);
        arrput(pairs, gf_allocated(strndup(setting, (size_t)(equals - setting))));
        arrput(pairs, equals + 1);
    }
    arrput(pairs, NULL);
    common.machine.options = pairs;
    return true;
}

static bool count_arguments(const GfCommand *command, GfError *error) {
    if (common.argument_count < command->least_arguments)
        return gf_error(error, "it needs %s", command->arguments);
    if (command->most_arguments >= 0 && common.argument_count > command->most_arguments)
        return gf_error(error, "\"%s\" is one argument too many", common.arguments[command->most_arguments]);
    return true;
}

bool gf_options_parse(const GfCommand *command, int argc, char **argv, GfInvocation *call, GfError *error) {
    const GfOption **options = gf_options_of(command);
    bool parsed = read_options(options, argc, argv, error) && split_settings(error);
    arrfree(options);
    common.arguments = argv + optind;
    common.argument_count = argc - optind;
    *call = common;
    if (parsed && count_arguments(command, error))
        return true;
    gf_error_prefix(error, "goldframe %s", command->name);
    return gf_error_append(error, " (see goldframe %s --help)", command->name);
}

GfMachine *gf_cli_open(const GfInvocation *call, const char *rom, GfError *error) {
    GfMachineDesc desc = call->machine;
    desc.rom = rom;
    GfMachine *machine = gf_open(&desc, error);
    if (machine && !gf_machine_schedule_text(machine, call->input, call->replay, error)) {
        gf_close(machine);
        return NULL;
    }
    return machine;
}

bool gf_cli_check_range(int from, int frames, GfError *error) {
    return from <= frames ||
           gf_error(error, "--from %d is after --frames %d, which is the last frame to run", from, frames);
}
