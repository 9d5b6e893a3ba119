#include "made_up_rom.h"

#include <string.h>

#include "support.h"

GfSymbols *symbols_from_text(const char *console, const char *text) {
    static char path[] = "game.rom";
    static uint8_t data[16] = {1};
    static GfRom rom = {.path = path, .data = data, .size = sizeof data};
    for (const GfConsole *const *known = gf_consoles; *known; known++)
        if (strcmp((*known)->id, console) == 0)
            rom.console = *known;
    return gf_symbols_parse(&rom, "symbols", (const uint8_t *)text, strlen(text), &last_error);
}
