#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "manual/manual.h"

extern const char gf_file_manual_completion_bash_in[], gf_file_manual_completion_zsh_in[];

/* "ntsc pal", for a help text that reads "ntsc or pal (default: ...)". Else NULL. */
static char *choices_of(const GfOption *option) {
    char *list = gf_allocated(strndup(option->help, strcspn(option->help, "(")));
    char *last = strstr(gf_trim(list), " or ");
    bool is_list = last && !strchr(last + strlen(" or "), ' ');
    for (char *space = strchr(list, ' '); is_list && space < last; space = strchr(space + 1, ' ')) {
        is_list = space[-1] == ',';
        space[-1] = ' ';
    }
    if (!is_list) {
        free(list);
        return NULL;
    }
    memset(last, ' ', strlen(" or "));
    return list;
}

static bool takes(const GfOption *option, const char *argument) {
    return option->argument && strcmp(option->argument, argument) == 0;
}

static void write_bash_option(FILE *out, const GfCommand *command, const GfOption *option) {
    GF_AUTO char *choices = choices_of(option);
    fprintf(out, "    %s:--%s", command->name, option->name);
    if (option->letter)
        fprintf(out, " | %s:-%c", command->name, option->letter);
    if (takes(option, "FILE") || takes(option, "DIR"))
        fprintf(out, ") action='%s' ;;\n", takes(option, "DIR") ? "directory" : "file");
    else
        fprintf(out, ") action='' choices='%s' ;;\n", choices ? choices : "");
}

void gf_write_bash_completion(FILE *out) {
    fputs(gf_file_manual_completion_bash_in, out);
    fputs("\n_goldframe_facts() {\n    commands='", out);
    for (const GfCommand *const *command = gf_commands; *command; command++)
        fprintf(out, "%s ", (*command)->name);
    fputs("'\n", out);
    for (const GfCommand *const *command = gf_commands; *command; command++) {
        const GfOption **options = gf_options_of(*command);
        fprintf(out, "    [ \"$1\" = %s ] && options='", (*command)->name);
        for (ptrdiff_t i = 0; i < arrlen(options); i++)
            fprintf(out, "--%s ", options[i]->name);
        fputs("--help'\n    case $1:$2 in\n", out);
        for (ptrdiff_t i = 0; i < arrlen(options); i++)
            if (!options[i]->flag)
                write_bash_option(out, *command, options[i]);
        fputs("    esac\n", out);
        arrfree(options);
    }
    fputs("}\n", out);
}

/* Within single quotes, and within the brackets of an option's description. */
static void write_zsh_text(FILE *out, const char *text) {
    for (; *text; text++)
        fprintf(out, *text == '\'' ? "'\\%c'" : strchr("[]\\", *text) ? "\\%c" : "%c", *text);
}

static void write_zsh_option(FILE *out, const GfOption *option) {
    GF_AUTO char *choices = choices_of(option);
    fputs(option->list ? " \\\n        '*'" : " \\\n        ", out);
    if (option->letter)
        fprintf(out, "{-%c,--%s}'[", option->letter, option->name);
    else
        fprintf(out, "--%s'[", option->name);
    write_zsh_text(out, option->help);
    if (option->flag)
        fputs("]'", out);
    else if (choices)
        fprintf(out, "]:%s:(%s)'", option->argument, choices);
    else
        fprintf(out, "]:%s:%s'", option->argument,
                takes(option, "DIR")    ? "_files -/"
                : takes(option, "FILE") ? "_files"
                                        : " ");
}

void gf_write_zsh_completion(FILE *out) {
    fputs("#compdef goldframe\n\nlocal -a goldframe_commands=(\n", out);
    for (const GfCommand *const *command = gf_commands; *command; command++) {
        fprintf(out, "    '%s:", (*command)->name);
        write_zsh_text(out, (*command)->summary);
        fputs("'\n", out);
    }
    fprintf(out, ")\n\n%s\ncase $words[1] in\n", gf_file_manual_completion_zsh_in);
    for (const GfCommand *const *command = gf_commands; *command; command++) {
        const GfOption **options = gf_options_of(*command);
        fprintf(out, "%s)\n    _arguments -S --help'[list the options]'%s", (*command)->name,
                (*command)->most_arguments ? " '*:file:_files'" : "");
        for (ptrdiff_t i = 0; i < arrlen(options); i++)
            write_zsh_option(out, options[i]);
        fputs("\n    ;;\n", out);
        arrfree(options);
    }
    fputs("esac\n", out);
}
