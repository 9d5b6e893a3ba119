# A libretro core that uses the corners of the interface. Like some C++ cores, it cannot be unloaded.
add_library(odd_libretro MODULE core.c)
set_target_properties(odd_libretro PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(odd_libretro SYSTEM PRIVATE ${GF_LIBRETRO_INCLUDE})
target_link_options(odd_libretro PRIVATE LINKER:-z,nodelete)
gf_strict(odd_libretro)

target_compile_definitions(libretro_host_test PRIVATE GF_ODD_CORE="$<TARGET_FILE:odd_libretro>")
add_dependencies(libretro_host_test odd_libretro)
