/* library_loop ROM FRAMES [goldens]: the C twin of ci/bench.d/scale's Lua tests. On every frame it reads a
   variable, or checks a golden. */
#include <goldframe/goldframe.h>
#include <stdio.h>
#include <stdlib.h>

enum { START_FRAMES = 260 };

static bool read_ticks(GfMachine *machine, void *user, GfError *error) {
    (void)user;
    return gf_get(machine, "ticks", GF_U16, &(int64_t){0}, error);
}

static bool check_golden(GfMachine *machine, void *checks, GfError *error) {
    char name[16];
    snprintf(name, sizeof name, "%d", gf_frame(machine));
    return gf_golden(checks, name, NULL, NULL, error);
}

int main(int argc, char **argv) {
    GfError error = {.message = "usage: library_loop ROM FRAMES [goldens]"};
    GfMachine *machine = argc >= 3 ? gf_open(&(GfMachineDesc){.rom = argv[1]}, &error) : NULL;
    bool held = machine && gf_run(machine, START_FRAMES, &error);
    if (held) {
        GfChecks *checks =
            gf_checks_open(&(GfChecksDesc){"golden", .suite = "goldens", .test = "t"}, machine);
        gf_each_frame(machine, argc > 3 ? check_golden : read_ticks, checks);
        held =
            gf_run(machine, (int)strtol(argv[2], NULL, 10), &error) && gf_checks_finish(checks, true, &error);
        gf_checks_free(checks);
    }
    gf_close(machine);
    if (!held)
        fprintf(stderr, "%s\n", error.message);
    return !held;
}
