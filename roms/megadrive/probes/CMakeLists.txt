# ROMs for the harness's own tests.
megadrive_rom(bus_md SOURCES bus.c)
megadrive_rom(crash_md SOURCES crash.c)
megadrive_rom(devices_md SOURCES devices.c)
megadrive_rom(puppet_md SOURCES puppet.c)
megadrive_rom(restless_md SOURCES restless.c)
megadrive_rom(timing_md SOURCES timing.c planted.S)
