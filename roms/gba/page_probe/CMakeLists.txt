gba_rom(page_probe SOURCES main.c)
