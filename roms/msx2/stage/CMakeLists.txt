# ROMs for the library's tests.
msx_art(colors --margin 3 art/hoops.png art/dot.png art/pole.png art/beam.png art/block.png art/slab.png)

msx_rom(layers_stage SOURCES stage.c ART space)
msx_rom(layers_stage_colors SOURCES stage.c DEFINES ALL_COLORS ART colors)
msx_rom(layers_pace SOURCES pace_race.c ART space)
msx_rom(layers_stage_slow SOURCES stage.c slow_motion.c ${MSX_LIBRARY_DIR}/vdp_ports.c
    DEFINES vdp_run=vdp_run_at_once ART space)
