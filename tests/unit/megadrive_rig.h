/* The Mega Drive tests' running probe ROM, and its trace. GPGX_CORE names another build to test. */
#pragma once

#include "console/megadrive/vdp.h"
#include "machine/machine.h"
#include "support.h"

extern GfMachine *md;

/* Closes any machine before, and runs the probe through its start-up. `desc.rom` is a file of the build, or
   an absolute path. */
void md_open(GfMachineDesc desc);
/* The same, but it runs no frame. */
void md_power_on(GfMachineDesc desc);
/* A cmocka teardown. */
int md_close(void **state);
void md_run(int frames);
uint32_t md_address(const char *symbol);
uint32_t md_read(const char *symbol, int size);
void md_write(const char *symbol, int size, uint32_t value);

/* Builds newer than Debian's add the bus's refresh to the manual's figure: 2 cycles in every 128. */
void md_assert_cycles(int measured, int manual);

/* Where the 68000's registers begin in a save state. */
enum { MD_STATE_CPU = 0x23414 };

/* Runs frames under a trace, and checks that their events are in order. They last until the next call. */
typedef struct {
    GfEvent event;
    GfVideoEvent video;
    char text[32];
} MdEvent;

const MdEvent *md_trace(unsigned wants, int frames, size_t *count);

/* For puppet_md.bin. The calls add to a script, which starts with the next frame. */
void md_port(int port, uint16_t word);
void md_register(int number, uint8_t value);
/* `command` is the two words that aim the data port. */
void md_dma(uint32_t command, const uint8_t *bytes, size_t size);
/* Runs until the script is done. */
void md_finish_script(void);

#define MD_TO_VRAM(address) (0x40000000U | ((address)&0x3FFFU) << 16 | (address) >> 14)
#define MD_TO_CRAM 0xC0000000U
#define MD_TO_VSRAM 0x40000010U
enum { MD_START_DMA = 0x80, MD_MODE_2_RUNNING = 0x74 /* the display, its interrupt, DMA and mode 5 */ };
