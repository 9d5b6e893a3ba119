# gf_setting(OUT VARIABLE KEY): the environment's variable, or else that key of git's configuration, or else nothing.
function(gf_setting out variable key)
    set(value "$ENV{${variable}}")
    if(value STREQUAL "")
        execute_process(COMMAND git config ${key} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
            OUTPUT_VARIABLE value OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    endif()
    set(${out} "${value}" PARENT_SCOPE)
endfunction()

# gf_find_maintainer(OUT): whoever builds the Debian package, as "Name <address>".
function(gf_find_maintainer out)
    gf_setting(name DEBFULLNAME user.name)
    gf_setting(address DEBEMAIL user.email)
    # Debian's tools also take a DEBEMAIL that has the name in it.
    if(address MATCHES "^(.+) <(.+)>$")
        set(address "${CMAKE_MATCH_2}")
        if("$ENV{DEBFULLNAME}" STREQUAL "")
            set(name "${CMAKE_MATCH_1}")
        endif()
    endif()
    if(name STREQUAL "")
        set(name "the goldframe contributors")
    endif()
    if(NOT address STREQUAL "")
        string(APPEND name " <${address}>")
    endif()
    set(${out} "${name}" PARENT_SCOPE)
endfunction()
