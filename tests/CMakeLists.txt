pkg_check_modules(GF_CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# unit/<topic>_test.c becomes the program and the test <topic>_test. The folder's other C files serve them all.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
file(GLOB unit_support CONFIGURE_DEPENDS unit/*.c)
list(FILTER unit_support EXCLUDE REGEX "_test\\.c$")
add_library(gf_test_support STATIC ${unit_support})
target_link_libraries(gf_test_support PUBLIC gf_harness PkgConfig::GF_CMOCKA)
target_include_directories(gf_test_support PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(gf_test_support PUBLIC
    GF_ROM_DIR="${PROJECT_BINARY_DIR}/roms" GF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
foreach(source IN LISTS unit_tests)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE gf_test_support)
    add_test(NAME unit.${name} COMMAND ${name})
endforeach()

file(GLOB rom_tests CONFIGURE_DEPENDS roms/*_test.lua)
foreach(file IN LISTS rom_tests)
    cmake_path(GET file STEM name)
    add_test(NAME roms.${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        COMMAND ${PROJECT_BINARY_DIR}/goldframe test ${file} --out ${CMAKE_CURRENT_BINARY_DIR}/out/${name})
endforeach()

file(GLOB cli_tests CONFIGURE_DEPENDS cli/*.bats)
foreach(file IN LISTS cli_tests)
    cmake_path(GET file STEM name)
    add_test(NAME cli.${name} COMMAND bats --print-output-on-failure ${file})
    set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT GF_BUILD=${PROJECT_BINARY_DIR})
endforeach()

gf_add_subdirectories()
