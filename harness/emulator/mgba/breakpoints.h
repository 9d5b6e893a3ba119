/* The breakpoints that are set, and how soon the CPU can come to one. No memory is patched, so the game
   cannot see them, and code may be copied to their addresses at any time. */
#pragma once

#include "emulator/mgba/hooks.h"
#include "emulator/tap/breakpoints.h"

/* The most instructions that run between two calls of `process_events`: the video has an event in each line,
   and an instruction takes at least a cycle. */
enum { MGBA_LONGEST_STRAIGHT_RUN = GBA_LINE_CYCLES };

enum { MGBA_CODE_PAGE = 0x400, MGBA_CODE_PAGES = 0x4000 };

typedef struct {
    GfTapBreakpoints set;
    bool near_pages[MGBA_CODE_PAGES]; /* those from which a straight run may reach a code breakpoint */
} MgbaBreakpoints;

extern MGBA_HIDDEN MgbaBreakpoints gf_mgba_breakpoints;

/* The memories begin at different places in the table. */
static inline uint32_t gf_mgba_code_page(uint32_t address) {
    return (address / MGBA_CODE_PAGE - address / GBA_AREA_SIZE * 0x600) % MGBA_CODE_PAGES;
}

/* A quick test, which is false for nearly all code that is not just before a breakpoint. */
static inline bool gf_mgba_is_near_breakpoint(uint32_t pc) {
    return gf_mgba_breakpoints.near_pages[gf_mgba_code_page(pc)];
}

bool gf_mgba_set_breakpoints(const GfBreakpoints *request, GfHitHook hook, void *user, GfError *error);
void gf_mgba_breakpoints_close(void);
/* The fewest cycles from the start of the instruction at `pc`, in the CPU's present memory and instruction
   set, to the start of one with a breakpoint. UINT32_MAX if a branch or an event must come first. */
uint32_t gf_mgba_cycles_to_breakpoint(const MgbaCpu *cpu, uint32_t pc);
