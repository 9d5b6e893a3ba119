/* One turn of a 68000 loop, read without running it, to learn where each bit of each value comes from. It
   knows the instructions that polls are made of, and any other sets `has_effects`. For polling.c alone. */
#pragma once

#include "cpu/m68000/m68000.h"

enum { TURN_RAM_BYTES = 64 };

typedef struct {
    uint32_t bits;   /* the value, with 1 for each bit that may vary */
    uint32_t beam;   /* the bits that depend on how far down the screen the beam is */
    uint32_t device; /* the bits that depend on other hardware */
} TurnValue;

typedef struct {
    uint32_t address;
    TurnValue value;
    bool is_written, is_read_first;
} TurnByte;

typedef struct {
    const M68000 *cpu;
    uint32_t pc;
    TurnValue registers[M68000_GENERAL_REGISTERS];
    uint16_t written, read_first; /* a bit for each register; `read_first` means before any write */
    TurnByte ram[TURN_RAM_BYTES]; /* the bytes that the turn has used */
    int ram_used;
    TurnValue zero, negative, carry, overflow; /* what each flag depends on */
    bool has_effects;                          /* it does something that a poll would not */
    bool reads_memory, reads_device;
    bool reads_elsewhere; /* from ROM, which may be a mapper's, or from a device's word with no beam in it */
    bool tests_anything, tests_beam, tests_device; /* in its conditional branches */
} Turn;

/* Reads the word at `pc`, and moves past it. */
uint16_t gf_turn_fetch(Turn *turn);
/* The address of the instruction's operand. */
uint32_t gf_turn_address(Turn *turn, uint16_t opcode);
/* What the condition of a Bcc or an Scc depends on. */
TurnValue gf_turn_condition(const Turn *turn, uint16_t opcode);
void gf_turn_push(Turn *turn, TurnValue value, int size);
TurnValue gf_turn_pop(Turn *turn);
/* Reads an instruction of the kind M68000_OTHER, after its opcode is fetched. */
void gf_turn_compute(Turn *turn, uint16_t opcode);
