# goldframe_add_tests(NAME PATHS file-or-folder... [ROM file] [GOLDEN folder] [OPTIONS option...])
#
# Makes each Lua test the CTest test NAME.<file>.<test>, with the label NAME. CTest asks for the list each time it
# starts, so a new test needs no new build. Paths are relative to the current source folder, where the tests run.
function(goldframe_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "ROM;GOLDEN" "PATHS;OPTIONS")
    if(NOT name MATCHES "^[A-Za-z0-9_-]+$" OR NOT arg_PATHS OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "Write goldframe_add_tests(NAME PATHS path... [ROM file] [GOLDEN folder] "
            "[OPTIONS option...]), with a NAME of letters, digits, _ and -")
    endif()
    if(arg_ROM)
        list(APPEND arg_OPTIONS "--rom=${arg_ROM}")
    endif()
    if(arg_GOLDEN)
        list(APPEND arg_OPTIONS "--golden=${arg_GOLDEN}")
    endif()

    set(script "${CMAKE_CURRENT_BINARY_DIR}/goldframe-${name}")
    file(GENERATE OUTPUT "${script}-$<CONFIG>.cmake" CONTENT "\
include([==[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/list_tests.cmake]==])
goldframe_list_tests(${name} [==[$<TARGET_FILE:goldframe::cli>]==] [==[${CMAKE_CURRENT_SOURCE_DIR}]==]
    [==[${CMAKE_CURRENT_BINARY_DIR}/goldframe-out/${name}]==] [==[${arg_PATHS}]==] [==[${arg_OPTIONS}]==])
")
    get_property(has_many_configurations GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
    set(configuration "${CMAKE_BUILD_TYPE}")
    if(has_many_configurations)
        set(configuration "\${CTEST_CONFIGURATION_TYPE}")
    endif()
    file(WRITE "${script}.cmake" "include(\"${script}-${configuration}.cmake\")\n")
    set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()
