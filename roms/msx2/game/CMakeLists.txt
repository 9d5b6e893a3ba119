# One game, drawn by each of the three methods.
msx_compile(objects game "controls.c;enemies.c;player.c;scenery.c" "" ${MSX_FAST_FLAGS})
add_custom_target(layers_game DEPENDS ${objects})
add_dependencies(layers_game space)

foreach(suffix "" _or _three_step)
    msx_rom(layers${suffix} SOURCES main.c ${objects} DEFINES DRAW=layers_draw${suffix} ART space)
    add_dependencies(layers${suffix} layers_game)
endforeach()
