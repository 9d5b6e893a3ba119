/* What the experiments of a survey share. They change the core, and so are only for its forked copy. */
#pragma once

#include <stdint.h>

/* As the 68000 would. */
void gf_gpgx_write_bus(uint32_t address, uint8_t byte);
/* The first pointer, apart from `known`, through which the core makes a call when it does the action. */
void *gf_gpgx_find_called(void ***pointers, const void *known, void (*action)(void));
