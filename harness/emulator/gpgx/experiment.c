#include "emulator/gpgx/experiment.h"

#include "base/memory.h"
#include "emulator/gpgx/live_cpu.h"

static bool was_called;

static void note_call(void) {
    was_called = true;
}

void gf_gpgx_write_bus(uint32_t address, uint8_t byte) {
    gf_gpgx_cpu.pages[address / GPGX_PAGE_SIZE].write8(address, byte);
}

void *gf_gpgx_find_called(void ***pointers, const void *known, void (*action)(void)) {
    for (ptrdiff_t i = 0; i < arrlen(pointers); i++) {
        if (pointers[i] == known)
            continue;
        void *original = *pointers[i];
        *pointers[i] = (void *)note_call;
        was_called = false;
        action();
        *pointers[i] = original;
        if (was_called)
            return pointers[i];
    }
    return NULL;
}
