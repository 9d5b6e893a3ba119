msx_rom(page_probe_msx SOURCES main.c)
