/* Reading a command's arguments, and telling of them. */
#pragma once

#include <stdio.h>

#include "cli/command.h"

/* All of a command's options, its own first, as an stb_ds array. */
const GfOption **gf_options_of(const GfCommand *command);
/* Fills in the options' values and `call`. `argv[0]` is the command's name. */
bool gf_options_parse(const GfCommand *command, int argc, char **argv, GfInvocation *call, GfError *error);

/* "goldframe shot ROM --frames N [OPTION...]", which the caller frees. */
char *gf_synopsis(const GfCommand *command);
void gf_print_overview(FILE *out);
void gf_print_usage(const GfCommand *command);
