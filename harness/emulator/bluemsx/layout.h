/* The parts of blueMSX's private memory that the adapter reaches into. libretro shows none of them. */
#pragma once

#include "emulator/bluemsx/state.h"
#include "emulator/libretro/core.h"

enum { BLUE_TICKS_PER_CYCLE = 6, BLUE_PAGE_SIZE = 0x2000, BLUE_PAGES = 8 };

typedef uint8_t (*BlueRead)(void *ref, uint16_t address);
typedef void (*BlueWrite)(void *ref, uint16_t address, uint8_t value);

typedef struct {
    uint16_t af, bc, de, hl, ix, iy, pc, sp, other_af, other_bc, other_de, other_hl, scratch;
    uint8_t i, refresh_count, refresh_top, iff1, iff2, interrupt_mode, halted, after_ei;
} BlueRegisters;

typedef struct {
    uint32_t time, vdp_time; /* ticks */
    uint16_t cache_page;
    BlueRegisters registers;
    uint32_t delays[32];
    uint8_t data_bus[2];
    int interrupt_lines[3], modes[2];
    BlueRegisters banks[2];
    uint32_t flags, instructions, z80_hertz, r800_hertz;
    int stops;        /* set at the vertical blank; one more instruction runs */
    uint32_t timeout; /* `on_timeout` is called before each instruction that starts then or later */
    BlueRead read_memory;
    BlueWrite write_memory;
    BlueRead read_port;
    BlueWrite write_port;
    void *patch;
    void (*on_timeout)(void *ref);
} BlueCpu;

typedef struct {
    int cartridges, drives, cassettes;
    BlueCpu *cpu;
    void (*destroy)(void);
    void (*reset)(void);
    void *state_calls[5];
    void (*run)(void *cpu); /* until `stops` */
    void *other_calls[3];
    void (*set_timeout)(void *cpu, uint32_t time);
} BlueBoard;

/* What the CPU sees in 8 KB of its addresses. */
typedef struct {
    uint8_t *data;
    int readable, writable;
} BluePage;

enum { BLUE_ENGINE_BUSY = 0x01 }; /* of its status */

typedef struct {
    uint8_t *vram[3]; /* the first is all of it */
    int masks[6];
    int source_x, source_y, x, y, width, full_width, height, counters[3];
    uint8_t argument, colour, operation, command, status;
    uint16_t border_x;
    int steps[3];
    int spare_ticks; /* of those up to `time`, it has not used these */
    uint32_t time;
} BlueEngine;

typedef struct {
    BlueEngine *engine;
    void *refresh;
    int kind[2];
    void *register_masks;
    uint8_t flags[3];
    int tables[7];
    uint8_t text_colours[4];
    int blink[3];
    uint16_t palette[GF_VDP_COLOURS];
    int geometry[19];
    uint8_t registers[GF_VDP_REGISTERS], status[16];
    int palette_latched, control_latched;
    uint8_t data, latch;
    uint16_t address;
} BlueVdp;

typedef struct {
    BlueBoard *board;
    BlueCpu *cpu;
    const BluePage *pages;
    const BlueVdp *vdp;
} BlueLayout;

/* Finds each part just after power-on, and proves it against what the core says through libretro. */
bool gf_bluemsx_find_layout(const GfCore *core, const GfBlueMsxVideo *video, BlueLayout *layout,
                            GfError *error);
/* Where these bytes lie near the start of something that the core points to, or NULL. */
uint8_t *gf_bluemsx_find_bytes(const GfCore *core, const void *bytes, size_t size);
/* The error for a part that was not found. */
bool gf_bluemsx_lacks(const char *part, GfError *error);
