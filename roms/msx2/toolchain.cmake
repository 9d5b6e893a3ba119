# Builds 32 KB MSX cartridges with SDCC.
find_program(SDCC sdcc REQUIRED)
find_program(SDASZ80 sdasz80 REQUIRED)
find_program(SDAR sdar REQUIRED)
find_program(MAKEBIN makebin REQUIRED)

set(MSX_LIBRARY_DIR ${PROJECT_SOURCE_DIR}/src/msx2)
set(MSX_ROMS_DIR ${CMAKE_CURRENT_LIST_DIR})
set(MSX_BUILD_DIR ${CMAKE_CURRENT_BINARY_DIR})

# Compiles .c and .s files for the target `name`, and lists their objects in `result`.
# Further arguments go to SDCC.
function(msx_compile result name sources defines)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.dir)
    file(MAKE_DIRECTORY ${folder})
    list(TRANSFORM defines PREPEND -D)
    set(objects)
    foreach(source IN LISTS sources)
        cmake_path(ABSOLUTE_PATH source)
        cmake_path(GET source STEM stem)
        set(object ${folder}/${stem}.rel)
        if(source MATCHES "\\.rel$")
            set(object ${source})
        elseif(source MATCHES "\\.s$")
            add_custom_command(OUTPUT ${object} DEPENDS ${source} VERBATIM
                COMMAND ${SDASZ80} -plo ${object} ${source})
        else()
            # --debug adds the names of static functions and variables to the symbol file.
            # SDCC 4.5 gives warning 110 for tests that it made itself, as for the sign of a division.
            set(compile ${SDCC} -mz80 --std-sdcc11 --opt-code-speed --Werror --disable-warning 110
                -I${MSX_LIBRARY_DIR} -I${MSX_ROMS_DIR} -I${MSX_BUILD_DIR} ${defines} ${ARGN})
            add_custom_command(OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d VERBATIM
                COMMAND ${compile} -M -Wp-MQ,${object} -Wp-MF,${object}.d ${source}
                COMMAND ${compile} --debug -c -o ${object} ${source})
        endif()
        list(APPEND objects ${object})
    endforeach()
    set(${result} ${objects} PARENT_SCOPE)
endfunction()

# For code whose speed matters. They make SDCC slower.
set(MSX_FAST_FLAGS --max-allocs-per-node 20000 --reserve-regs-iy)

# All of src/msx2, from which the linker takes only the files that a ROM uses.
file(GLOB library_sources CONFIGURE_DEPENDS ${MSX_LIBRARY_DIR}/*.c)
msx_compile(library_objects msx2 "${library_sources};crt0.s" "" ${MSX_FAST_FLAGS})
list(POP_BACK library_objects MSX_CRT0)
set(MSX_LIBRARY ${MSX_BUILD_DIR}/msx2.lib)
add_custom_command(OUTPUT ${MSX_LIBRARY} DEPENDS ${library_objects} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E rm -f ${MSX_LIBRARY}
    COMMAND ${SDAR} -rc ${MSX_LIBRARY} ${library_objects})
add_custom_target(msx2_library DEPENDS ${MSX_LIBRARY} ${MSX_CRT0})

# msx_rom(NAME SOURCES file... [DEFINES name=value...] [ART target]) makes NAME.rom, NAME.noi and NAME.cdb in
# GF_ROM_DIR, as the target NAME. Code starts at 0x4010 and variables at 0xC000.
function(msx_rom name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "ART" "SOURCES;DEFINES")
    msx_compile(objects ${name} "${arg_SOURCES}" "${arg_DEFINES}")
    if(arg_ART)
        list(APPEND objects $<TARGET_PROPERTY:${arg_ART},MSX_OBJECT>)
    endif()
    set(linked ${CMAKE_CURRENT_BINARY_DIR}/${name}.dir/${name})
    set(rom ${GF_ROM_DIR}/${name})
    file(MAKE_DIRECTORY ${GF_ROM_DIR})
    add_custom_command(OUTPUT ${rom}.rom ${rom}.noi ${rom}.cdb
        DEPENDS ${objects} ${MSX_CRT0} ${MSX_LIBRARY} VERBATIM
        COMMAND ${SDCC} -mz80 --debug --no-std-crt0 --code-loc 0x4010 --data-loc 0xC000 -o ${linked}.ihx
            ${MSX_CRT0} ${objects} ${MSX_LIBRARY}
        COMMAND ${MAKEBIN} -s 49152 -o 16384 ${linked}.ihx ${rom}.rom
        COMMAND ${CMAKE_COMMAND} -E copy ${linked}.noi ${rom}.noi
        COMMAND ${CMAKE_COMMAND} -E copy ${linked}.cdb ${rom}.cdb)
    add_custom_target(${name} ALL DEPENDS ${rom}.rom)
    add_dependencies(${name} msx2_library ${arg_ART})
endfunction()
