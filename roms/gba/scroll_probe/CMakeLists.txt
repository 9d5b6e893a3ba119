gba_rom(scroll_probe SOURCES main.c)
