find_program(GF_M68K_GCC m68k-linux-gnu-gcc REQUIRED)
find_program(GF_M68K_OBJCOPY m68k-linux-gnu-objcopy REQUIRED)

set(MEGADRIVE_RUNTIME ${CMAKE_CURRENT_SOURCE_DIR}/runtime)
set(MEGADRIVE_LIBRARY ${PROJECT_SOURCE_DIR}/src/megadrive)
set(MEGADRIVE_STREAMER streamer.c streamer_flush.c stream_span.c tile_cache.c)
list(TRANSFORM MEGADRIVE_STREAMER PREPEND ${MEGADRIVE_LIBRARY}/)
# Without -fno-store-merging and -fno-expensive-optimizations, GCC joins byte accesses into word accesses,
# which a 68000 refuses at odd addresses.
set(MEGADRIVE_FLAGS -m68000 -std=c11 -O2 -g -ffreestanding -fomit-frame-pointer -fno-store-merging
    -fno-expensive-optimizations -fno-delete-null-pointer-checks -fno-tree-loop-distribute-patterns
    -ffunction-sections -fdata-sections --param=min-pagesize=0
    -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef -Werror
    -I${MEGADRIVE_RUNTIME} -I${MEGADRIVE_LIBRARY})

# megadrive_rom(NAME SOURCES file... [DEFINES NAME[=VALUE]...] [OPTIONS compiler-flag...])
# Builds NAME.bin and NAME.elf in GF_ROM_DIR from C and assembly files, as the target NAME_bin.
function(megadrive_rom name)
    cmake_parse_arguments(PARSE_ARGV 1 rom "" "" "SOURCES;DEFINES;OPTIONS")
    list(TRANSFORM rom_DEFINES PREPEND -D)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.dir)
    file(MAKE_DIRECTORY ${folder})

    set(objects)
    foreach(source IN ITEMS ${MEGADRIVE_RUNTIME}/start.S ${MEGADRIVE_RUNTIME}/megadrive.c ${rom_SOURCES})
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source FILENAME file)
        set(object ${folder}/${file}.o)
        add_custom_command(OUTPUT ${object}
            COMMAND ${GF_M68K_GCC} ${MEGADRIVE_FLAGS} ${rom_DEFINES} ${rom_OPTIONS}
                -MMD -MF ${object}.d -c ${source} -o ${object}
            DEPENDS ${source} DEPFILE ${object}.d COMMENT "Compiling ${file} for ${name}.bin" VERBATIM)
        list(APPEND objects ${object})
    endforeach()

    # Debian's libgcc is 68020 code, so it stays out: a 32-bit multiply or divide fails to link.
    set(elf ${GF_ROM_DIR}/${name}.elf)
    set(bin ${GF_ROM_DIR}/${name}.bin)
    add_custom_command(OUTPUT ${bin} ${elf}
        COMMAND ${GF_M68K_GCC} -m68000 -nostdlib -static -T ${MEGADRIVE_RUNTIME}/rom.ld
            -Wl,--build-id=none,--gc-sections,--no-warn-rwx-segments,-z,noexecstack ${objects} -o ${elf}
        COMMAND ${GF_M68K_OBJCOPY} -O binary ${elf} ${bin}
        DEPENDS ${objects} ${MEGADRIVE_RUNTIME}/rom.ld COMMENT "Linking ${name}.bin" VERBATIM)
    add_custom_target(${name}_bin ALL DEPENDS ${bin})
endfunction()

# megadrive_map(NAME PICTURE [png_to_map option...]) converts PICTURE, from art/, to NAME.c in the current build folder.
function(megadrive_map name picture)
    cmake_path(ABSOLUTE_PATH picture BASE_DIRECTORY ${PROJECT_SOURCE_DIR}/roms/megadrive/art)
    add_custom_command(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${name}.c
        COMMAND png_to_map ${ARGN} ${picture} ${name} ${name}.c
        DEPENDS png_to_map ${picture} COMMENT "Converting the map ${name}" VERBATIM)
endfunction()

gf_add_subdirectories()
