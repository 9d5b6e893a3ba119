#include "cli/command.h"
#include "debugger/session.h"

static GfDebugDesc desc = {.port = GF_NO_PORT};
static const char *rom;

static const GfOption options[] = {
    {"gdb", 0, "PROGRAM", "the gdb to start (default: the first on PATH that knows the CPU)",
     .text = &desc.gdb},
    {"stdio", 0, NULL, "start no gdb, and speak its remote protocol on the standard input and output",
     .flag = &desc.uses_stdio},
    {"port", 0, "N", "start no gdb, and wait for one on this port of 127.0.0.1; 0 takes a free one",
     .number = &desc.port},
    {"filter", 'k', "TEXT", "of tests: run only those whose name holds the text", .text = &desc.run.filter},
    {"exact", 0, NULL, "of tests: the text of -k is a whole name", .flag = &desc.run.exact},
    {"golden", 0, "DIR", "of tests: their goldens", .text = &desc.run.golden_dir, .path = GF_FOLDER},
    {"rom", 0, "FILE", "of tests: run this ROM in place of theirs", .text = &rom, .path = GF_INPUT_FILE},
    {0},
};

static bool check_options(const GfInvocation *call, GfError *error) {
    if (desc.port > UINT16_MAX)
        return gf_error(error, "--port takes a number up to %d, not %d", UINT16_MAX, desc.port);
    bool has_port = desc.port != GF_NO_PORT;
    if (desc.uses_stdio && has_port)
        return gf_error(error, "give --stdio or --port, not both");
    bool is_for_gdb = desc.gdb || call->argument_count > 1;
    if (is_for_gdb && (desc.uses_stdio || has_port))
        return gf_error(error,
                        "--stdio and --port start no gdb, so they take neither --gdb nor arguments for it");
    return true;
}

static bool run(const GfInvocation *call, GfError *error) {
    if (!check_options(call, error))
        return gf_error_prefix(error, "goldframe debug");
    desc.run.paths = call->arguments;
    desc.run.path_count = 1;
    desc.run.machine = call->machine;
    desc.run.machine.rom = rom;
    desc.run.input = call->input;
    desc.run.replay = call->replay;
    desc.gdb_arguments = call->arguments + 1;
    return gf_debug(&desc, error);
}

const GfCommand gf_command_debug = {
    .name = "debug",
    .arguments = "ROM|TEST [-- GDB-ARGUMENT...]",
    .summary = "open gdb on a ROM, or on a test where it fails, and run forwards and backwards",
    .least_arguments = 1,
    .most_arguments = -1,
    .runs_rom = true,
    .is_unguarded = true,
    .options = options,
    .run = run,
};
