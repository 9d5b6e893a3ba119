# Strict warnings for one of the project's host targets.
function(gf_strict target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes
        -Wformat=2 -Wno-format-nonliteral -Wno-format-truncation -Wvla -Wundef -Wpointer-arith -Wwrite-strings
        $<$<BOOL:${GOLDFRAME_WERROR}>:-Werror>)
endfunction()

# Adds each folder of the current one that has a CMakeLists.txt.
function(gf_add_subdirectories)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()
