/* The parts of mGBA's private state that the adapter reaches into, and how they are found. They are the same
   from 0.10 to the current source, and need no symbol of the core. */
#pragma once

#include "console/gba/bios.h"
#include "cpu/arm/arm.h"
#include "emulator/libretro/host.h"

typedef struct MgbaCpu MgbaCpu;

/* `cycles` is NULL when no instruction makes the access, as in DMA. */
typedef uint32_t (*MgbaLoad)(MgbaCpu *cpu, uint32_t address, int *cycles);
typedef uint32_t (*MgbaBlock)(MgbaCpu *cpu, uint32_t base, int registers, int direction, int *cycles);

typedef struct {
    MgbaLoad load32, load16, load8;
    void (*store32)(MgbaCpu *cpu, uint32_t address, int32_t value, int *cycles);
    void (*store16)(MgbaCpu *cpu, uint32_t address, int16_t value, int *cycles);
    void (*store8)(MgbaCpu *cpu, uint32_t address, int8_t value, int *cycles);
    MgbaBlock load_multiple, store_multiple;
} MgbaBus;

enum { MGBA_BLOCK_BEFORE = 1, MGBA_BLOCK_DOWN = 2 }; /* a direction's bits */

/* The bytes of an LDM or STM. */
static inline uint32_t gf_mgba_block_size(int registers) {
    static const uint8_t bytes[16] = {0, 4, 4, 8, 4, 8, 8, 12, 4, 8, 8, 12, 8, 12, 12, 16};
    return bytes[registers & 15] + bytes[registers >> 4 & 15] + bytes[registers >> 8 & 15] +
           bytes[registers >> 12 & 15];
}

static inline uint32_t gf_mgba_block_start(uint32_t base, uint32_t size, int direction) {
    uint32_t step = direction & MGBA_BLOCK_BEFORE ? 4 : 0;
    return direction & MGBA_BLOCK_DOWN ? base - size + 4 - step : base + step;
}

enum {
    MGBA_USER_BANK,
    MGBA_FIQ_BANK,
    MGBA_IRQ_BANK,
    MGBA_SUPERVISOR_BANK,
    MGBA_ABORT_BANK,
    MGBA_UNDEFINED_BANK,
    MGBA_BANKS
};

typedef void (*MgbaBranch)(MgbaCpu *cpu, uint32_t to);

struct MgbaCpu {
    uint32_t registers[ARM_GENERAL_REGISTERS]; /* between instructions, the PC is one instruction past the
                                                  next to run */
    uint32_t cpsr, spsr;
    int32_t cycles;     /* since the master clock last moved */
    int32_t next_event; /* instructions run until `cycles` gets here */
    int32_t halted;
    struct {
        uint32_t sp, lr, r8_to_r12[5];
    } banks[MGBA_BANKS]; /* of the modes that the CPU is not in */
    uint32_t banked_spsrs[MGBA_BANKS];
    int32_t shifter[2];
    uint32_t prefetch[2]; /* during an instruction, the opcodes of the two after it */
    uint32_t thumb, mode;
    MgbaBus bus;
    const uint8_t *code; /* the memory that instructions come from */
    uint32_t code_mask;
    uint32_t sequential_waits[2], nonsequential_waits[2]; /* of a fetch; ARM, then Thumb */
    int32_t (*stall)(MgbaCpu *cpu,
                     int32_t wait); /* what a wait costs, less what it lets the cartridge prefetch */
    MgbaBranch branch;              /* called for each taken branch, once the registers have changed */
};

/* What the CPU asks of the rest of the console. */
typedef struct {
    void (*reset)(MgbaCpu *cpu);
    void (*process_events)(MgbaCpu *cpu); /* halts and DMA pass within it, and interrupts begin */
    void (*swi_thumb)(MgbaCpu *cpu, int immediate);
    void (*swi_arm)(MgbaCpu *cpu, int immediate);
    void (*illegal)(MgbaCpu *cpu, uint32_t opcode);
    void *breakpoints[2];
    void (*status_changed)(MgbaCpu *cpu); /* schedules an interrupt that the CPSR no longer masks */
    void (*unsupported)(MgbaCpu *cpu, uint32_t opcode); /* a coprocessor's instruction */
} MgbaHandlers;

