/* For the files in commands/. Each defines `gf_command_<file>`, and the build lists them. */
#pragma once

#include "machine/machine.h"
#include "machine/options.h"

/* What an option's text names. No output may be an input, or another output. */
typedef enum {
    GF_NO_PATH,
    GF_INPUT_FILE,
    GF_OUTPUT_FILE,
    GF_NUMBERED_OUTPUT, /* a file, and more beside it: see gf_numbered_path */
    GF_FOLDER,
    GF_RESULTS_FOLDER /* a folder from which the command removes what an earlier run left */
} GfPathKind;

/* One of `flag`, `text`, `number`, `list` and `machine` says where the option's value goes. */
typedef struct {
    const char *name;     /* without its dashes; NULL ends a table */
    char letter;          /* or 0 */
    const char *argument; /* "FILE", "DIR", "N"; NULL for a flag */
    const char *help;
    bool *flag;
    const char **text;
    int *number;        /* from `least` to GF_LAST_FRAME */
    const char ***list; /* an stb_ds array, for an option that may be repeated */
    const GfMachineOption *machine;
    GfPathKind path;
    const char *choices; /* NULL, or the values to complete, with spaces between */
    int least;
    bool required;
} GfOption;

typedef struct {
    char **arguments;
    int argument_count;
    /* The options of every command that runs a ROM. `machine.rom` is left for the command to set. */
    GfMachineDesc machine;
    const char *input, *replay;
} GfInvocation;

typedef struct {
    const char *name;
    const char *arguments; /* "ROM", "[PATH...]" */
    const char *summary;
    int least_arguments, most_arguments; /* -1 for any number */
    bool runs_rom;                       /* takes --input, --replay and the options of a machine */
    bool is_unguarded;         /* see guard.h: it watches its own workers, or becomes another program */
    bool reports_on_interrupt; /* and so gets longer to end */
    const GfOption *options;
    /* NULL, or called in place of `run` if the options cannot be read. Each sound option has been stored. */
    void (*on_bad_options)(void);
    /* On false, the error's status is the exit status, and its message is printed unless it is empty. */
    bool (*run)(const GfInvocation *call, GfError *error);
} GfCommand;

/* Every command, ended by NULL. */
extern const GfCommand *const gf_commands[];

/* Opens the ROM of the first argument as the options say, with their input scheduled up to `last_frame`, or
 * all of it if that is 0. */
GfMachine *gf_cli_open(const GfInvocation *call, int last_frame, GfError *error);
/* Refuses a --from that is after --frames. */
bool gf_cli_check_range(int from, int frames, GfError *error);
