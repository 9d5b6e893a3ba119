/* What the files of the tap share. */
#pragma once

#include "console/msx/debug_port.h"
#include "console/msx/msx.h"
#include "console/msx/video_events.h"
#include "console/msx/wait_loop.h"
#include "emulator/bluemsx/tap.h"

typedef enum { BLUE_BUSY, BLUE_HALTED, BLUE_POLLING } BlueActivity;

typedef struct {
    BlueActivity activity;
    GfWaitLoop loop;
} BlueWait;

typedef struct {
    uint16_t pc, sp;
    BlueWait wait;
} BlueInterrupt;

typedef struct {
    GfRetro *retro;
    GfEvents *events;
    BlueLayout layout;
    BlueCpu core; /* a copy, for the core's own callbacks */
    unsigned wants;
    uint64_t ticks; /* the CPU's clock when it was last read, without its wrap */
    uint64_t frame_end;

    /* tap_flow.c */
    bool has_last; /* the instruction that is running */
    GfZ80Instruction last;
    uint32_t last_address;
    bool last_is_taken;
    BlueRegisters before_last;
    BlueWait wait;
    BlueInterrupt *interrupts; /* an stb_ds array */
    GfEvent *held; /* an stb_ds array: the last instruction's, until the frame is known to go on */
    uint64_t not_waits[GF_MSX_ADDRESSES]; /* the code and bank of the last jump there that closed no wait */

    /* tap_video.c */
    GfVdpWatcher vdp;
    uint64_t write_start, write_end;
    uint32_t write_address, write_count;
} BlueTap;

extern BlueTap gf_blue;

uint64_t gf_blue_now(void);
/* A code address with its bank, as tap events have it. */
uint32_t gf_blue_locate(uint16_t address);

void gf_blue_flow_start(void);
/* Before each instruction: the first works out what the last one did, and the second looks at the next. */
void gf_blue_flow_finish(void);
void gf_blue_flow_prepare(void);
/* Sends the events that those two have held back. */
void gf_blue_flow_send(void);

void gf_blue_video_start(void);
/* Passes a write to one of the VDP's ports on to the core. */
void gf_blue_video_write(void *ref, uint16_t port, uint8_t value);
/* Call whenever the core may have brought its command engine up to date. */
void gf_blue_video_check_engine(void);
void gf_blue_video_end_write(void);