typedef struct MgbaTiming MgbaTiming;
typedef struct MgbaEvent MgbaEvent;
typedef void (*MgbaCallback)(MgbaTiming *timing, void *context, uint32_t cycles_late);

struct MgbaEvent {
    void *context;
    MgbaCallback callback;
    const char *name;
    uint32_t when;     /* on the master clock */
    uint32_t priority; /* of two at one time, the lower goes first */
    MgbaEvent *next;
};

struct MgbaTiming {
    MgbaEvent *event_lists[2]; /* each in order of time, or NULL */
    uint64_t debugger_cycles;
    uint32_t master_cycles;
    const int32_t *cycles, *next_event;
    void *debugger;
    uint32_t last_bus_value;
    uint32_t performing_dma; /* 1 | channel << 1, or 0 */
};

/* What accesses and fetches cost. */
typedef struct {
    int8_t sequential32[256], sequential16[256], nonsequential32[256], nonsequential16[256]; /* by area */
    int32_t code_area;
    bool prefetches;
    uint32_t last_prefetched;  /* how far the cartridge's prefetch buffer has got */
    uint32_t last_bios_opcode; /* what a read of the protected BIOS gives */
} MgbaWaitStates;

typedef struct {
    void *console, *renderer;
    MgbaEvent event; /* the next horizontal blank or line */
    int32_t line, stalls;
    uint8_t palette[1024];
    const uint8_t *vram;
    uint8_t oam[1024];
    uint32_t frames;
    int32_t frameskip, frames_to_skip;
} MgbaVideo;

typedef struct {
    MgbaCpu *cpu;
    MgbaHandlers *handlers;
    MgbaTiming *timing;
    MgbaVideo *video;
    MgbaWaitStates *wait_states;
    MgbaEvent *sample_event; /* NULL if it is not found */
    const uint8_t *bios;
    uint8_t *io, *ewram, *iwram;
    uint8_t *const *cartridge; /* the core may move its copy; NULL there for a multiboot image */
    const GfRom *rom;
} MgbaLayout;

/* Fails, saying what did not match, unless each part agrees with what the core itself has told the host. */
bool gf_mgba_find_layout(const GfRetro *retro, MgbaLayout *layout, GfError *error);

/* The core runs such an image from the start of EWRAM. */
static inline bool gf_mgba_is_multiboot(const MgbaLayout *layout) {
    return *layout->cartridge == NULL;
}

static inline uint32_t gf_mgba_clock(const MgbaLayout *layout) {
    return layout->timing->master_cycles + (uint32_t)layout->cpu->cycles;
}

static inline uint32_t gf_mgba_instruction_size(const MgbaCpu *cpu) {
    return gf_arm_instruction_size(cpu->thumb);
}

/* Between instructions, the address of the next. */
static inline uint32_t gf_mgba_next_instruction(const MgbaCpu *cpu) {
    return cpu->registers[ARM_PC] - gf_mgba_instruction_size(cpu);
}

/* During an instruction, its address. */
static inline uint32_t gf_mgba_this_instruction(const MgbaCpu *cpu) {
    return gf_mgba_next_instruction(cpu) - gf_mgba_instruction_size(cpu);
}

/* The memory that the CPU is running in. The core's mask leaves out the bits that alignment clears. */
static inline ArmCode gf_mgba_code(const MgbaCpu *cpu) {
    return (ArmCode){cpu->code, cpu->code_mask | 3};
}

/* The RAM, VRAM or ROM that holds an address, to look at with no side effect. Anything else reads as zeros.
 */
ArmCode gf_mgba_memory_at(const MgbaLayout *layout, uint32_t address);
uint8_t gf_mgba_peek(const MgbaLayout *layout, uint32_t address);

/* The link that leads to the event with this name, or NULL if it is not scheduled. */
MgbaEvent **gf_mgba_find_event(const MgbaLayout *layout, const char *name);
/* When the next vertical blank will start, on the master clock. */
uint32_t gf_mgba_next_blank(const MgbaLayout *layout);
/* Between frames: when the coming one began, on the master clock. */
uint32_t gf_mgba_frame_start(const MgbaLayout *layout);

/* What the two fetches after a branch cost, in the code that it has gone to. */
static inline uint32_t gf_mgba_refill_cycles(const MgbaCpu *cpu) {
    return 2 + cpu->nonsequential_waits[cpu->thumb] + cpu->sequential_waits[cpu->thumb];
}
