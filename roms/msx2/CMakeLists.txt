include(toolchain.cmake)

# msx_art(NAME argument...) runs the converter on PNG files of the current folder, as the target NAME. A ROM
# that includes NAME.h lists NAME under its ART.
function(msx_art name)
    set(pictures ${ARGN})
    list(FILTER pictures INCLUDE REGEX "\\.png$")
    set(source ${MSX_BUILD_DIR}/${name}.c)
    add_custom_command(OUTPUT ${source} ${MSX_BUILD_DIR}/${name}.h DEPENDS msx2_art ${pictures} VERBATIM
        COMMAND msx2_art ${name} ${MSX_BUILD_DIR} ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    msx_compile(object ${name} ${source} "")
    add_custom_target(${name} DEPENDS ${object})
    set_target_properties(${name} PROPERTIES MSX_OBJECT ${object})
endfunction()

gf_add_subdirectories()
