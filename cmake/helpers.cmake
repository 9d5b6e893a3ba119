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

# Compiles the C files below each folder into the target, and embeds the other files: report/page.html
# becomes `extern const char gf_file_report_page_html[]`, ended by a zero byte.
function(gf_add_folders target)
    gf_strict(${target})
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.c)
        target_sources(${target} PRIVATE ${sources})
        file(GLOB_RECURSE texts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
            ${folder}/*.html ${folder}/*.css ${folder}/*.js ${folder}/*.tcl ${folder}/*.lua ${folder}/*.in)
        foreach(text IN LISTS texts)
            string(MAKE_C_IDENTIFIER gf_file_${text} name)
            set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
            add_custom_command(OUTPUT ${name}.c DEPENDS ${text} ${script} VERBATIM
                COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${CMAKE_CURRENT_SOURCE_DIR}/${text} -P ${script})
            target_sources(${target} PRIVATE ${name}.c)
        endforeach()
    endforeach()
endfunction()

# Defines the NULL-ended list `<prefix>s`, of one `<prefix>_<name>` for each file that matches. The name is
# what the pattern's star stands for.
function(gf_registry target header type prefix pattern)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${pattern})
    string(REPLACE "*" "(.*)" expression ${pattern})
    list(TRANSFORM files REPLACE ${expression} "${prefix}_\\1")
    set(declarations "")
    set(entries "")
    foreach(name IN LISTS files)
        string(APPEND declarations "extern const ${type} ${name};\n")
        string(APPEND entries "&${name}, ")
    endforeach()
    file(CONFIGURE OUTPUT ${prefix}s.c
        CONTENT "#include \"${header}\"\n${declarations}const ${type} *const ${prefix}s[] = {${entries}NULL};\n")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${prefix}s.c)
endfunction()
