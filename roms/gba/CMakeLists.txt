find_program(GBA_CC arm-none-eabi-gcc REQUIRED)
find_program(GBA_OBJCOPY arm-none-eabi-objcopy REQUIRED)
set(GBA_RUNTIME_DIR ${CMAKE_CURRENT_SOURCE_DIR}/runtime)
set(GBA_LIBRARY_DIR ${PROJECT_SOURCE_DIR}/src/gba)
set(GBA_CPU_FLAGS -mcpu=arm7tdmi -mthumb -mthumb-interwork)
# Address 0 is the BIOS, so a null pointer is not proof of dead code.
set(GBA_C_FLAGS -std=c11 -O2 -g -ffreestanding -fno-delete-null-pointer-checks -ffunction-sections
    -fdata-sections -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wundef
    $<$<BOOL:${GOLDFRAME_WERROR}>:-Werror> -I${GBA_LIBRARY_DIR})

# gba_object(OBJECT SOURCE [flag...]) compiles one file. Its COMPILE_OPTIONS property adds to the flags.
function(gba_object object source)
    cmake_path(ABSOLUTE_PATH object BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    get_property(own_options SOURCE ${source} PROPERTY COMPILE_OPTIONS)
    # GCC lists no dependencies for assembly that it does not preprocess.
    if(NOT source MATCHES "\\.s$")
        set(depfile DEPFILE ${object}.d)
    endif()
    add_custom_command(OUTPUT ${object} DEPENDS ${source} ${depfile}
        COMMAND ${GBA_CC} ${GBA_CPU_FLAGS} ${GBA_C_FLAGS} ${ARGN} ${own_options} -MMD -MF ${object}.d
            -c ${source} -o ${object}
        VERBATIM COMMAND_EXPAND_LISTS)
endfunction()

# gba_rom(NAME SOURCES file... [DEFINES name=value...] [OPTIONS flag...] [OBJECTS file...])
# Builds NAME.gba and NAME.elf in GF_ROM_DIR, as the target NAME_gba. The start-up code is added.
function(gba_rom name)
    cmake_parse_arguments(PARSE_ARGV 1 ROM "" "" "SOURCES;DEFINES;OPTIONS;OBJECTS")
    list(TRANSFORM ROM_DEFINES PREPEND -D)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.dir)
    file(MAKE_DIRECTORY ${folder})
    set(objects "")
    foreach(source ${GBA_RUNTIME_DIR}/start.S ${GBA_RUNTIME_DIR}/memory.c ${ROM_SOURCES})
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source FILENAME file)
        gba_object(${folder}/${file}.o ${source} ${ROM_DEFINES} ${ROM_OPTIONS})
        list(APPEND objects ${folder}/${file}.o)
    endforeach()
    list(APPEND objects ${ROM_OBJECTS})
    set(rom ${GF_ROM_DIR}/${name})
    add_custom_command(OUTPUT ${rom}.gba ${rom}.elf DEPENDS ${objects} ${GBA_RUNTIME_DIR}/cartridge.ld
        COMMAND ${GBA_CC} ${GBA_CPU_FLAGS} -nostdlib -T ${GBA_RUNTIME_DIR}/cartridge.ld
            -Wl,--gc-sections,--no-warn-rwx-segments ${objects} -lgcc -o ${rom}.elf
        COMMAND ${GBA_OBJCOPY} -O binary ${rom}.elf ${rom}.gba
        COMMENT "Linking ${name}.gba" VERBATIM)
    add_custom_target(${name}_gba ALL DEPENDS ${rom}.gba)
endfunction()

gf_add_subdirectories()
