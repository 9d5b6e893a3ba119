include(toolchain.cmake)

gf_add_subdirectories()
