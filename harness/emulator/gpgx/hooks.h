/* The one owner of the pointers that are patched around the CPUs: the functions of the core's memory map, and
   through opcodes.c its table of opcodes.

   An observer is told of what the core does, and there may be several. A wrapper runs instead of the core's
   function, and calls it. There is at most one, and it is for the trace, which has to time that function. */
#pragma once

#include "console/megadrive/vdp.h"
#include "console/rom.h"
#include "emulator/gpgx/opcodes.h"
#include "emulator/gpgx/z80.h"

/* For gf_gpgx_cpu, just after power-on. `bank_pages` may be NULL. Closing leaves the patches in the core,
   which must not run again. */
void gf_gpgx_hooks_open(const GfRom *rom, GpgxBankPage *bank_pages);
void gf_gpgx_hooks_close(void);
/* Call it after the observers have said what they want of the frame. */
void gf_gpgx_hooks_before_frame(void);

void gf_gpgx_observe_vdp_control(GpgxObserverId id, bool wanted);
void gf_gpgx_observe_vdp_status(GpgxObserverId id, bool wanted);
void gf_gpgx_observe_accesses(GpgxObserverId id);
void gf_gpgx_observe_interrupts(GpgxObserverId id, bool wanted);
/* For speed, the data port has exactly one observer. */
void gf_gpgx_observe_vdp_data(void (*before_vdp_data)(bool is_write));

/* NULL removes a wrapper. */
void gf_gpgx_wrap_vdp_writes(GpgxWrite wrapper);

/* For every access to the VDP, the Z80's space and the I/O page. The wrapper gives what is read. */
typedef unsigned (*GpgxDeviceWrapper)(GpgxAccess access);
void gf_gpgx_wrap_devices(GpgxDeviceWrapper wrapper);
/* For that wrapper to call. */
unsigned gf_gpgx_access_unhooked(GpgxAccess access);

/* The core has no functions for work RAM, so these do the access too. `base` is not used. */
void gf_gpgx_wrap_ram(GpgxPage functions, GpgxWrite z80_write);

/* The core's own functions, for wrappers to call. Only those that have been replaced are here. */
extern GpgxPage gf_gpgx_original_pages[GPGX_PAGES];

static inline void gpgx_write_vdp_unhooked(unsigned address, unsigned data) {
    gf_gpgx_original_pages[VDP_PORTS / GPGX_PAGE_SIZE].write16(address, data);
}
