/* Stops before an instruction, and what a hook can do with the CPU there. Every opcode is observed while a
   stop is set. */
#pragma once

#include "emulator/tap/stop.h"

/* `stop` is the host's, and may be set at any time between frames or in a hook. */
void gf_gpgx_stop_open(GfStop *stop);
/* Call it before each frame, and after each hook that may have set or cleared the stop. */
void gf_gpgx_stop_follow(void);
bool gf_gpgx_stop_is_set(void);

/* Grows whenever a hook may have been called inside a frame. */
extern uint64_t gf_gpgx_hook_calls;

/* Around a hook that is called from an observer's `before_instruction`. The instruction that then runs is the
   one at the program counter, which the hook may have changed. */
void gf_gpgx_pause(void);
void gf_gpgx_unpause(void);
/* Whether a hook has just moved the CPU to the instruction that is about to run. */
bool gf_gpgx_was_moved(void);

/* In a hook, or between frames. */
GfRegisters gf_gpgx_registers(void);
void gf_gpgx_set_registers(const GfRegisters *registers);
