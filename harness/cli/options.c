#include "cli/options.h"

#include <getopt.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

/* getopt's code for an option that has no letter is this plus its index. */
enum { FIRST_LONG_ONLY = 256 };

static GfInvocation invocation;

static const GfOption input_options[] = {
    {"input", 0, "SPANS", "buttons and their frames, such as right@10-200,a+b@50, or ticks: a@t50",
     .text = &invocation.input},
    {"replay", 0, "FILE", "the same spans from a file, counted from power-on", .text = &invocation.replay,
     .path = GF_INPUT_FILE},
    {0},
};

static void add_table(GfOption **options, const GfOption *table) {
    for (const GfOption *option = table; option && option->name; option++)
        arrput(*options, *option);
}

static void add_rom_options(GfOption **options) {
    add_table(options, input_options);
    for (const GfMachineOption *row = gf_machine_options; row->key; row++) {
        GfOption option = {row->flag, 0, row->argument, row->help, .machine = row, .choices = row->choices};
        option.path = row->type == GF_OPTION_PATH ? GF_INPUT_FILE : GF_NO_PATH;
        arrput(*options, option);
    }
}

GfOption *gf_own_options(const GfCommand *command) {
    GfOption *options = NULL;
    add_table(&options, command->options);
    return options;
}

GfOption *gf_rom_options(void) {
    GfOption *options = NULL;
    add_rom_options(&options);
    return options;
}

GfOption *gf_options_of(const GfCommand *command) {
    GfOption *options = gf_own_options(command);
    if (command->runs_rom)
        add_rom_options(&options);
    return options;
}

bool gf_option_may_repeat(const GfOption *option) {
    return option->list || (option->machine && option->machine->type == GF_OPTION_PAIRS);
}

static bool store_number(const GfOption *option, const char *value, GfError *error) {
    int64_t number;
    if (!gf_parse_integer(value, option->least, GF_LAST_FRAME, &number))
        return gf_error(error, "--%s takes a whole number from %d to %s, not \"%s\"", option->name,
                        option->least, GF_GROUPED(GF_LAST_FRAME), value);
    *option->number = (int)number;
    return true;
}

static bool store(const GfOption *option, const char *value, GfError *error) {
    if (option->flag) {
        *option->flag = true;
        return true;
    }
    if (!*value)
        return gf_error(error, "--%s needs its %s, and got an empty one", option->name, option->argument);
    if (option->machine)
        return gf_machine_desc_parse(&invocation.machine, option->machine, value, error);
    if (option->number)
        return store_number(option, value, error);
    if (option->list)
        arrput(*option->list, value);
    else
        *option->text = value;
    return true;
}

/* `word` is the argument that getopt stopped at. */
static bool refuse_option(const GfOption *options, const char *word, GfError *error) {
    char letter[] = {'-', (char)optopt, '\0'};
    if (optopt && !g_str_has_prefix(word, "--"))
        word = letter;
    GF_AUTO char *name = g_strndup(word, strcspn(word, "="));
    GfNearest nearest = {.name = name + strspn(name, "-")};
    for (ptrdiff_t i = 0; i < arrlen(options); i++)
        gf_nearest_offer(&nearest, options[i].name);
    if (!nearest.best)
        return gf_error(error, "no option %s", name);
    if (strcmp(nearest.best, nearest.name) == 0 && strchr(word, '='))
        return gf_error(error, "%s takes no value", name);
    return gf_error(error, "no option %s; did you mean --%s?", name, nearest.best);
}

static struct option *getopt_table(const GfOption *options) {
    struct option *table = gf_alloc(arrlenu(options) + 1, sizeof *table);
    for (int i = 0; i < arrlen(options); i++) {
        table[i].name = options[i].name;
        table[i].has_arg = options[i].flag ? no_argument : required_argument;
        table[i].val = options[i].letter ? options[i].letter : FIRST_LONG_ONLY + i;
    }
    return table;
}

static char *getopt_letters(const GfOption *options) {
    /* With a colon first, getopt prints nothing, and tells a missing value from an unknown option. */
    GString *letters = g_string_new(":");
    for (ptrdiff_t i = 0; i < arrlen(options); i++)
        if (options[i].letter)
            g_string_append_printf(letters, "%c%s", options[i].letter, options[i].flag ? "" : ":");
    return g_string_free(letters, false);
}

/* `code` is getopt's, and `word` the argument that it stopped at. */
static bool read_option(const GfOption *options, const struct option *table, int code, const char *word,
                        bool *given, GfError *error) {
    if (code == ':')
        return gf_error(error, "%s needs a value", word);
    if (code == '?')
        return refuse_option(options, word, error);
    ptrdiff_t index = 0;
    while (table[index].val != code)
        index++;
    given[index] = true;
    return store(&options[index], optarg, error);
}

/* It reads on after a bad option, for the sake of `on_bad_options`, and reports the first. */
static bool read_options(const GfOption *options, int argc, char **argv, GfError *error) {
    GF_AUTO struct option *table = getopt_table(options);
    GF_AUTO char *letters = getopt_letters(options);
    GF_AUTO bool *given = gf_alloc(arrlenu(options), sizeof *given);
    bool are_sound = true;
    GfError later_error;
    for (int code; (code = getopt_long(argc, argv, letters, table, NULL)) != -1;)
        if (!read_option(options, table, code, argv[optind - 1], given, are_sound ? error : &later_error))
            are_sound = false;
    if (!are_sound)
        return false;
    for (ptrdiff_t i = 0; i < arrlen(options); i++)
        if (options[i].required && !given[i])
            return gf_error(error, "--%s %s is missing: %s", options[i].name, options[i].argument,
                            options[i].help);
    return true;
}

static bool read_command_line(const GfCommand *command, int argc, char **argv, GfError *error) {
    GfOption *options = gf_options_of(command);
    bool parsed = read_options(options, argc, argv, error);
    arrfree(options);
    if (!parsed)
        return false;
    invocation.arguments = argv + optind;
    invocation.argument_count = argc - optind;
    if (invocation.argument_count < command->least_arguments)
        return gf_error(error, "it needs %s", command->arguments);
    if (command->most_arguments >= 0 && invocation.argument_count > command->most_arguments)
        return gf_error(error, "\"%s\" is one argument too many",
                        invocation.arguments[command->most_arguments]);
    return true;
}

bool gf_options_parse(const GfCommand *command, int argc, char **argv, GfInvocation *call, GfError *error) {
    if (!read_command_line(command, argc, argv, error)) {
        gf_error_prefix(error, "goldframe %s", command->name);
        return gf_error_append(error, " (see goldframe %s --help)", command->name);
    }
    *call = invocation;
    return true;
}
