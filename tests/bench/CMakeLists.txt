add_executable(bare_loop bare_loop.c)
target_include_directories(bare_loop SYSTEM PRIVATE ${GF_LIBRETRO_INCLUDE})
target_link_libraries(bare_loop PRIVATE ${CMAKE_DL_LIBS})

add_executable(library_loop library_loop.c)
target_link_libraries(library_loop PRIVATE goldframe::goldframe)
gf_strict(library_loop)
