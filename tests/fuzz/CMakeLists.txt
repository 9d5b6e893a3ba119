# <name>_fuzz.c becomes a libFuzzer program under the "fuzz" preset, and elsewhere a test that replays its seeds.
option(GOLDFRAME_LIBFUZZER "Link the fuzz targets with libFuzzer (needs clang)" OFF)
if(GOLDFRAME_LIBFUZZER)
    # stb_ds ends a struct with a short array and uses it as a long one, which only clang's UBSan objects to.
    set_source_files_properties(${PROJECT_SOURCE_DIR}/harness/base/stb.c TARGET_DIRECTORY gf_core
        PROPERTIES COMPILE_OPTIONS -fno-sanitize=array-bounds)
endif()

# A target's seeds are those in seeds/<name>/, and these files of the build.
set(built_seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
set(roms ${PROJECT_BINARY_DIR}/roms)
set(elves ${roms}/crash_md.elf ${roms}/crash_gba.elf)
add_custom_target(fuzz_seeds ALL VERBATIM
    COMMAND ${CMAKE_COMMAND} -E make_directory ${built_seeds}/rom ${built_seeds}/symbols
    COMMAND ${CMAKE_COMMAND} -E copy ${elves} ${roms}/crash_msx.noi ${built_seeds}/symbols
    COMMAND ${CMAKE_COMMAND} -E copy ${elves} ${roms}/crash_md.bin ${roms}/crash_gba.gba ${roms}/crash_msx.rom
            ${built_seeds}/rom
    COMMAND ${CMAKE_COMMAND} -E chdir ${roms}
            ${CMAKE_COMMAND} -E tar cf ${built_seeds}/rom/two_files.zip --format=zip --mtime=2000-01-01
            crash_gba.gba crash_msx.noi)
add_dependencies(fuzz_seeds crash_md_bin crash_gba_gba crash_msx)
add_custom_target(fuzzers DEPENDS fuzz_seeds)

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM target)
    string(REGEX REPLACE "_fuzz$" "" name ${target})
    add_executable(${target} ${source} $<TARGET_OBJECTS:gf_core>)
    gf_strict(${target})
    target_link_libraries(${target} PRIVATE gf_settings)
    add_dependencies(fuzzers ${target})
    file(MAKE_DIRECTORY ${built_seeds}/${name})
    if(GOLDFRAME_LIBFUZZER)
        target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(${target} PRIVATE replay.c)
        add_test(NAME fuzz.${name} COMMAND ${target} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name} ${built_seeds}/${name})
    endif()
endforeach()

# The debugger is no part of the library.
target_sources(gdb_packet_fuzz PRIVATE
    ${PROJECT_SOURCE_DIR}/harness/debugger/gdb/packet.c ${PROJECT_SOURCE_DIR}/harness/debugger/gdb/request.c)
