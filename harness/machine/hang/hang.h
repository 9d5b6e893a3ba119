/* Finding hangs. A run takes a cheap sample now and then, and if the picture has stood still, a copy looks
   ahead. That copy alone gives the verdict, so a sample or the end of a test only decides how soon it comes.
 */
#pragma once

#include "machine/machine.h"

typedef enum {
    GF_KEEP_MACHINE,
    /* Spares a copy. Its emulator may be left ahead of the machine's frame, so afterwards only its
       records may be read, second runs that seek backwards made, a snapshot loaded, or the machine closed. */
    GF_SPEND_MACHINE
} GfHangCheck;

/* For the end of a test or a command. If the game is in a hang, this crashes the machine and fails with the
   report. It passes if hangs are allowed, the machine has crashed already, or the emulator has no tap. */
bool gf_machine_check_hang(GfMachine *machine, GfHangCheck check, GfError *error);

/* On openMSX, a run puts off its looks, since the one at the end of the test finds the same. Call this before
   what could hide a hang from that one: a write, a reset, or a failure that cuts the test short. It fails as
   gf_machine_check_hang does. */
bool gf_machine_make_due_look(GfMachine *machine, GfError *error);

/* For the end of a setup. If the game is in a loop that is no hang, the tests need not each find that out. */
bool gf_machine_learn_ending(GfMachine *machine, GfError *error);

typedef enum { GF_GAME_RUNS, GF_GAME_ENDED, GF_GAME_HANGS } GfGameState;

/* For a game whose main code has not woken: it may have stopped for good, be loading, or live in its
   interrupt. Whether hangs are allowed makes no difference. */
bool gf_machine_has_stopped(GfMachine *machine, bool *has_stopped, GfError *error);

/* The next frame after which a run takes a sample. */
int gf_machine_next_sample(const GfMachine *machine);
/* Call it after each stretch of new frames. It fails as gf_machine_check_hang does. */
bool gf_machine_watch_for_hang(GfMachine *machine, GfError *error);
