# Built as a user's test is: the public headers and the shared library, and nothing else of the harness.
add_executable(library_test library_test.c)
gf_strict(library_test)
target_link_libraries(library_test PRIVATE goldframe::goldframe PkgConfig::GF_CMOCKA)
target_compile_definitions(library_test PRIVATE GF_ROM_DIR="${PROJECT_BINARY_DIR}/roms"
    GF_GOLDEN_DIR="${PROJECT_SOURCE_DIR}/golden" GF_OUT_DIR="${PROJECT_BINARY_DIR}/tests/out/library_test")
add_test(NAME library.library_test COMMAND library_test)
